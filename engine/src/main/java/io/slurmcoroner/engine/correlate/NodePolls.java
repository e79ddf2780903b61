package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.engine.rules.snapshot.SnapshotHistory;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Files the snapshots of nodes. A poll that follows its predecessor costs only as much as it differs from it. */
final class NodePolls {

    /**
     * The latest snapshot of a series.
     *
     * @param filedUntil the expiry that the rows of all its nodes have at least
     */
    record LastPoll(long at, List<NodeSnapshot> nodes, long filedUntil) {}

    /**
     * When Slurm has been heard.
     *
     * @param firstPoll the greatest time there is while there are only undated snapshots
     * @param previous the last time before the latest
     */
    record Heard(long firstPoll, long previous, long latest) {
        static final Heard NEVER = new Heard(Long.MAX_VALUE, 0, 0);

        Heard and(ToCorrelate.NodesSaid said) {
            long at = said.at();
            long first = said.watched() ? Math.min(firstPoll, at) : firstPoll;
            return new Heard(
                    first, at == latest ? previous : Math.max(previous, Math.min(at, latest)), Math.max(at, latest));
        }
    }

    private final CorrelateTables tables;
    private final ToCorrelate.NodesSaid said;
    private final SnapshotRows rows;

    NodePolls(CorrelateTables tables, ToCorrelate.NodesSaid said) {
        this.tables = tables;
        this.said = said;
        rows = new SnapshotRows(tables, tables.nodeSnapshots);
    }

    /** The node's GPUs by the latest snapshot that has them. */
    static @Nullable Integer gpus(CorrelateTables tables, String node) {
        Table.Row<Said> row = tables.nodeSnapshots.find(
                Key.of(node),
                Long.MAX_VALUE,
                Long.MIN_VALUE,
                each -> each.node() != null && each.node().gpus() != null);
        return row == null ? null : requireNonNull(row.value().node()).gpus();
    }

    void file() {
        long until = tables.expiry.ofIncident(false);
        Heard heard = hear(until);
        String series = said.series();
        if (series == null) {
            fileNodes(List.of(), false, false);
            return;
        }
        LastPoll last = tables.lastPolls.get(Key.of(series));
        boolean newTime = tables.polls.add(
                series, said.at(), (node, from) -> new NodeAggregate(tables, node).snapshotChanged(from, true));
        boolean late = last != null && said.at() <= last.at();
        // Saved output or another series may have spoken of the same nodes in between.
        boolean follows = last != null
                && last.filedUntil() == until
                && last.at() == heard.previous()
                && said.at() == heard.latest();
        if (!follows || !said.nodes().equals(requireNonNull(last).nodes())) {
            fileNodes(last == null ? List.of() : last.nodes(), follows, late && newTime);
        }
        if (!late) {
            tables.lastPolls.put(Key.of(series), new LastPoll(said.at(), said.nodes(), until), tables.expiry.ofLine());
        }
    }

    private Heard hear(long until) {
        Heard before = requireNonNullElse(tables.heard.get(Key.NONE), Heard.NEVER);
        Heard heard = before.and(said);
        tables.heard.update(Key.NONE, heard, until);
        if (heard.firstPoll() < before.firstPoll() && before.firstPoll() != Long.MAX_VALUE) {
            // What that poll showed is no longer old news.
            for (Table.Row<NodeAggregate.NodeRow> node : tables.nodes.under(Key.NONE)) {
                new NodeAggregate(tables, node.key().firstName()).snapshotChanged(before.firstPoll(), false);
            }
        }
        return heard;
    }

    private void fileNodes(List<NodeSnapshot> lastNodes, boolean onlyChanges, boolean betweenPolls) {
        Map<String, NodeSnapshot> before = byNode(lastNodes);
        byNode(said.nodes()).forEach((node, snapshot) -> {
            if (!snapshot.equals(before.remove(node)) || !onlyChanges) {
                put(node, snapshot, betweenPolls);
            }
        });
        before.keySet().forEach(node -> put(node, null, false));
    }

    private static Map<String, NodeSnapshot> byNode(List<NodeSnapshot> snapshots) {
        Map<String, NodeSnapshot> byNode = new LinkedHashMap<>();
        for (NodeSnapshot snapshot : snapshots) {
            HostList.expand(snapshot.nodes())
                    .forEach(node ->
                            byNode.merge(node, snapshot.about(node), (one, other) -> one.isOut() ? one : other));
        }
        return byNode;
    }

    private void put(String node, @Nullable NodeSnapshot snapshot, boolean betweenPolls) {
        NodeAggregate aggregate = new NodeAggregate(tables, node);
        boolean newGpus = snapshot != null
                && snapshot.gpus() != null
                && aggregate.hasHadIncident()
                && !snapshot.gpus().equals(gpus(tables, node));
        // Saved output reaches the stream only as backfill.
        boolean historical = (Line.isOld(said.at(), tables.time()) && said.at() < tables.firstHeard.at())
                || (said.series() == null && said.watched());
        boolean changed = rows.put(
                node, new Said(said.at(), said.series(), snapshot, null, historical, !said.watched()), said.series());
        boolean out = changed && snapshot != null && snapshot.isOut();
        if (out || ((changed || betweenPolls) && aggregate.hasHadIncident())) {
            aggregate.snapshotChanged(changed && newGpus ? 0 : bearsOnFrom(node, snapshot), out);
        }
    }

    /** A snapshot bears on all since the one before it, and a node's first snapshot on all since its reason's time. */
    private long bearsOnFrom(String node, @Nullable NodeSnapshot snapshot) {
        Said before = new SnapshotHistory(Table.values(rows.from(node, said.at())), tables.polls).before(said.at());
        if (before != null) {
            return before.at();
        }
        return snapshot == null || snapshot.reasonAt() == null ? said.at() : Math.min(said.at(), snapshot.reasonAt());
    }
}
