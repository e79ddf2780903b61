package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.outage.NodeStates;
import io.slurmcoroner.engine.rules.outage.Outages;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The controller's lines about one node, in rows of ten minutes. One instance serves one evaluation. */
final class NodeLines {
    static final long ROW = Duration.ofMinutes(10).toMillis();

    /** A stretch of time. */
    record Range(long from, long to) {}

    private final CorrelateTables tables;
    private final Key node;
    private final NavigableMap<Long, Table.Row<PackedFacts.Facts>> read = new TreeMap<>();

    NodeLines(CorrelateTables tables, String node) {
        this.tables = tables;
        this.node = Key.of(node);
    }

    static long rowOf(long time) {
        return time - Math.floorMod(time, ROW);
    }

    /** Returns whether it is news. */
    boolean add(Fact line) {
        Key key = node.and(rowOf(line.at()));
        PackedFacts.Facts row = tables.nodeLines.get(key);
        List<Fact> before = row == null ? List.of() : row.all();
        List<Fact> after = Outages.bounded(Evidence.sorted(before, List.of(line)));
        if (after.equals(before)) {
            return false;
        }
        // A reboot waits for the node's jobs, and while it does no kill failure may be resumed.
        long until = line.is(Kind.NODES_REBOOT_QUEUED) ? tables.expiry.ofRunningJob() : tables.expiry.ofLine();
        // Old logs may be loaded in any order, and a return must still be there when its drain comes.
        until = NodeStates.changesState(line) ? tables.expiry.ofIncident(false) : until;
        tables.nodeLines.grow(key, new PackedFacts.Facts(after), until);
        return true;
    }

    void read(long from, long to) {
        for (Table.Row<PackedFacts.Facts> row : tables.nodeLines.between(node, rowOf(from), to)) {
            read.put(rowOf(row.value().all().get(0).at()), row);
        }
    }

    /** All that has been read, sorted. */
    List<Fact> all() {
        List<Fact> lines = new ArrayList<>();
        read.values().forEach(row -> lines.addAll(row.value().all()));
        return lines;
    }

    /** Keeps what was read for as long as the incidents that it is evidence for. Every open one must be among these. */
    void keep(List<Range> incidents) {
        long openFrom = NodeSpan.OPEN;
        Set<Long> evidence = new HashSet<>();
        for (Range range : incidents) {
            if (range.to() == NodeSpan.OPEN) {
                openFrom = Math.min(openFrom, rowOf(range.from()));
            } else {
                evidence.addAll(
                        read.subMap(rowOf(range.from()), true, range.to(), true).keySet());
            }
        }
        for (Map.Entry<Long, Table.Row<PackedFacts.Facts>> row : read.entrySet()) {
            boolean open = row.getKey() >= openFrom;
            if (open || evidence.contains(row.getKey()) || row.getValue().until() == Table.FOR_EVER) {
                tables.nodeLines.keep(row.getValue(), tables.expiry.ofIncident(open));
            }
        }
    }
}
