package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.publish.HangRecord;
import io.slurmcoroner.engine.publish.NoteRecords;
import io.slurmcoroner.engine.publish.OutageRecord;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.Clue;
import io.slurmcoroner.engine.rules.diagnosis.Diagnosis;
import io.slurmcoroner.engine.rules.diagnosis.HostLines;
import io.slurmcoroner.engine.rules.hang.Ending;
import io.slurmcoroner.engine.rules.hang.Endings;
import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.hang.Join;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.outage.Outages;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.engine.rules.planned.Plan;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies the rules to the stretch of a node's past that a change can touch.
 *
 * <pre>
 *   readFrom          ownFrom              change
 *   |---- context ----|---- replaced --------x----------------> now
 * </pre>
 *
 * What begins from {@code ownFrom} on is replaced. The context before it starts where the node was in service, and is
 * read only for what it does to that.
 */
final class NodeEvaluation {
    private final CorrelateTables tables;
    private final Rules rules;
    private final String node;
    private final Key key;
    private final long ownFrom;
    private final long earlierUntil;
    private final List<NodeSpan> before;
    private final List<Table.Row<ToCorrelate.HangFound>> hangs;
    private final NodeStarts starts;
    private final NodeLines pages;
    private final NodeContext context;
    private final List<Fact> lines;
    private final Outages outages;

    private final List<NodeIncident> incidents = new ArrayList<>();
    private final List<NodeSpan> carriedOutages = new ArrayList<>();
    private final List<NodeLines.Range> evidence = new ArrayList<>();
    private final List<Starts.@Nullable Start> proofs = new ArrayList<>();
    private long wakeAt = Long.MAX_VALUE;
    private long planChangesAt = Long.MAX_VALUE;

    NodeEvaluation(CorrelateTables tables, String node, long changedFrom, Outages.@Nullable Checkpoint checkpoint) {
        this.tables = tables;
        this.node = node;
        rules = tables.rules;
        key = Key.of(node);
        starts = new NodeStarts(tables, node);
        pages = new NodeLines(tables, node);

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
        earlierUntil = near.stream()
                .filter(span -> span.from() < ownFrom)
                .mapToLong(NodeSpan::to)
                .reduce(contextFrom, Math::max);
        hangs = tables.hangs.between(key, contextFrom, Long.MAX_VALUE);

        long readFrom = lastInServiceBefore(contextFrom, near);
        context = new NodeContext(tables, node, readFrom);
        Outages resumed =
                checkpoint == null || context.snapshots.tellOfKillFailure() ? null : resume(readFrom, checkpoint, near);
        if (resumed == null) {
            pages.read(readFrom - rules.neighbour(), Long.MAX_VALUE);
        }
        lines = pages.all();
        outages = (resumed != null ? resumed : readOutages(readFrom, null))
                .proved(context.snapshots, new NodePast(tables, node));
        applyRules();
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
        Table.Row<NodeSpan> earlier =
                tables.spans.find(key, inService, furthest, span -> span.isOutage() && span.from() < inService);
        return earlier == null ? furthest : earlier.value().to();
    }

    /** Leaves out the middle of a long outage, apart from what its hangs need. Null once that outage has ended. */
    private @Nullable Outages resume(long readFrom, Outages.Checkpoint checkpoint, List<NodeSpan> near) {
        Fact opener = checkpoint.outage().opener();
        long margin = NodeSpan.widestMargin(rules);
        pages.read(readFrom - rules.neighbour(), opener.at() + rules.neighbour());
        for (NodeSpan span : near) {
            if (span.linesUntil() != null) {
                pages.read(span.from() - margin, span.linesUntil() + margin);
            }
        }
        for (Table.Row<ToCorrelate.HangFound> hang : hangs) {
            Hang.Place place = hang.value().place();
            if (near.stream()
                    .noneMatch(span ->
                            span.id().equals(place.id()) && requireNonNull(span.linesUntil()) >= place.lastSign())) {
                pages.read(place.from() - margin, place.lastSign() + rules.silence() + margin);
            }
        }
        pages.read(checkpoint.at() - rules.neighbour(), Long.MAX_VALUE);
        Outages resumed = readOutages(readFrom, checkpoint);
        boolean goesOn = resumed.all().stream()
                .anyMatch(outage -> outage.isOpen() && outage.opener().equals(opener));
        return goesOn ? resumed : null;
    }

    private Outages readOutages(long readFrom, Outages.@Nullable Checkpoint checkpoint) {
        List<Fact> read = pages.all();
        long pauseAt =
                read.isEmpty() ? 0 : NodeLines.pageOf(read.get(read.size() - 1).at()) - NodeLines.PAGE;
        return Outages.of(
                node,
                read,
                context.snapshots,
                new Outages.Stretch(readFrom, checkpoint, pauseAt),
                starts,
                new Ids(tables.cluster),
                rules);
    }

