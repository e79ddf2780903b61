package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.Backfilled;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps an outage that came as history from paging when Slurm merely confirms it, as a cluster's first poll does.
 * Compaction may leave only the confirmation, so this is remembered with the state.
 */
final class Backfills {
    /** Slurm's time for a reason can differ from the log's by a second. */
    private static final Duration SAME_MOMENT = Duration.ofSeconds(2);

    private final Map<String, Backfilled> stored = new HashMap<>();
    private final Map<String, Backfilled> current = new HashMap<>();

    Backfills(List<Backfilled> entries) {
        entries.forEach(entry -> stored.put(entry.incident(), entry));
        current.putAll(stored);
    }

    /** Returns the revision, marked historical if nothing has failed since it came as history. */
    Incident accept(Incident incident) {
        String id = incident.getId();
        Backfilled before = current.remove(id);
        // The service itself says when old news becomes a fault.
        if (incident.getStatus() != Status.open || incident.getOutage() == null || incident.getOldNews()) {
            return incident;
        }
        if (incident.getHistorical()) {
            Optional.ofNullable(incident.getLastEvidenceAt())
                    .ifPresent(newest -> current.put(id, new Backfilled(id, newest)));
            return incident;
        }
        if (before != null
                && incident.getCurrent() != null
                && IncidentTimes.lastFailure(incident)
                        .filter(before.until().plus(SAME_MOMENT)::isBefore)
                        .isEmpty()) {
            current.put(id, before);
            return Incident.newBuilder(incident).setHistorical(true).build();
        }
        return incident;
    }

    /** Only the difference is stored, since every start reads all past revisions again. */
    void store(StateChanges changes) {
        if (!stored.equals(current)) {
            stored.values().stream()
                    .filter(entry -> !current.containsKey(entry.incident()))
                    .forEach(changes::forget);
            current.values().stream()
                    .filter(entry -> !entry.equals(stored.get(entry.incident())))
                    .forEach(changes::put);
            stored.clear();
            stored.putAll(current);
        }
    }
}
