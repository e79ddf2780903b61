package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.Offences;
import io.slurmcoroner.engine.rules.hang.Ending;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.pattern.Member;
import io.slurmcoroner.engine.rules.planned.Plan;
import io.slurmcoroner.engine.rules.victim.NodeFault;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.LostCause;
import io.slurmcoroner.schemas.LostTime;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An incident on a node, still without its storm and its history.
 *
 * @param member null if it cannot join a storm
 */
record NodeIncident(
        Incident incident, NodeSpan span, @Nullable Member member) {
    /** The family of hangs; that of an outage is its class. */
    static final String HANGS = "hangs";

    static final String NODE_FAULTS = "node_faults";

    private static final Set<String> DRAINS_FOR_A_FAULT =
            Set.of(ReasonClass.health_check.name(), ReasonClass.other.name());

    static NodeIncident of(String node, NodeFault fault, Plan plan, Incident incident, NodeSpan span) {
        Long faultAt = plan.faultAt();
        return of(
                node,
                incident,
                span,
                faultAt == null ? null : NODE_FAULTS,
                fault.first(),
                Objects.requireNonNullElse(faultAt, 0L),
                fault.first(),
                null);
    }

    static NodeSpan spanOf(NodeHang joined, Rules rules) {
        Ending ending = joined.ending();
        NodeOutage outage = joined.outage();
        long lastSign = joined.lastSign().at();
        long to = ending == null ? NodeSpan.OPEN : Math.max(ending.at(), lastSign + rules.patience());
        long linesUntil = joined.isUnkillable() ? lastSign : ending == null ? lastSign + rules.silence() : to;
        return new NodeSpan(
                joined.id(), joined.from(), outage == null ? to : Math.max(to, outage.until()), linesUntil, null);
    }

    static NodeIncident of(String node, NodeHang joined, Incident incident, NodeSpan span) {
        Fact telling = Stream.of(joined.verdicts(), joined.failures(), joined.resends(), joined.signs())
                .flatMap(List::stream)
                .findFirst()
                .orElseThrow();
        String family = joined.confidence() == Confidence.suspected || joined.isOldNews() ? null : HANGS;
        return of(
                node,
                incident,
                span,
                family,
                joined.first(),
                joined.first().at(),
                telling,
                joined.hang() == null ? null : joined.hang().job());
    }

    static NodeIncident of(String node, NodeOutage outage, Plan plan, Incident incident, NodeSpan span) {
        Fact telling =
                outage.reason() == null ? outage.opener() : outage.reason().line();
        Long faultAt = plan.faultAt();
        // It joins the storm of the moment at which it became a fault.
        long memberAt = Math.max(
                Objects.requireNonNullElse(faultAt, 0L),
                outage.faultClass() == ReasonClass.other
                        ? 0
                        : Objects.requireNonNullElse(outage.course().faultSince(), 0L));
        return of(
                node,
                incident,
                span,
                faultAt == null ? null : outage.faultClass().name(),
                outage.opener(),
                memberAt,
                telling,
                null);
    }

    private static NodeIncident of(
            String node,
            Incident incident,
            NodeSpan span,
            @Nullable String family,
            Fact first,
            long memberAt,
            Fact telling,
            @Nullable JobRun job) {
        Offences.Offence offence = new Offences.Offence(
                first.at(),
                job == null ? null : job.id().id(),
                job == null ? null : job.uid(),
                Incidents.isHang(incident),
                Incidents.isFault(incident));
        // A drain for a node fault has had its storm, if there was one. A hang or a lost node is other news.
        boolean told = incident.getContinues() != null && DRAINS_FOR_A_FAULT.contains(String.valueOf(family));
        if (family == null || told || node.isEmpty() || !first.timed()) {
            return new NodeIncident(
                    incident,
                    span.listedAs(new NodeSpan.Listing(null, 0, offence, 0, incident.getContinues() != null, null)),
                    null);
        }
        Member member = new Member(
                incident.getId(),
                node,
                memberAt,
                incident.getStatus() == Status.open,
                incident.getEndedAt() == null ? null : incident.getEndedAt().toEpochMilli(),
                incident.getLastEvidenceAt().toEpochMilli(),
                incident.getHistorical(),
                incident.getControllerEvidence(),
                job,
                incident.getHints().stream()
                        .map(hint -> new Member.Shared(hint.getCause(), hint.getBecause(), hint.getSubject()))
                        .toList(),
                telling,
                incident.getPlanned() == null ? null : incident.getPlanned().name(),
                incident.getConfirmedBySlurm(),
                incident.getSoleWitness(),
                incident.getPart());
        return new NodeIncident(
                incident,
                span.listedAs(
                        new NodeSpan.Listing(family, memberAt, offence, 0, incident.getContinues() != null, null)),
                member);
    }

    NodeSpan.Listing listing() {
        return requireNonNull(span.listing());
    }

    /** The same, as first found at this wall-clock time, and with the time that is booked on it. */
    NodeIncident foundAt(long since, List<LostTime> lost) {
        List<LostTime> own = lost.stream()
                .filter(each -> each.getCause() == LostCause.completing)
                .toList();
        Instant until = own.isEmpty() ? null : own.get(own.size() - 1).getUntil();
        NodeSpan.Completing completing = own.isEmpty()
                ? null
                : new NodeSpan.Completing(
                        own.get(0).getFrom().toEpochMilli(), until == null ? null : until.toEpochMilli());
        NodeSpan.Listing listing = listing();
        return new NodeIncident(
                incident,
                span.listedAs(new NodeSpan.Listing(
                        listing.family(),
                        listing.memberAt(),
                        listing.offence(),
                        since,
                        listing.continues(),
                        completing)),
                member);
    }
}
