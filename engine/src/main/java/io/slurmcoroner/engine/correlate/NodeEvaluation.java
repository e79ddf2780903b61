package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.publish.FaultRecord;
import io.slurmcoroner.engine.publish.HangRecord;
import io.slurmcoroner.engine.publish.OutageRecord;
import io.slurmcoroner.engine.publish.Surroundings;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.Clue;
import io.slurmcoroner.engine.rules.diagnosis.Diagnosis;
import io.slurmcoroner.engine.rules.diagnosis.HostLines;
import io.slurmcoroner.engine.rules.diagnosis.Witnesses;
import io.slurmcoroner.engine.rules.hang.Ending;
import io.slurmcoroner.engine.rules.hang.Endings;
import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.hang.Join;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.outage.NodeSnapshots;
import io.slurmcoroner.engine.rules.outage.Outages;
import io.slurmcoroner.engine.rules.part.Blame;
import io.slurmcoroner.engine.rules.part.Blames;
import io.slurmcoroner.engine.rules.part.KernelFaults;
import io.slurmcoroner.engine.rules.part.PartFault;
import io.slurmcoroner.engine.rules.planned.Plan;
import io.slurmcoroner.engine.rules.resume.BrokenParts;
import io.slurmcoroner.engine.rules.resume.NodeCondition;
import io.slurmcoroner.engine.rules.resume.ResumeEvidence;
import io.slurmcoroner.engine.rules.victim.NodeFault;
import io.slurmcoroner.engine.rules.victim.RunEnd;
import io.slurmcoroner.engine.rules.victim.Victims;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.LostTime;
import io.slurmcoroner.schemas.LostTimeBooking;
import io.slurmcoroner.schemas.ReasonClass;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the rules to a stretch of a node's past. It writes nothing. */
final class NodeEvaluation {
    private final CorrelateTables tables;
    private final Rules rules;
    private final String node;
    private final NodeStretch read;
    private final NodeTrouble trouble;
    private final NodeSnapshots snapshots;
    private final NodeRetention used;
    private final NodePast past;

    private final Set<String> ids = new HashSet<>();
    private final List<NodeIncident> incidents = new ArrayList<>();
    private final List<NodeSpan> bareSpans = new ArrayList<>();
    private final LostTimeBooking booking = new LostTimeBooking();
    private final Map<String, List<LostTime>> lost = new HashMap<>();
    private final Map<String, List<Victims.Claim>> claims = new HashMap<>();
    /** The ends of the outages, by their starts. */
    private final NavigableMap<Long, Long> returns = new TreeMap<>();
    /** By the time at which the node went out. */
    private final Map<Long, Ended> continued = new HashMap<>();

    /**
     * A node fault that an outage has ended.
     *
     * @param id null if it was planned work, which the outage does not continue
     * @param fault that of a part, if it began with one
     */
    private record Ended(@Nullable String id, @Nullable PartFault fault, boolean blackHole) {}

    private final BrokenParts brokenParts;
    private ResumeEvidence resumeEvidence = ResumeEvidence.NONE;
    private @Nullable Integer gpus;
    private long wakeAt = Long.MAX_VALUE;
    private long planChangesAt = Long.MAX_VALUE;

    private NodeEvaluation(
            CorrelateTables tables, String node, NodeStretch read, NodeTrouble trouble, NodeRetention used) {
        this.tables = tables;
        this.node = node;
        this.read = read;
        this.trouble = trouble;
        this.used = used;
        rules = tables.rules;
        snapshots = read.context.snapshots;
        brokenParts = new BrokenParts(rules.catalogue());
        past = new NodePast(tables, node, used);
    }

    static NodeEvaluation of(
            CorrelateTables tables, String node, NodeStretch read, NodeTrouble trouble, NodeRetention used) {
        NodeEvaluation evaluation = new NodeEvaluation(tables, node, read, trouble, used);
        evaluation.applyRules();
        return evaluation;
    }

