package io.slurmcoroner.engine.rules.pattern;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.schemas.Cause;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * How large a chain of one family must be to be more than chance.
 *
 * <p>Unrelated failures come at random. If p is the chance that one follows another within the gap, a chain reaches n
 * with the chance p^(n-1). A node counts once a day, so that one which flaps does not hide a storm.
 *
 * @param perYear the cluster's own rate, outside storms
 * @param nodes the least size that this rate gives less than once in {@code storm.chance}
 */
public record StormOdds(long perYear, int nodes) {
    private static final long DAY = Duration.ofDays(1).toMillis();

    // Two failures in a cluster's first ten minutes are no rate of 288 a day.
    private static final long SHORTEST_PAST = Duration.ofHours(4).toMillis();

    /** So few failures get no margin: it would hide a small storm in a cluster with next to no past. */
    private static final int FEW = 4;

    private record NodeDay(String node, long day) {}

    /** The failures outside storms in some slots of one family. */
    public static final class Failures {
        private final Map<NodeDay, Integer> slotsByNodeDay = new HashMap<>();
        private final NavigableSet<Long> starts = new TreeSet<>();

        public void add(Slot slot) {
            if (slot.stormStart() == null) {
                starts.add(slot.start());
                count(slot, 1);
            }
        }

        public void remove(Slot slot) {
            if (starts.remove(slot.start())) {
                count(slot, -1);
            }
        }

        private void count(Slot slot, int change) {
            for (String node : slot.nodes()) {
                slotsByNodeDay.merge(
                        new NodeDay(node, Math.floorDiv(slot.start(), DAY)),
                        change,
                        (a, b) -> a + b == 0 ? null : a + b);
            }
        }
    }

    /** The past is the family's slots within {@code storm.past} before the chain's start. */
    public static StormOdds of(Failures past, long start, Rules rules) {
        Rules.Storms storms = rules.storms();
        int failures = past.slotsByNodeDay.size();
        long first = past.starts.isEmpty() ? start : past.starts.first();
        double span = (double) Math.max(start - first, SHORTEST_PAST);
        // A count is itself off by about its root, and a quiet week must not make the next one's chains look rare.
        double rate = (failures + 2 * Math.sqrt(Math.max(failures - FEW, 0))) / span;
        double follows = 1 - Math.exp(-rate * storms.gap());
        double chains = rate * storms.chance() * Math.max(1 - follows, 0.01);
        int nodes = storms.nodes();
        while (nodes < Slot.MOST_NODES && chains * Math.pow(follows, nodes - 1) >= 1) {
            nodes++;
        }
        return new StormOdds(Math.round(failures / span * 365 * DAY), nodes);
    }

    /** Whether enough of the members share a job, an array or a named file server, which chance does not give. */
    public static boolean shareACause(List<Member> members, Rules rules) {
        Map<String, Set<String>> nodes = new HashMap<>();
        for (Member member : members) {
            causesOf(member)
                    .forEach(cause -> nodes.computeIfAbsent(cause, unused -> new HashSet<>())
                            .add(member.node()));
        }
        return nodes.values().stream()
                .anyMatch(sharing -> sharing.size() >= rules.storms().nodes());
    }

    private static Stream<String> causesOf(Member member) {
        Stream<String> job = Stream.ofNullable(member.job())
                .map(JobRun::id)
                .map(id -> "job " + (id.parent() != 0 ? id.parent() : id.id()));
        // One word is only the kind of the file system, which every node has.
        Stream<String> servers = member.hints().stream()
                .filter(hint -> hint.cause() == Cause.filesystem)
                .map(Member.Shared::subject)
                .filter(subject -> subject != null && subject.contains(" "))
                .map(subject -> "server " + subject);
        return Stream.concat(job, servers);
    }
}
