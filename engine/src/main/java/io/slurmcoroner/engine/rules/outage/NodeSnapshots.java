package io.slurmcoroner.engine.rules.outage;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.snapshot.Listings;
import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.engine.rules.snapshot.SnapshotHistory;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot of one node, and where it stands among the controller's lines. */
public final class NodeSnapshots {
    /** A snapshot this long before a line may already show what the line tells of. */
    public static final long SAME_EVENT = 4000;

    private final SnapshotHistory history;
    private final Listings listings;
    private final EventRows events;
    private final long firstPoll;
    private final Closes closes;
    private final Rules rules;

    /** The time of the cluster's first snapshot tells what is old news. */
    public NodeSnapshots(
            SnapshotHistory history, Listings listings, EventRows events, long firstPoll, Closes closes, Rules rules) {
        this.events = events;
        this.listings = listings;
        this.history = history;
        this.firstPoll = firstPoll;
        this.closes = closes;
        this.rules = rules;
    }

    /** The sorted lines with each change of the snapshot, the first snapshot after each line, accounting's rows and
     * the operators' closes. */
    List<Fact> among(List<Fact> lines) {
        List<Fact> more = new ArrayList<>(closes.facts());
        if (history.changes().isEmpty() && events.isEmpty()) {
            return more.isEmpty() ? lines : Evidence.sorted(lines, more);
        }
        NavigableMap<Long, Fact> changing = new TreeMap<>();
        lines.stream().filter(NodeStates::changesState).forEach(line -> changing.put(line.at(), line));
        List<Fact> rows = events.ends(changing);
        rows.forEach(end -> changing.putIfAbsent(end.at(), end));
        NavigableMap<Long, Said> snapshots = new TreeMap<>();
        List<Fact> onsets = new ArrayList<>();
        for (Said change : history.changes()) {
            if (!change.isAbsent()) {
                snapshots.put(change.at(), change);
                addOnset(change, changing, onsets);
            }
        }
        // What a poll has found stays that poll's when the row for it is loaded later.
        NavigableMap<Long, Fact> withOnsets = new TreeMap<>(changing);
        onsets.forEach(onset -> withOnsets.putIfAbsent(onset.at(), onset));
        for (Fact beginning : events.beginnings(withOnsets)) {
            rows.add(beginning);
            if (!withOnsets.containsKey(beginning.at())) {
                changing.put(beginning.at(), beginning);
            }
        }
        List<Fact> told = rows.isEmpty() ? lines : Evidence.sorted(lines, rows);
        long answered = Long.MIN_VALUE;
        for (Fact line : told) {
            long settled = line.at() + rules.neighbour();
            Said next = settled >= answered ? history.after(settled) : null;
            if (next != null) {
                snapshots.putIfAbsent(next.at(), next);
                answered = next.at();
            }
        }
        snapshots.values().forEach(said -> add(said, changing, more));
        return Evidence.sorted(told, onsets, more);
    }

    /** A snapshot as near as this to a line may have been read before it or after it, so it counts only if they agree. */
    private void add(Said said, NavigableMap<Long, Fact> changing, List<Fact> facts) {
        NodeSnapshot snapshot = requireNonNull(said.node());
        Fact line = lastNear(changing, said.at());
        boolean agrees = line == null
                || (line.is(Kind.NODE_RETURNED) ? !snapshot.down() : !NodeStates.isResume(line) == snapshot.isOut());
        boolean stale =
                line != null && snapshot.reasonAt() != null && snapshot.reasonAt() < line.at() - rules.neighbour();
        if (agrees && !stale && !closes.cover(said)) {
            facts.add(factOf(said, line == null ? said.at() : Math.max(said.at(), line.at() + 1)));
        }
    }

    /** A new reason's time tells when the node went out, unless a line does. */
    private void addOnset(Said said, NavigableMap<Long, Fact> changing, List<Fact> facts) {
        Long reasonAt = requireNonNull(said.node()).reasonAt();
        if (reasonAt == null || reasonAt >= said.at() || closes.cover(said)) {
            return;
        }
        Said before = history.before(said.at());
        Fact line = lastNear(changing, reasonAt);
        boolean known = before != null
                && (reasonAt < before.at() - rules.neighbour()
                        || reasonAt.equals(requireNonNull(before.node()).reasonAt()));
        if (!known && (line == null || line.is(Kind.NODE_RETURNED) || NodeStates.isResume(line))) {
            long after = Math.max(before == null ? 0 : before.at() + 1, line == null ? 0 : line.at() + 1);
            facts.add(factOf(said, Math.max(reasonAt, after)));
        }
    }

    private @Nullable Fact lastNear(NavigableMap<Long, Fact> lines, long time) {
        Map.Entry<Long, Fact> last = lines.floorEntry(time + rules.neighbour());
        return last != null && last.getKey() >= time - rules.neighbour() ? last.getValue() : null;
    }

