package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.rules.diagnosis.HostLines;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.engine.rules.part.KernelFaults;
import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.engine.rules.victim.RunEnd;
import io.slurmcoroner.engine.rules.victim.Victims;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How long a node's evidence stays: for as long as the incidents that it is evidence for, so that shipping a file
 * again never reopens one. An evaluation only notes here what it has used, and changes no expiry itself.
 */
final class NodeRetention {
    private final CorrelateTables tables;
    private final List<NodeLines.Range> incidents = new ArrayList<>();
    private final Map<Key, Boolean> hostMinutes = new HashMap<>();
    private final Set<Key> faultMinutes = new HashSet<>();
    private final Set<Key> earlierLines = new HashSet<>();
    private final Set<Key> goodEnds = new HashSet<>();
    private final Set<Key> goodMinutes = new HashSet<>();
    private final Map<RunEnd, Boolean> victims = new HashMap<>();
    private final List<NodeSpan> faults = new ArrayList<>();
    private final List<Starts.Start> proofs = new ArrayList<>();

    NodeRetention(CorrelateTables tables) {
        this.tables = tables;
    }

    /** The lines and snapshots from a time to the end of a span. */
    void usedUpTo(NodeSpan span, long from) {
        long margin = NodeSpan.margin(tables.rules);
        incidents.add(new NodeLines.Range(from - margin, span.isOpen() ? NodeSpan.OPEN : span.to() + margin));
    }

    void usedHostMinute(Key minute, boolean forOpenIncident) {
        hostMinutes.merge(minute, forOpenIncident, Boolean::logicalOr);
    }

    /** A minute far from any failure, which no evaluation reads again once the node is back. */
    void usedFaultMinute(Key minute) {
        faultMinutes.add(minute);
    }

    void usedEarlierLines(Key row) {
        earlierLines.add(row);
    }

    void usedGoodEnds(Key row) {
        goodEnds.add(row);
    }

    void usedGoodMinute(Key row) {
        goodMinutes.add(row);
    }

    void usedEnds(List<Victims.Claim> claims, boolean forOpenIncident) {
        claims.forEach(claim -> victims.merge(claim.end(), forOpenIncident, Boolean::logicalOr));
    }

    void usedFaultLines(NodeSpan fault) {
        faults.add(fault);
    }

    void usedProof(Starts.@Nullable Start start) {
        if (start != null) {
            proofs.add(start);
        }
    }

    void apply(NodeStretch read, NodeTrouble trouble, long openFrom) {
        long closed = tables.expiry.ofIncident(false);
        keepTrouble(trouble, read.ownFrom);
        hostMinutes.forEach(
                (key, open) -> tables.hostMinutes.keep(tables.hostMinutes.row(key), tables.expiry.ofIncident(open)));
        faultMinutes.forEach(key -> keepAtLeast(tables.hostMinutes, tables.hostMinutes.row(key), closed));
        earlierLines.forEach(key -> keepAtLeast(tables.nodeLines, tables.nodeLines.row(key), closed));
        proofs.forEach(start -> read.starts.keep(start, closed));
        read.logged.keep(incidents);
        keepSnapshots(read.context.snapshotRows, openFrom);
        read.context.events.keep(read.context.eventRows, read.ownFrom, openFrom);
        read.context.notes.keep(openFrom);
        for (Table.Row<ToCorrelate.HangFound> hang : read.hangs) {
            long from = hang.value().place().from();
            if (from >= read.ownFrom) {
                tables.hangs.keep(hang, tables.expiry.ofIncident(from >= openFrom));
            }
        }
    }

    private void keepTrouble(NodeTrouble trouble, long ownFrom) {
        long closed = tables.expiry.ofIncident(false);
        for (Table.Row<RunEnd> row : trouble.endRows) {
            Boolean open = victims.get(row.value());
            if (open != null || (row.until() == Table.FOR_EVER && row.value().at() >= ownFrom)) {
                tables.runEnds.keep(row, tables.expiry.ofIncident(Boolean.TRUE.equals(open)));
            }
        }
        int next = 0;
        for (Table.Row<PackedFacts.Facts> row : trouble.lineRows) {
            long minute = row.key().lastNumber();
            while (next < faults.size() && faults.get(next).to() < minute - KernelFaults.LOOKS_AHEAD) {
                next++;
            }
            boolean within = next < faults.size()
                    && minute + HostLines.MINUTE > faults.get(next).from() - KernelFaults.LOOKS_BACK;
            if (within || (row.until() == Table.FOR_EVER && minute >= ownFrom)) {
                tables.faultLines.keep(
                        row, tables.expiry.ofIncident(within && faults.get(next).isOpen()));
            }
        }
        if (!faults.isEmpty()) {
            goodEnds.forEach(key -> keepAtLeast(tables.goodEnds, tables.goodEnds.row(key), closed));
            goodMinutes.forEach(key -> keepAtLeast(tables.goodMinutes, tables.goodMinutes.row(key), closed));
        }
    }

    private void keepSnapshots(List<Table.Row<Said>> rows, long openFrom) {
        NavigableMap<Long, Long> covered = new TreeMap<>();
        long reach = Long.MIN_VALUE;
        for (NodeLines.Range range : incidents.stream()
                .sorted(Comparator.comparingLong(NodeLines.Range::from))
                .toList()) {
            reach = Math.max(reach, range.to());
            covered.put(range.from(), reach);
        }
        boolean followsEvidence = false;
        for (Table.Row<Said> row : rows) {
            long at = row.value().at();
            Map.Entry<Long, Long> range = covered.floorEntry(at);
            boolean evidence = range != null && at <= range.getValue();
            if (at >= openFrom || evidence || followsEvidence || row.until() == Table.FOR_EVER) {
                tables.nodeSnapshots.keep(row, tables.expiry.ofIncident(at >= openFrom));
            }
            followsEvidence = evidence;
        }
    }

    private static <V> void keepAtLeast(Table<V> table, Table.@Nullable Row<V> row, long until) {
        if (row != null) {
            table.keep(row, Math.max(row.until(), until));
        }
    }
}
