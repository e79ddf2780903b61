package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.diagnosis.HostLines;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.part.KernelFaults;
import io.slurmcoroner.engine.rules.victim.NodeFaults;
import io.slurmcoroner.engine.rules.victim.RunEnd;
import io.slurmcoroner.engine.rules.victim.Victims;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads how jobs have ended on a node and what its kernel has logged of faults, and finds when it was broken in service. */
final class NodeTrouble {
    /** Of a row of quick failures that is longer, the latest so many count. */
    private static final int LONGEST_ROW = 50_000;

    final List<Table.Row<RunEnd>> endRows;
    final List<Table.Row<PackedFacts.Facts>> lineRows;
    final NavigableMap<Long, List<RunEnd>> ends = new TreeMap<>();
    final NodeGoodEnds goodEnds;
    final NodeFaults faults;

    NodeTrouble(CorrelateTables tables, String node, NodeStretch read, NodeRetention used) {
        Key key = Key.of(node);
        long from = quietBefore(tables, node, read.ownFrom - Victims.KERNEL_WITHIN);
        endRows = tables.runEnds.between(key, Math.min(from, read.ownFrom - Victims.KERNEL_WITHIN), Long.MAX_VALUE);
        Table.values(endRows)
                .forEach(end ->
                        ends.computeIfAbsent(end.at(), at -> new ArrayList<>()).add(end));
        lineRows = linesInService(tables, key, from - KernelFaults.LOOKS_BACK, read.outages.all());
        goodEnds = new NodeGoodEnds(tables, node, used);
        faults = NodeFaults.in(
                new NodeFaults.Known(
                        from,
                        lineRows.stream()
                                .flatMap(row -> row.value().all().stream())
                                .toList(),
                        Table.values(endRows).stream()
                                .filter(end -> end.isQuickFailure() && end.at() >= from)
                                .toList(),
                        goodEnds,
                        read.context.faultCloses,
                        // A fault that began before the context was open when that began.
                        time -> read.context.snapshots.unlistedAfter(Math.max(time, read.readFrom)),
                        tables.evidenceTime()),
                read.outages.all(),
                tables.rules.catalogue());
    }

    /** A broken node that is out can log its fault for months, and none of that is read. */
    private static List<Table.Row<PackedFacts.Facts>> linesInService(
            CorrelateTables tables, Key key, long from, List<NodeOutage> outages) {
        Table.Row<PackedFacts.Facts> first =
                tables.faultLines.find(key, HostLines.minuteOf(from), Long.MAX_VALUE, any -> true);
        List<Table.Row<PackedFacts.Facts>> rows = new ArrayList<>();
        long next = first == null ? Long.MAX_VALUE : first.key().lastNumber();
        for (NodeOutage outage : outages) {
            long until = outage.opener().at() + KernelFaults.LOOKS_AHEAD;
            if (next <= until) {
                rows.addAll(tables.faultLines.between(key, next, until));
                next = HostLines.minuteOf(until) + HostLines.MINUTE;
            }
            next = outage.isOpen()
                    ? Long.MAX_VALUE
                    : Math.max(next, HostLines.minuteOf(outage.until() - KernelFaults.LOOKS_BACK));
        }
        if (next < Long.MAX_VALUE) {
            rows.addAll(tables.faultLines.between(key, next, Long.MAX_VALUE));
        }
        return rows;
    }

    /** From when a node must be worked out again after a change, which can open a fault that began before it. */
    static long firstTouchedBy(CorrelateTables tables, String node, long change) {
        return startOfRow(tables, node, change - Victims.OUT_WITHIN, change);
    }

    /** A time, no later than this one, at which the node had no fault open and no row of failures under way. */
    private static long quietBefore(CorrelateTables tables, String node, long time) {
        long from = startOfRow(tables, node, time, time);
        NodeSpan open = faultAt(tables, node, from);
        while (open != null) {
            from = startOfRow(tables, node, open.from(), open.from());
            open = faultAt(tables, node, from);
        }
        return from;
    }

    private static @Nullable NodeSpan faultAt(CorrelateTables tables, String node, long time) {
        // Faults never overlap, so only the first one to end after the time can hold it.
        Table.Row<NodeSpan> next =
                tables.spans.find(Key.of(node), time, NodeSpan.OPEN, span -> Ids.isOfFault(span.id()));
        return next != null && next.value().from() < time ? next.value() : null;
    }

    /** The first of the quick failures that lead up to a time with no gap, good end or outage, unless another time is earlier. */
    private static long startOfRow(CorrelateTables tables, String node, long latest, long time) {
        Key key = Key.of(node);
        long[] first = {time};
        int[] read = {0};
        if (tables.runEnds.find(key, time, time - NodeFaults.LONGEST_GAP, RunEnd::isQuickFailure) == null) {
            return latest;
        }
        Table.Row<NodeSpan> outage = tables.spans.find(key, time, 0, NodeSpan::isOutage);
        long bound = new NodeGoodEnds(tables, node, null)
                .lastBetween(outage == null ? 0 : outage.value().to() + 1, time);
        tables.runEnds.scan(key.and(bound), key.and(time), true, row -> {
            boolean follows = first[0] - row.value().at() <= NodeFaults.LONGEST_GAP;
            if (follows && row.value().isQuickFailure()) {
                first[0] = row.value().at();
            }
            return follows && ++read[0] < LONGEST_ROW;
        });
        return Math.min(latest, first[0]);
    }
}