    private void applyRules() {
        Endings endings =
                new Endings(lines, outages, context.snapshots, context.closes, starts, tables.clock.time(), rules);
        List<Hang> logged = hangs.stream()
                .map(Table.Row::value)
                .sorted(Comparator.comparingLong(
                                (ToCorrelate.HangFound found) -> found.place().from())
                        .thenComparing(found -> found.place().id()))
                .map(ToCorrelate.HangFound::hang)
                .toList();
        List<NodeHang> joined = Join.of(node, logged, endings, new Ids(tables.cluster)).stream()
                .map(endings::settle)
                .toList();
        for (NodeHang hang : joined) {
            if (hang.from() >= ownFrom) {
                add(hang, endings);
            }
        }
        Set<String> ids = new HashSet<>();
        joined.forEach(hang -> ids.add(hang.id()));
        for (NodeOutage outage : outages.all()) {
            if (outage.opener().at() >= ownFrom) {
                add(outage, outage.reasonClass() != ReasonClass.kill_failed);
            }
            ids.add(outage.id());
        }
        Integer gpus = incidents.isEmpty() ? null : context.gpus();
        long margin = NodeSpan.margin(rules);
        for (NodeIncident each : incidents) {
            NodeSpan span = each.span();
            each.incident().setGpus(gpus);
            NoteRecords.add(
                    each.incident(), context.notes.on(span.id(), span.from() - margin, span.to(), ids::contains));
        }
    }

    private void add(NodeHang hang, Endings endings) {
        Set<String> origins = new TreeSet<>(Set.of(node));
        if (hang.hang() != null) {
            origins.addAll(hang.hang().origins());
        }
        HostLines onHosts = NodeHosts.linesOf(tables, origins, tables.expiry.ofIncident(hang.ending() == null));
        Rules own = hang.hang() == null ? rules : rules.with(hang.hang().timeouts());
        List<Clue> clues = Diagnosis.of(hang, lines, onHosts, own);
        NodeIncident incident = NodeIncident.of(node, hang, HangRecord.of(tables.cluster, node, hang, clues, own), own);
        NodeErrors.addTo(
                incident.incident(), tables, node, origins, hang.first().at(), Diagnosis.noticedAt(hang, own));
        incidents.add(incident);
        addEvidence(incident.span(), incident.span().from());
        proofs.add(hang.ending() instanceof Ending.ByStart by ? by.start() : null);
        if (hang.ending() == null) {
            wakeAt = Math.min(wakeAt, endings.silentAt(hang).orElse(Long.MAX_VALUE));
        }
    }

    private void add(NodeOutage outage, boolean isIncident) {
        NodeSpan span = new NodeSpan(outage.id(), outage.opener().at(), outage.until(), null, null);
        if (isIncident) {
            Plan plan = Plan.of(outage, context.windows(), tables.evidenceTime(), rules);
            planChangesAt = Math.min(planChangesAt, plan.changesAt());
            Incident incident = OutageRecord.of(tables.cluster, node, outage, plan);
            NodeErrors.addTo(incident, tables, node, Set.of(node), span.from(), span.from());
            incidents.add(NodeIncident.of(node, outage, plan, incident, span));
        } else {
            carriedOutages.add(span);
        }
        Fact reboot = outage.course().rebootRequest();
        addEvidence(span, reboot == null ? span.from() : Math.min(reboot.at(), span.from()));
        proofs.add(outage.provenBack());
    }

    private void addEvidence(NodeSpan span, long from) {
        long margin = NodeSpan.margin(rules);
        evidence.add(new NodeLines.Range(from - margin, span.isOpen() ? NodeSpan.OPEN : span.to() + margin));
    }

    /** Evidence stays for as long as its incident, so shipping a file again never reopens one. */
    void keepEvidence() {
        pages.keep(evidence);
        proofs.forEach(start -> starts.keep(start, tables.expiry.ofIncident(false)));
        long openFrom =
                spans().filter(NodeSpan::isOpen).mapToLong(NodeSpan::from).min().orElse(Long.MAX_VALUE);
        context.keep(openFrom);
        for (Table.Row<ToCorrelate.HangFound> hang : hangs) {
            long from = hang.value().place().from();
            if (from >= ownFrom) {
                tables.hangs.keep(hang, tables.expiry.ofIncident(from >= openFrom));
            }
        }
    }

    private Stream<NodeSpan> spans() {
        return Stream.concat(carriedOutages.stream(), incidents.stream().map(NodeIncident::span));
    }

    /** The spans that this evaluation replaces. */
    List<NodeSpan> before() {
        return before;
    }

    List<NodeIncident> incidents() {
        return incidents;
    }

    /** The outages that are no incidents of their own. */
    List<NodeSpan> carriedOutages() {
        return carriedOutages;
    }

    /** A time by which the node's last outage or hang has ended, given that from before. */
    long busyUntil(long previously) {
        return spans().mapToLong(NodeSpan::to).reduce(Math.min(previously, earlierUntil), Math::max);
    }

    /** The controller's time at which something would read differently with no new evidence. */
    long wakeAt() {
        return wakeAt;
    }

    /** The same for planned work, by the time of any evidence. */
    long planChangesAt() {
        return planChangesAt;
    }

    Outages.@Nullable Checkpoint checkpoint() {
        return outages.checkpoint();
    }

    int itemsRead() {
        return lines.size() + hangs.size();
    }
}