    private void applyRules() {
        Outages outages = read.outages.proved(snapshots, past);
        Endings endings = new Endings(
                read.lines, outages, snapshots, read.context.closes, read.starts, tables.clock.time(), rules);
        List<NodeHang> hangs = Join.of(node, loggedHangs(), endings, new Ids(tables.cluster)).stream()
                .map(endings::settle)
                .sorted(Comparator.comparingLong(NodeHang::from).thenComparing(NodeHang::id))
                .toList();
        hangs.forEach(hang -> ids.add(hang.id()));
        outages.all().forEach(outage -> ids.add(outage.id()));
        outages.all().forEach(outage -> returns.put(outage.opener().at(), outage.until()));
        Map<String, NodeFault> faults = new LinkedHashMap<>();
        Ids faultIds = new Ids(tables.cluster);
        for (NodeFault fault : trouble.faults.all()) {
            // A host that not even the next whole poll lists is no node.
            if (fault.end() == null
                    || fault.end().how() != NodeFault.How.UNLISTED
                    || !snapshots.isFirstPollAfter(fault.from(), fault.until())) {
                faults.put(faultIds.fault(node, fault.from()), fault);
            } else if (fault.from() >= read.ownFrom) {
                // A poll that comes late may still list it.
                bareSpans.add(new NodeSpan(
                        faultIds.fault(node, fault.from()), fault.from(), fault.until(), fault.from(), null));
            }
        }
        ids.addAll(faults.keySet());
        gpus = ids.isEmpty() ? null : read.context.gpus();
        planChangesAt = trouble.faults.changesAt();
        faults.forEach(this::add);
        // Outages go first: a job that is COMPLETING on a drained node costs no further time.
        outages.all().forEach(outage -> add(classed(outage)));
        read.earlier.forEach(this::reserve);
        hangs.forEach(hang ->
                add(hang.outage() == null ? hang : hang.with(classed(hang.outage()), hang.ending()), endings));
        outages.all().stream().filter(NodeOutage::isOpen).findFirst().ifPresent(open -> weighResume(open, hangs));
    }

    private void reserve(NodeSpan earlier) {
        NodeSpan.Completing booked =
                earlier.listing() == null ? null : earlier.listing().completing();
        if (booked != null) {
            booking.reserve(
                    Instant.ofEpochMilli(booked.from()),
                    booked.until() == null ? null : Instant.ofEpochMilli(booked.until()));
        }
    }

    private List<Hang> loggedHangs() {
        return read.hangs.stream()
                .map(Table.Row::value)
                .sorted(Comparator.comparingLong(
                                (ToCorrelate.HangFound found) -> found.place().from())
                        .thenComparing(found -> found.place().id()))
                .map(ToCorrelate.HangFound::hang)
                .filter(hang -> !hang.signs(rules).stream().allMatch(snapshots::deny))
                .toList();
    }

    private void add(NodeOutage outage) {
        NodeSpan span = new NodeSpan(outage.id(), outage.opener().at(), outage.until(), null, null);
        if (outage.opener().timed()) {
            long end = outage.endedBy() == null
                    ? outage.until()
                    : requireNonNull(outage.endedBy()).at();
            booking.reserve(Instant.ofEpochMilli(span.from()), outage.isOpen() ? null : Instant.ofEpochMilli(end));
        }
        if (span.from() < read.ownFrom) {
            return;
        }
        if (outage.reasonClass() == ReasonClass.kill_failed) {
            bareSpans.add(span);
        } else {
            Plan plan = planOf(outage);
            Blame blame = orContinued(blames(Set.of(node), span.isOpen(), rules).of(outage), outage);
            brokenParts.add(span.isOpen() ? blame : null);
            Surroundings around = around(
                    span,
                    Set.of(node),
                    span.from(),
                    span.from(),
                    outage.endedBy(),
                    Witnesses.slurmShows(outage, snapshots),
                    blame,
                    continuedBy(outage));
            Incident incident = OutageRecord.of(tables.cluster, node, outage, plan, around, rules);
            claim(span, outage, incident, plan.faultAt() == null && plan.now() != null);
            incidents.add(NodeIncident.of(node, outage, plan, incident, span));
            lost.put(span.id(), booking.add(incident, true, null, null));
        }
        Fact reboot = outage.course().rebootRequest();
        used.usedUpTo(span, reboot == null ? span.from() : Math.min(reboot.at(), span.from()));
        used.usedProof(outage.provenBack());
    }

    private void add(String id, NodeFault fault) {
        NodeSpan span = new NodeSpan(id, fault.from(), fault.until(), fault.from(), null);
        PartFault chief = KernelFaults.chief(fault.kernel());
        Plan plan = Plan.of(fault.from(), fault.until(), read.context.windows(), tables.evidenceTime());
        planChangesAt = Math.min(planChangesAt, plan.changesAt());
        if (fault.end() != null && fault.end().how() == NodeFault.How.WENT_OUT) {
            continued.put(
                    fault.until(),
                    new Ended(
                            plan.now() == null ? id : null,
                            chief,
                            !fault.blackHole().isEmpty()));
        }
        if (span.from() < read.ownFrom) {
            return;
        }
        boolean accounted = fault.blackHole().stream().anyMatch(RunEnd::accounted);
        Surroundings around = around(
                span,
                Set.of(node),
                span.from(),
                span.from(),
                fault.end() == null ? null : fault.end().line(),
                accounted,
                chief == null ? null : Blame.of(chief),
                null);
        incidents.add(NodeIncident.of(
                node, fault, plan, FaultRecord.of(tables.cluster, node, id, fault, plan, around, rules), span));
        lost.put(id, List.of());
        claims.put(id, plan.faultAt() == null ? List.of() : Victims.of(fault, trouble.ends));
        used.usedEnds(requireNonNull(claims.get(id)), span.isOpen());
        used.usedFaultLines(span);
        used.usedUpTo(span, span.from());
    }