    private Fact factOf(Said said, long at) {
        return SnapshotFacts.of(said, at, said.at() == firstPoll);
    }

    /** A later time, if accounting or the next snapshot shows that the node stayed out through this one until then. */
    @Nullable
    Long outThrough(long time) {
        Long byRow = events.outThrough(time);
        if (byRow != null) {
            return byRow;
        }
        Said next = history.after(time + rules.neighbour());
        NodeSnapshot snapshot = next == null ? null : next.node();
        if (next == null || snapshot == null || !snapshot.isOut() || closes.cover(next)) {
            return null;
        }
        Said last = history.before(time);
        Long reasonAt = snapshot.reasonAt();
        boolean same =
                reasonAt == null ? last != null && snapshot.equals(last.node()) : reasonAt + rules.neighbour() < time;
        return same ? next.at() : null;
    }

    /** The last snapshot before this time. */
    @Nullable
    Fact before(long time) {
        Said said = history.before(time);
        return said == null ? null : factOf(said, said.at());
    }

    /** The first snapshot after this time that has the node in service. */
    public @Nullable Fact inServiceAfter(long time) {
        Said said = first(time, Long.MAX_VALUE, snapshot -> !snapshot.isOut());
        return said == null ? null : factOf(said, said.at());
    }

    /** The first whole poll after a line that does not list the node: it was deleted, is FUTURE, or never existed. */
    public @Nullable Fact unlistedAfter(Fact line) {
        Long at = line.timed() ? unlistedAfter(line.at()) : null;
        return at == null
                ? null
                : SnapshotFacts.unlisted(String.valueOf(line.message().nodes()), at);
    }

    public @Nullable Long unlistedAfter(long time) {
        return listings.firstWithoutNodeAfter(time + rules.neighbour());
    }

    /** Whether this is the time of the first whole poll after another. */
    public boolean isFirstPollAfter(long time, long poll) {
        return Objects.equals(listings.firstPollAfter(time + rules.neighbour()), poll);
    }

    /** The first snapshot after a line that has no job COMPLETING on the node. Pollers before whole polls did not say. */
    public @Nullable Fact notCompletingAfter(Fact line) {
        Long poll = line.timed() ? listings.firstPollAfter(line.at() + rules.neighbour()) : null;
        Said said = poll == null ? null : first(poll - 1, Long.MAX_VALUE, NodeSnapshot::rulesOutCompleting);
        return said == null ? null : factOf(said, said.at());
    }

    /** Whether a snapshot or a row of accounting from one time to another passes the test. */
    public boolean show(long from, long until, Predicate<NodeSnapshot> test) {
        return first(from - rules.neighbour(), until, test) != null || events.show(from, until, test);
    }

    private @Nullable Said first(long after, long until, Predicate<NodeSnapshot> test) {
        return Stream.concat(
                        Stream.ofNullable(history.after(after)),
                        history.changes().stream().filter(said -> said.at() > after))
                .filter(said -> said.at() <= until && said.node() != null && test.test(said.node()))
                .findFirst()
                .orElse(null);
    }

    /** The latest snapshot, if it is later than this time. */
    public @Nullable NodeSnapshot latestAfter(long time) {
        return history.after(time + rules.neighbour()) == null
                ? null
                : requireNonNull(history.before(Long.MAX_VALUE)).node();
    }

    /** Whether the latest snapshot, later than this time, has no job COMPLETING. Pollers before whole polls did not say. */
    public boolean ruleOutCompletingAfter(long time) {
        NodeSnapshot latest = latestAfter(time);
        return latest != null
                && latest.rulesOutCompleting()
                && (requireNonNull(history.before(Long.MAX_VALUE)).series() == null
                        || listings.firstPollAfter(time + rules.neighbour()) != null);
    }

    /** Whether a line is dated after its arrival, and Slurm has denied it since. Else it could outrank Slurm for years. */
    public boolean deny(Fact line) {
        if (!line.line().isAhead()) {
            return false;
        }
        long arrived = line.at() - 60_000L * line.line().minutesAhead();
        Said next = history.after(arrived);
        Long unlisted = listings.firstWithoutNodeAfter(arrived);
        NodeSnapshot said = next == null || next.at() >= line.at() ? null : next.node();
        return said != null ? !said.isOut() && !said.completing() : unlisted != null && unlisted < line.at();
    }

    /** Whether a kill failed by a snapshot. Only all the lines tell whether that is one more failure. */
    public boolean tellOfKillFailure() {
        return events.tellOfKillFailure()
                || history.changes().stream()
                        .anyMatch(said -> said.node() != null
                                && said.node().reason() != null
                                && ReasonText.isKillFailure(said.node().reason()));
    }

    Closes closes() {
        return closes;
    }
}
