package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.outage.NodeStates;
import io.slurmcoroner.engine.rules.outage.Outages;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the stretch of a node's past that a change can touch, and the outages in it.
 *
 * <pre>
 *   readFrom          ownFrom              change
 *   |---- context ----|---- replaced --------x----------------> now
 * </pre>
 *
 * What begins from {@code ownFrom} on is replaced. The context before it starts where the node was in service, and is
 * read only for what it does to that.
 */
final class NodeStretch {
    final long readFrom;
    final long ownFrom;
    /** The end of the last span that stays. */
    final long earlierUntil;
    /** The spans that are replaced. */
    final List<NodeSpan> before;
    /** The spans that stay, and reach near to those. */
    final List<NodeSpan> earlier;

    final List<Table.Row<ToCorrelate.HangFound>> hangs;
    final NodeStarts starts;
    final NodeLines logged;
    final NodeContext context;
    final List<Fact> lines;
    final Outages outages;

    private final CorrelateTables tables;
    private final Rules rules;
    private final String node;
    private final Key key;

    NodeStretch(CorrelateTables tables, String node, long changedFrom, Outages.@Nullable Checkpoint checkpoint) {
        this.tables = tables;
        this.node = node;
        rules = tables.rules;
        key = Key.of(node);
        starts = new NodeStarts(tables, node);
        logged = new NodeLines(tables, node);

        long from = changedFrom;
        for (NodeSpan touched : spansEndingFrom(changedFrom)) {
            from = Math.min(from, touched.from());
        }
        for (Table.Row<ToCorrelate.HangFound> touched : tables.hangs.between(key, changedFrom, Long.MAX_VALUE)) {
            from = Math.min(from, touched.value().place().from());
        }
        ownFrom = from;
        long contextFrom = ownFrom - NodeSpan.widestMargin(rules);
        List<NodeSpan> near = spansEndingFrom(contextFrom);
        before = near.stream().filter(span -> span.from() >= ownFrom).toList();
        earlier = near.stream().filter(span -> span.from() < ownFrom).toList();
        earlierUntil = earlier.stream().mapToLong(NodeSpan::to).reduce(contextFrom, Math::max);
        hangs = tables.hangs.between(key, contextFrom, Long.MAX_VALUE);

        readFrom = lastInServiceBefore(contextFrom, near);
        context = new NodeContext(tables, node, readFrom);
        Outages resumed = checkpoint == null || context.snapshots.tellOfKillFailure()
                ? null
                : continueAt(readFrom, checkpoint, near);
        if (resumed == null) {
            logged.read(readFrom - rules.neighbour(), Long.MAX_VALUE);
        }
        lines = believedLines();
        outages = resumed != null ? resumed : readOutages(readFrom, null);
    }

    private List<Fact> believedLines() {
        return Evidence.all(
                logged.all(),
                line -> !(line.line().isAhead()
                        && (NodeStates.takenOut(line) != null || line.isKillFailure())
                        && context.snapshots.deny(line)));
    }

    private List<NodeSpan> spansEndingFrom(long time) {
        return Table.values(tables.spans.between(key, time, NodeSpan.OPEN));
    }

    /** The end of the outage before this time, or as far back as a line can bear on what follows. */
    private long lastInServiceBefore(long time, List<NodeSpan> near) {
        long inService = near.stream()
                .filter(NodeSpan::isOutage)
                .mapToLong(NodeSpan::from)
                .reduce(time, Math::min);
        long furthest = inService - Outages.REBOOT_PENDING;
        Table.Row<NodeSpan> last =
                tables.spans.find(key, inService, furthest, span -> span.isOutage() && span.from() < inService);
        return last == null ? furthest : last.value().to();
    }

    /** Leaves out the middle of a long outage, apart from what its hangs need. Null once that outage has ended. */
    private @Nullable Outages continueAt(long readFrom, Outages.Checkpoint checkpoint, List<NodeSpan> near) {
        Fact opener = checkpoint.outage().opener();
        long margin = NodeSpan.widestMargin(rules);
        logged.read(readFrom - rules.neighbour(), opener.at() + rules.neighbour());
        for (NodeSpan span : near) {
            if (span.linesUntil() != null) {
                logged.read(span.from() - margin, span.linesUntil() + margin);
            }
        }
        for (Table.Row<ToCorrelate.HangFound> hang : hangs) {
            Hang.Place place = hang.value().place();
            if (near.stream()
                    .noneMatch(span ->
                            span.id().equals(place.id()) && requireNonNull(span.linesUntil()) >= place.lastSign())) {
                logged.read(place.from() - margin, place.lastSign() + rules.silence() + margin);
            }
        }
        logged.read(checkpoint.at() - rules.neighbour(), Long.MAX_VALUE);
        Outages resumed = readOutages(readFrom, checkpoint);
        boolean goesOn = resumed.all().stream()
                .anyMatch(outage -> outage.isOpen() && outage.opener().equals(opener));
        return goesOn ? resumed : null;
    }

    private Outages readOutages(long readFrom, Outages.@Nullable Checkpoint checkpoint) {
        List<Fact> read = believedLines();
        long pauseAt =
                read.isEmpty() ? 0 : NodeLines.rowOf(read.get(read.size() - 1).at()) - NodeLines.ROW;
        return Outages.of(
                node,
                read,
                context.snapshots,
                new Outages.Stretch(readFrom, checkpoint, pauseAt),
                starts,
                new Ids(tables.cluster),
                rules);
    }
}