    private @Nullable String continuedBy(@Nullable NodeOutage outage) {
        Ended fault = outage == null ? null : continued.get(outage.opener().at());
        return fault == null ? null : fault.id();
    }

    /** The kernel's line may be hours older than the outage that ends a node fault, and so not among its own. */
    private @Nullable Blame orContinued(@Nullable Blame own, @Nullable NodeOutage outage) {
        Ended before = outage == null ? null : continued.get(outage.opener().at());
        PartFault fault = before == null ? null : before.fault();
        return fault == null
                        || (own != null && own.fault() != null && own.fault().isOfNode())
                ? own
                : new Blame(
                        fault.part(),
                        fault.device(),
                        fault,
                        own != null && own.byReason() && own.part() == fault.part());
    }

    private void claim(NodeSpan span, NodeOutage outage, Incident incident, boolean planned) {
        long at = outage.opener().at();
        if (outage.opener().timed() && trouble.ends.ceilingKey(at - Victims.KERNEL_WITHIN) != null) {
            List<PartFault> kernel = KernelFaults.between(
                    hostLines(Set.of(node), span.isOpen()),
                    at - KernelFaults.BEFORE_FAILURE,
                    at + rules.kernelAfter(),
                    rules.catalogue());
            Map.Entry<Long, Long> before = returns.lowerEntry(at);
            long backAt = before == null ? Long.MIN_VALUE : before.getValue();
            claims.put(span.id(), Victims.of(outage, backAt, incident, planned, kernel, trouble.ends));
            used.usedEnds(requireNonNull(claims.get(span.id())), span.isOpen());
        }
    }

    private NodeOutage classed(NodeOutage outage) {
        return blames(Set.of(node), outage.isOpen(), rules).classed(outage);
    }

    private Blames blames(Set<String> origins, boolean forOpenIncident, Rules own) {
        return new Blames(node, hostLines(origins, forOpenIncident), own);
    }

    private Plan planOf(NodeOutage outage) {
        Plan plan = Plan.of(outage, read.context.windows(), tables.evidenceTime(), rules);
        planChangesAt = Math.min(planChangesAt, plan.changesAt());
        return plan;
    }

    private void add(NodeHang hang, Endings endings) {
        Rules own = hang.hang() == null ? rules : rules.with(hang.hang().timeouts());
        NodeSpan span = NodeIncident.spanOf(hang, own);
        if (span.from() < read.ownFrom) {
            return;
        }
        Set<String> origins = originsOf(List.of(hang));
        List<Clue> clues = Diagnosis.of(hang, read.lines, hostLines(origins, span.isOpen()), own);
        long noticedAt = Diagnosis.noticedAt(hang, own);
        Blame blame = orContinued(
                blames(origins, span.isOpen(), own).of(hang, noticedAt, clues),
                hang.openedItsOutage() ? hang.outage() : null);
        Surroundings around = around(
                span,
                origins,
                hang.first().at(),
                noticedAt,
                hang.endedBy(),
                Witnesses.slurmShows(hang, snapshots, own),
                blame,
                hang.openedItsOutage() ? continuedBy(hang.outage()) : null);
        Incident incident = HangRecord.of(tables.cluster, node, hang, clues, around, own);
        if (hang.openedItsOutage()) {
            claim(span, requireNonNull(hang.outage()), incident, false);
        }
        incidents.add(NodeIncident.of(node, hang, incident, span));
        lost.put(
                span.id(),
                booking.add(
                        incident,
                        hang.openedItsOutage(),
                        completingSince(hang),
                        span.isOpen() ? null : Instant.ofEpochMilli(span.to())));
        used.usedUpTo(span, span.from());
        used.usedProof(hang.ending() instanceof Ending.ByStart by ? by.start() : null);
        if (span.isOpen()) {
            brokenParts.add(clues, noticedAt);
            brokenParts.add(blame);
        }
        if (hang.ending() == null) {
            wakeAt = Math.min(wakeAt, endings.silentAt(hang).orElse(Long.MAX_VALUE));
        }
    }

