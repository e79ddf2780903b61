package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** A storm stops its cluster's commands at once, but latches only when it is due to page: its lines may be forged. */
final class StormWatch {
    private final Latches latches;
    private final Duration hold;
    private final SnapshotWait confirmation;
    private final LateFaults late;

    /** The open storms that have not latched. */
    private final Map<String, Incident> storms = new LinkedHashMap<>();

    private final Map<String, Instant> dueAt = new HashMap<>();

    StormWatch(Latches latches, Duration hold, SnapshotWait confirmation, LateFaults late) {
        this.latches = latches;
        this.hold = hold;
        this.confirmation = confirmation;
        this.late = late;
    }

    /** A storm of severity info is planned work or an administrator's own drain, and stops nothing. */
    void accept(Incident storm) {
        if (storm.getStatus() != Status.open || storm.getSeverity() == Severity.info || storm.getPlanned() != null) {
            storms.remove(storm.getId());
        } else if (!storm.getHistorical() || storms.containsKey(storm.getId())) {
            storms.put(storm.getId(), storm);
        }
    }

    void decide(Tick tick, StateChanges changes) {
        for (Incident storm : storms.values()) {
            Instant due =
                    dueAt.computeIfAbsent(storm.getId(), unused -> tick.now().plus(hold));
            if (!latches.knows(storm.getCluster(), storm.getId())
                    && storm.getSoleWitness() == null
                    && tick.reached(due)
                    && !late.holdsBack(storm, tick)
                    && confirmation.allows(storm, due, tick)) {
                latches.shut(storm, tick.now(), changes);
            }
        }
        storms.values().removeIf(storm -> latches.knows(storm.getCluster(), storm.getId()));
        dueAt.keySet().retainAll(storms.keySet());
    }

    boolean isLatched(String cluster) {
        return latches.shut(cluster).isPresent();
    }

    /**
     * Whether a storm that no person has lifted stands against a command. One that Slurm does not bear out goes on to stop
     * only those of its members, since there is no latch to lift.
     */
    boolean stops(Incident incident, Tick tick) {
        String cluster = incident.getCluster();
        String own = incident.getKind() == IncidentKind.storm ? incident.getId() : incident.getStormId();
        return (own != null && !latches.knows(cluster, own))
                || storms.values().stream()
                        .filter(storm -> storm.getCluster().equals(cluster))
                        .anyMatch(storm -> late.holdsBack(storm, tick)
                                || !tick.reached(dueAt.getOrDefault(storm.getId(), tick.now())
                                        .plus(SnapshotWait.PATIENCE)));
    }
}
