package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.respond.state.Guard;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that stands between an incident and a command, in the order in which it is asked. */
record Guards(CommandLimits limits, StormWatch storms, Attempts attempts, Predicate<Incident> acknowledged) {
    private static final String RESUME = ActionKind.resume.name();
    private static final Set<String> RETURNS_THE_NODE = Set.of(RESUME, ActionKind.reboot.name());

    /** The first guard that refuses, if any. */
    Optional<Guard> refusal(Incident incident, String action, int tries, Tick tick) {
        return Arrays.stream(Guard.values())
                .filter(guard -> refuses(guard, incident, action, tries, tick))
                .findFirst();
    }

    private boolean refuses(Guard guard, Incident incident, String action, int tries, Tick tick) {
        String cluster = incident.getCluster();
        String node = nodeOf(incident);
        Predicate<Attempt> alike =
                other -> other.action().equals(action) && other.cluster().equals(cluster);
        return switch (guard) {
            case WITHDRAWN -> incident.getStatus() == Status.withdrawn;
            case HISTORICAL -> incident.getHistorical() || incident.getOldNews();
            case SUSPECTED -> incident.getConfidence() == Confidence.suspected;
            case NO_CONTROLLER_EVIDENCE -> !incident.getControllerEvidence();
            case PLANNED -> incident.getPlanned() != null;
            case ACKNOWLEDGED -> acknowledged.test(incident);
            case NO_PROOF -> RETURNS_THE_NODE.contains(action) && objects(incident, Set.of(ResumeCode.no_proof));
            case HELD_BY_ADMIN ->
                RETURNS_THE_NODE.contains(action) && objects(incident, Set.of(ResumeCode.held, ResumeCode.reboot));
            case ALREADY_DONE -> attempts.ranForPredecessor(action, incident.getId());
            case STALE -> stale(incident, tick);
            case LATCH -> storms.isLatched(cluster);
            case STORM -> storms.stops(incident, tick);
            case NOT_ALLOWED -> action.equals(RESUME) && !mayResume(incident);
            // The guards above have named every other reason for which an incident is not actionable.
            case UNCONFIRMED -> !incident.getActionable();
            case RETRY_LIMIT -> tries > limits.retryLimit();
            case NODE_CAP ->
                node != null && attempts.reached(limits.perNode(), tick, alike.and(other -> node.equals(other.node())));
            case CLUSTER_CAP -> attempts.reached(limits.perCluster(), tick, alike);
        };
    }

    static boolean mayResume(Incident incident) {
        return incident.getResume() != null && incident.getResume().getAllowed();
    }

    private static boolean objects(Incident incident, Set<ResumeCode> codes) {
        return objections(incident).map(Objection::getCode).anyMatch(codes::contains);
    }

    private static Stream<Objection> objections(Incident incident) {
        return Stream.ofNullable(incident.getResume()).flatMap(resume -> resume.getAgainst().stream());
    }

    /** For the audit. */
    static String because(Guard guard, Incident incident) {
        return guard == Guard.NOT_ALLOWED
                ? objections(incident)
                        .map(Objection::getText)
                        .collect(Collectors.joining(" ", guard.because() + ": ", ""))
                : guard.because();
    }

    /** Evidence from the future means a wrong clock or zone, and then its age is unknown. */
    private boolean stale(Incident incident, Tick tick) {
        Instant newest = incident.getLastEvidenceAt();
        return newest == null
                || !tick.reached(newest.minus(limits.stale()))
                || tick.reached(newest.plus(limits.stale()));
    }

    static @Nullable String nodeOf(Incident incident) {
        return incident.getNodes().size() == 1 ? incident.getNodes().get(0) : null;
    }
}