    private static @Nullable Instant completingSince(NodeHang hang) {
        Long since = hang.hang() == null ? null : hang.hang().completingSince();
        return since == null ? null : Instant.ofEpochMilli(Math.max(since, hang.from()));
    }

    /** The failure began at {@code failedAt}, and Slurm noticed it at {@code noticedAt}. */
    private Surroundings around(
            NodeSpan span,
            Set<String> origins,
            long failedAt,
            long noticedAt,
            @Nullable Fact end,
            boolean confirmed,
            @Nullable Blame blame,
            @Nullable String continuedFault) {
        long until = Math.min(noticedAt + rules.kernelAfter(), end == null || !end.timed() ? Long.MAX_VALUE : end.at());
        return new Surroundings(
                failedAt,
                hostLines(origins, span.isOpen()).between(failedAt - rules.kernelBefore(), until),
                past.linesBefore(failedAt),
                read.context.notes.on(
                        span.id(), span.from() - NodeSpan.margin(rules), span.to(), ids::contains, continuedFault),
                gpus,
                confirmed,
                tables.firstHeard.at(),
                blame,
                continuedFault);
    }

    private HostLines hostLines(Set<String> origins, boolean forOpenIncident) {
        return NodeHosts.linesOf(tables, origins, minute -> used.usedHostMinute(minute, forOpenIncident));
    }

    private Set<String> originsOf(List<NodeHang> hangs) {
        Set<String> origins = new TreeSet<>(Set.of(node));
        hangs.stream().map(NodeHang::hang).filter(Objects::nonNull).forEach(hang -> origins.addAll(hang.origins()));
        return origins;
    }

    private void weighResume(NodeOutage outage, List<NodeHang> all) {
        List<NodeHang> hangs = all.stream()
                .filter(hang -> hang.ending() == null
                        || (hang.outage() != null && hang.outage().isOpen()))
                .toList();
        planOf(outage);
        resumeEvidence = NodeCondition.planned(
                        read.context.windows(), Math.max(outage.opener().at(), tables.evidenceTime()))
                .and(NodeCondition.completing(outage, hangs, snapshots))
                .and(NodeCondition.unreachable(outage, snapshots))
                .and(BrokenParts.inReason(Blames.namedBy(outage, node, rules)));
        Ended before = continued.get(outage.opener().at());
        if (before != null && before.blackHole()) {
            resumeEvidence = resumeEvidence.and(NodeCondition.BLACK_HOLE);
        }
        hangs.forEach(brokenParts::add);
        Long since = brokenParts.linesFrom();
        if (since != null) {
            List<Fact> onHost = new ArrayList<>();
            boolean whole = NodeHosts.readFaults(tables, originsOf(hangs), since, onHost, used::usedFaultMinute);
            resumeEvidence = resumeEvidence.and(brokenParts.judge(onHost, whole));
        }
    }

    private Stream<NodeSpan> spans() {
        return Stream.concat(bareSpans.stream(), incidents.stream().map(NodeIncident::span));
    }

    /** The spans that this evaluation replaces. */
    List<NodeSpan> before() {
        return read.before;
    }

    List<NodeIncident> incidents() {
        return incidents;
    }

    /** The outages and faults that are no incidents of their own. */
    List<NodeSpan> bareSpans() {
        return bareSpans;
    }

    /** The node's time that is booked on each incident, by its id. */
    Map<String, List<LostTime>> lost() {
        return lost;
    }

    /** The runs that each incident may have ended, by its id. */
    Map<String, List<Victims.Claim>> claims() {
        return claims;
    }

    ResumeEvidence resumeEvidence() {
        return resumeEvidence;
    }

    /** The start of the first span that is open. */
    long openFrom() {
        return spans().filter(NodeSpan::isOpen).mapToLong(NodeSpan::from).min().orElse(Long.MAX_VALUE);
    }

    /** A time by which the node's last outage or hang has ended, given that from before. */
    long busyUntil(long previously) {
        return spans().mapToLong(NodeSpan::to).reduce(Math.min(previously, read.earlierUntil), Math::max);
    }

    /** The controller's time at which something would read differently with no new evidence. */
    long wakeAt() {
        return wakeAt;
    }

    /** The same for planned work, by the time of any evidence. */
    long planChangesAt() {
        return planChangesAt;
    }

    int itemsRead() {
        return read.lines.size() + read.hangs.size() + trouble.endRows.size() + trouble.lineRows.size();
    }
}
