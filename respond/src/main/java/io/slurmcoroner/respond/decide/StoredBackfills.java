package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.Backfilled;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Release 0.2.0 published a backfilled outage as live once Slurm confirmed it, and its responder stored which those were.
 * They stay quiet until they end or fail anew. No entry is ever added.
 */
final class StoredBackfills {
    /** Slurm's time for a reason can differ from the log's by a second. */
    private static final int SAME_MOMENT_SECONDS = 2;

    private final Map<String, Backfilled> entries = new HashMap<>();
    private final Set<Backfilled> ended = new HashSet<>();

    StoredBackfills(List<Backfilled> stored) {
        stored.forEach(entry -> entries.put(entry.incident(), entry));
    }

    Incident accept(Incident incident) {
        Backfilled entry = entries.get(incident.getId());
        if (entry == null) {
            return incident;
        }
        Instant until = entry.until().plusSeconds(SAME_MOMENT_SECONDS);
        boolean failedAnew = Stream.concat(
                        IncidentTimes.verdictsAndDrain(incident),
                        IncidentFilter.faultClassNow(incident)
                                .map(unused -> incident.getCurrent().getSince())
                                .stream())
                .anyMatch(until::isBefore);
        if (incident.getStatus() != Status.open || failedAnew) {
            ended.add(entry);
            return incident;
        }
        // Every start reads all past revisions again, and only the last one counts.
        ended.remove(entry);
        return Incident.newBuilder(incident)
                .setHistorical(true)
                .setActionable(false)
                .build();
    }

    void forgetEnded(StateChanges changes) {
        for (Backfilled entry : ended) {
            entries.remove(entry.incident());
            changes.forget(entry);
        }
        ended.clear();
    }
}
