package io.slurmcoroner.respond.decide;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.respond.state.Guard;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.HeldBy;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Everything that stands between an incident and a command, in the order in which it is asked. */
record Guards(CommandLimits limits, Latches latches, Attempts attempts, Predicate<Incident> acknowledged) {
    private static final Set<String> RETURNS_THE_NODE = Set.of(ActionKind.resume.name(), ActionKind.reboot.name());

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
            case HISTORICAL -> incident.getHistorical();
            case SUSPECTED -> incident.getConfidence() == Confidence.suspected;
            case NO_CONTROLLER_EVIDENCE -> !incident.getControllerEvidence();
            case PLANNED -> incident.getPlanned() != null;
            case ACKNOWLEDGED -> acknowledged.test(incident);
            case NO_PROOF -> RETURNS_THE_NODE.contains(action) && incident.getHeldBy() == HeldBy.unknown;
            case HELD_BY_ADMIN -> RETURNS_THE_NODE.contains(action) && isHeld(incident);
            case ALREADY_DONE -> attempts.ranForPredecessor(action, incident.getId());
            case STALE -> stale(incident, limits, tick);
            case LATCH -> latches.shut(cluster).isPresent();
            // A storm that the latch knows has been lifted by a person; any other has not.
            case STORM -> stormOf(incident) != null && !latches.knows(cluster, requireNonNull(stormOf(incident)));
            case RETRY_LIMIT -> tries > limits.retryLimit();
            case NODE_CAP ->
                node != null && attempts.reached(limits.perNode(), tick, alike.and(other -> node.equals(other.node())));
            case CLUSTER_CAP -> attempts.reached(limits.perCluster(), tick, alike);
        };
    }

    private static boolean isHeld(Incident incident) {
        return incident.getHeldBy() != null
                || (incident.getOutage() != null && incident.getOutage().getHeldByAdmin());
    }

    /** Evidence from the future means a wrong clock or zone, and then its age is unknown. */
    static boolean stale(Incident incident, CommandLimits limits, Tick tick) {
        Instant newest = incident.getLastEvidenceAt();
        return newest == null
                || !tick.reached(newest.minus(limits.stale()))
                || tick.reached(newest.plus(limits.stale()));
    }

    static @Nullable String nodeOf(Incident incident) {
        return incident.getNodes().size() == 1 ? incident.getNodes().get(0) : null;
    }

    private static @Nullable String stormOf(Incident incident) {
        return incident.getKind() == IncidentKind.storm ? incident.getId() : incident.getStormId();
    }
}
