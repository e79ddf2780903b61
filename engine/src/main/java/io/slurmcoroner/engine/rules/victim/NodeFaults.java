package io.slurmcoroner.engine.rules.victim;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.part.KernelFaults;
import io.slurmcoroner.engine.rules.part.PartFault;
import io.slurmcoroner.input.facts.Fact;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds when a node was broken and still in service: by its kernel's lines, or as a black hole that fails every job.
 * Each time in service is read by itself, since going out ends either.
 */
public final class NodeFaults {
    /** Quick failures that are further apart than this are no row, unless a black hole is already open. */
    public static final long LONGEST_GAP = Duration.ofHours(1).toMillis();

    private static final long QUIET = Duration.ofHours(24).toMillis();
    public static final int IN_A_ROW = 8;
    private static final int USERS = 3;

    /** When jobs ended well. What these find is kept as evidence. */
    public interface GoodEnds {
        /** The first on this node after a time. */
        @Nullable
        Long firstAfter(long time);

        /** Whether there was one in the cluster between two times, or on both sides of them within one minute. If not, it is awaited. */
        boolean anywhere(long from, long until);
    }

    /**
     * What is known of one node.
     *
     * @param from earlier lines only serve as neighbours
     * @param onHost the sorted lines of the node's kernel that tell of faults and their ends
     * @param quickFailures sorted
     * @param closes the operators' closes of this node's faults, sorted
     * @param unlistedAfter the first whole poll after a time that does not list the node
     * @param now the time of the cluster's latest evidence
     */
    public record Known(
            long from,
            List<Fact> onHost,
            List<RunEnd> quickFailures,
            GoodEnds goodEnds,
            List<Fact> closes,
            LongFunction<@Nullable Long> unlistedAfter,
            long now) {}

    private final Known known;
    private final Catalogue catalogue;
    private final Map<Fact, PartFault> faults = new HashMap<>();
    private final List<NodeFault> found = new ArrayList<>();
    private int nextLine;
    private int nextFailure;
    private long changesAt = Long.MAX_VALUE;

    private NodeFaults(Known known, Catalogue catalogue) {
        this.known = known;
        this.catalogue = catalogue;

        KernelFaults.in(known.onHost(), catalogue).stream()
                .filter(fault -> fault.isOfNode() && fault.at() >= known.from())
                .forEach(fault -> faults.put(fault.line(), fault));
    }

    public static NodeFaults in(Known known, List<NodeOutage> outages, Catalogue catalogue) {
        NodeFaults reader = new NodeFaults(known, catalogue);
        List<Stop> stops = new ArrayList<>();
        outages.forEach(outage -> stops.add(new Stop(
                new NodeFault.End(outage.opener().at(), NodeFault.How.WENT_OUT, outage.opener()), outage.until())));
        known.closes()
                .forEach(close ->
                        stops.add(new Stop(new NodeFault.End(close.at(), NodeFault.How.CLOSED, close), close.at())));
        stops.sort(Comparator.comparingLong(stop -> stop.end().at()));
        long from = Long.MIN_VALUE;
        for (Stop stop : stops) {
            reader.read(from, stop.end());
            from = Math.max(from, stop.over());
        }
        reader.read(from, null);
        return reader;
    }

    /** What ends every fault, and the time until which none begins. */
    private record Stop(NodeFault.End end, long over) {}

    /** Oldest first. No two overlap. */
    public List<NodeFault> all() {
        List<NodeFault> merged = new ArrayList<>();
        for (NodeFault next :
                found.stream().sorted(Comparator.comparingLong(NodeFault::from)).toList()) {
            int last = merged.size() - 1;
            if (last >= 0 && next.from() < merged.get(last).until()) {
                merged.set(last, merged.get(last).and(next));
            } else {
                merged.add(next);
            }
        }
        return merged;
    }

    /** The cluster's time at which this would read differently with no new evidence. */
    public long changesAt() {
        return changesAt;
    }

    private void read(long after, NodeFault.@Nullable End stop) {
        long until = stop == null ? Long.MAX_VALUE : stop.at();
        List<Fact> lines = new ArrayList<>();
        for (; nextLine < known.onHost().size() && known.onHost().get(nextLine).at() < until; nextLine++) {
            if (known.onHost().get(nextLine).at() > after) {
                lines.add(known.onHost().get(nextLine));
            }
        }
        List<RunEnd> failures = new ArrayList<>();
        for (;
                nextFailure < known.quickFailures().size()
                        && known.quickFailures().get(nextFailure).at() < until;
                nextFailure++) {
            if (known.quickFailures().get(nextFailure).at() > after) {
                failures.add(known.quickFailures().get(nextFailure));
            }
        }
        readKernel(lines, stop);
        for (int from = 0; from + IN_A_ROW <= failures.size(); ) {
            from += readRow(failures.subList(from, failures.size()), stop);
        }
    }

