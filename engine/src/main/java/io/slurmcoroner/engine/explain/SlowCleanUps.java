package io.slurmcoroner.engine.explain;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.KillRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that held one node in COMPLETING for long. The controller's line names no node, so a job counts for each of
 * those that it started on.
 *
 * @param node empty for the jobs whose nodes are not known, or are too many to blame one
 * @param alike whether most of them took the same time, as a timeout makes them
 */
public record SlowCleanUps(
        String cluster, String node, int jobs, long medianSeconds, long longestSeconds, boolean alike) {
    private static final int MOST_NODES = 16;
    private static final int LEAST_ALIKE = 3;

    private record Place(String cluster, String name) {}

    /** One job's. */
    public record CleanUp(String cluster, @Nullable String hostlist, long seconds) {
        public static @Nullable CleanUp of(KillRecord kill) {
            Long seconds = kill.getCompletingSeconds();
            return seconds == null ? null : new CleanUp(kill.getCluster(), kill.getHostlist(), seconds);
        }

        public List<String> nodes() {
            List<String> nodes = hostlist != null && HostList.isValid(hostlist) ? HostList.expand(hostlist) : List.of();
            return nodes.isEmpty() || nodes.size() > MOST_NODES ? List.of("") : nodes;
        }
    }

    /** By node, those with the most jobs first. */
    public static List<SlowCleanUps> of(Collection<CleanUp> all) {
        Map<Place, List<Long>> seconds = new HashMap<>();
        for (CleanUp each : all) {
            for (String node : each.nodes()) {
                seconds.computeIfAbsent(new Place(each.cluster(), node), first -> new ArrayList<>())
                        .add(each.seconds());
            }
        }
        return seconds.entrySet().stream()
                .map(each -> of(each.getKey().cluster(), each.getKey().name(), each.getValue()))
                .sorted(Comparator.comparing((SlowCleanUps each) -> -each.jobs())
                        .thenComparing(SlowCleanUps::cluster)
                        .thenComparing(SlowCleanUps::node))
                .toList();
    }

    /** All of them as one, under no node; null if there are none. */
    public static @Nullable SlowCleanUps together(Collection<CleanUp> all) {
        return all.isEmpty()
                ? null
                : of("", "", all.stream().map(CleanUp::seconds).toList());
    }

    private static SlowCleanUps of(String cluster, String node, List<Long> unsorted) {
        List<Long> seconds = unsorted.stream().sorted().toList();
        long median = seconds.get(seconds.size() / 2);
        long near = seconds.stream().filter(each -> isAbout(each, median)).count();
        return new SlowCleanUps(
                cluster,
                node,
                seconds.size(),
                median,
                seconds.get(seconds.size() - 1),
                near >= LEAST_ALIKE && 3 * near >= 2L * seconds.size());
    }

    private static boolean isAbout(long seconds, long usual) {
        return Math.abs(seconds - usual) <= Math.max(5, usual / 10);
    }

    public boolean isUsual(long seconds) {
        return alike && isAbout(seconds, medianSeconds);
    }

    /** What it says that most take the same time. */
    public String likeness() {
        return "Most took about " + Text.duration(medianSeconds * 1000)
                + ", which points at a timeout or an epilog, and not at the jobs.";
    }
}
