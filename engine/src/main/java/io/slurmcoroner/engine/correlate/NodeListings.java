package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.rules.snapshot.Listings;
import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Files which nodes each whole poll has listed. One that repeats its predecessor costs nothing for each node. */
final class NodeListings {
    private NodeListings() {}

    static void file(CorrelateTables tables, ToCorrelate.NodesListed listed) {
        Key key = Key.of(Listings.SERIES);
        long until = tables.expiry.ofIncident(false);
        NodePolls.LastPoll last = tables.lastPolls.get(key);
        boolean late = last != null && listed.at() <= last.at();
        boolean newTime = tables.polls.add(
                Listings.SERIES,
                listed.at(),
                (node, from) -> new NodeAggregate(tables, node).snapshotChanged(from, true));
        List<NodeSnapshot> nodes = List.of(NodeSnapshot.inService(listed.nodes(), false, null));
        if (late || last == null || last.filedUntil() != until || !last.nodes().equals(nodes)) {
            Set<String> gone = new LinkedHashSet<>(
                    last == null ? List.of() : expand(last.nodes().get(0).nodes()));
            if (late) {
                // A node that was dropped since may be missing from this poll already.
                tables.listings
                        .under(Key.NONE)
                        .forEach(row -> gone.add(row.key().firstName()));
            }
            for (String node : expand(listed.nodes())) {
                gone.remove(node);
                put(tables, node, listed.at(), NodeSnapshot.inService("", false, null));
            }
            gone.forEach(node -> put(tables, node, listed.at(), null));
        }
        if (newTime && (late || last == null)) {
            // No node waits for such a poll, and one that it never listed has no row that could change.
            for (Table.Row<NodeAggregate.NodeRow> node : tables.nodes.under(Key.NONE)) {
                new NodeAggregate(tables, node.key().firstName()).windowChanged(listed.at());
            }
        }
        if (!late) {
            tables.lastPolls.put(
                    key, new NodePolls.LastPoll(listed.at(), nodes, until), tables.expiry.ofIncident(false));
        }
    }

    private static List<String> expand(String hostlist) {
        return hostlist.isEmpty() ? List.of() : HostList.expand(hostlist);
    }

    private static void put(CorrelateTables tables, String node, long at, @Nullable NodeSnapshot listed) {
        if (new SnapshotRows(tables, tables.listings)
                .put(node, new Said(at, Listings.SERIES, listed, null, false), Listings.SERIES)) {
            new NodeAggregate(tables, node).windowChanged(at);
        }
    }
}