    private void readKernel(List<Fact> lines, NodeFault.@Nullable End stop) {
        long until = stop == null ? Long.MAX_VALUE : stop.at();
        // Where the node goes out at once, its outage tells of the fault.
        long lastOpening =
                stop != null && stop.how() == NodeFault.How.WENT_OUT ? until - Victims.OUT_WITHIN : Long.MAX_VALUE;
        List<PartFault> own = new ArrayList<>();
        Map<List<Object>, PartFault> unmended = new HashMap<>();
        Long unlisted = null;
        for (Fact line : lines) {
            NodeFault.End quiet = own.isEmpty() ? null : orUnlisted(quietBefore(line.at(), own), unlisted, line.at());
            if (quiet != null) {
                addKernel(own, quiet);
                unmended.clear();
            }
            PartFault fault = faults.get(line);
            if (fault != null && (!own.isEmpty() || line.at() < lastOpening)) {
                unlisted = own.isEmpty() ? known.unlistedAfter().apply(line.at()) : unlisted;
                own.add(fault);
                unmended.put(List.of(fault.part(), String.valueOf(fault.device())), fault);
            } else if (unmended.values().removeIf(each -> KernelFaults.mends(line, each, catalogue))
                    && unmended.isEmpty()) {
                addKernel(own, new NodeFault.End(line.at(), NodeFault.How.MENDED, line));
            }
        }
        if (!own.isEmpty()) {
            NodeFault.End quiet = quietBefore(until, own);
            if (quiet != null && stop == null && quiet.at() > known.now()) {
                changesAt = Math.min(changesAt, quiet.at());
                quiet = null;
            }
            addKernel(own, orUnlisted(quiet != null ? quiet : stop, unlisted, until));
        }
    }

    /** An end, unless the node left the cluster before that and before a time. */
    private static NodeFault.@Nullable End orUnlisted(NodeFault.@Nullable End end, @Nullable Long unlisted, long time) {
        return unlisted != null && unlisted < time && (end == null || unlisted < end.at())
                ? new NodeFault.End(unlisted, NodeFault.How.UNLISTED, null)
                : end;
    }

    /** Silence alone proves nothing: a GPU that is gone logs no more. */
    private NodeFault.@Nullable End quietBefore(long time, List<PartFault> own) {
        long last = own.get(own.size() - 1).line().at();
        Long good = time <= last + QUIET ? null : known.goodEnds().firstAfter(last);
        // In whole seconds, like the clock that passes it.
        long at = good == null ? time : Math.floorDiv(Math.max(good, last + QUIET) + 999, 1000) * 1000;
        return at < time ? new NodeFault.End(at, NodeFault.How.QUIET, null) : null;
    }

    private void addKernel(List<PartFault> own, NodeFault.@Nullable End end) {
        found.add(new NodeFault(own.get(0).line().at(), List.copyOf(own), List.of(), end));
        own.clear();
    }

    /** Reads the row that begins with the first failure, and returns its length. */
    private int readRow(List<RunEnd> failures, NodeFault.@Nullable End stop) {
        RunEnd first = failures.get(0);
        Long good = known.goodEnds().firstAfter(first.at());
        NodeFault.End end = good != null && (stop == null || good < stop.at())
                ? new NodeFault.End(good, NodeFault.How.JOB_ENDED_WELL, null)
                : stop;
        end = orUnlisted(end, known.unlistedAfter().apply(first.at()), Long.MAX_VALUE);
        long until = end == null ? Long.MAX_VALUE : end.at();
        int length = 1;
        while (length < failures.size()
                && failures.get(length).at() < until
                && failures.get(length).at() - failures.get(length - 1).at() <= LONGEST_GAP) {
            length++;
        }
        List<RunEnd> row = failures.subList(0, length);
        // Where jobs fail everywhere, no node is to blame.
        if (length < IN_A_ROW
                || usersOf(row) < USERS
                || !known.goodEnds().anywhere(first.at(), row.get(length - 1).at())) {
            return length;
        }
        while (length < failures.size() && failures.get(length).at() < until) {
            length++;
        }
        found.add(new NodeFault(first.at(), List.of(), List.copyOf(failures.subList(0, length)), end));
        return length;
    }

    /** One user may be known by a uid in one run and only by name in another, so the larger of the two counts. */
    public static long usersOf(List<RunEnd> row) {
        return Math.max(
                row.stream()
                        .map(end -> end.job().uid())
                        .filter(Objects::nonNull)
                        .distinct()
                        .count(),
                row.stream()
                        .map(end -> end.job().ownerName())
                        .filter(Objects::nonNull)
                        .distinct()
                        .count());
    }
}
