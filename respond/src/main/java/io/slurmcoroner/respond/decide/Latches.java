package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.Latch;
import io.slurmcoroner.respond.state.LatchLift;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.respond.state.StateEntry;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A storm stops every command in its cluster. The storm's end does not undo that: only a person does. */
public final class Latches {
    private static final int MAX_STORMS = 200;

    private final Map<String, Latch> latches = new TreeMap<>();
    private final Map<String, LatchLift> lifts = new HashMap<>();
    private final Map<String, Incident> liveStorms = new LinkedHashMap<>();

    public Latches(Collection<StateEntry> stored) {
        for (StateEntry entry : stored) {
            if (entry instanceof Latch latch) {
                latches.put(latch.cluster(), latch);
            } else if (entry instanceof LatchLift lift) {
                lift(lift);
            }
        }
    }

    /** A storm of severity info is planned work or an administrator's own drain, and latches nothing. */
    void accept(Incident storm) {
        if (storm.getStatus() == Status.withdrawn
                || storm.getSeverity() == Severity.info
                || storm.getPlanned() != null) {
            liveStorms.remove(storm.getId());
        } else if (!storm.getHistorical() || liveStorms.containsKey(storm.getId())) {
            liveStorms.put(storm.getId(), storm);
        }
    }

    void decide(Tick tick, CommandLimits limits, StateChanges changes) {
        Instant now = tick.now();
        for (Incident storm : liveStorms.values()) {
            // One that came and went while no responder ran counts too.
            boolean matters = storm.getStatus() == Status.open || !Guards.stale(storm, limits, tick);
            if (matters && !knows(storm.getCluster(), storm.getId())) {
                Latch before = latches.get(storm.getCluster());
                List<String> storms = new ArrayList<>(before == null ? List.of() : before.storms());
                storms.add(storm.getId());
                storms.subList(0, Math.max(0, storms.size() - MAX_STORMS)).clear();
                Latch latch = new Latch(storm.getCluster(), List.copyOf(storms), now);
                latches.put(latch.cluster(), latch);
                changes.put(latch);
                changes.audit(AuditRecord.of(now, "latched", latch, storm.getSummary()));
            }
        }
        liveStorms.clear();
    }

    void lift(LatchLift lift) {
        lifts.put(lift.cluster(), lift);
    }

    boolean knows(String cluster, String storm) {
        Latch latch = latches.get(cluster);
        return latch != null && latch.storms().contains(storm);
    }

    public Optional<Latch> shut(String cluster) {
        return Optional.ofNullable(latches.get(cluster))
                .filter(latch -> !new LatchLift(cluster, latch.lastStorm()).equals(lifts.get(cluster)));
    }

    public List<Latch> shut() {
        return latches.keySet().stream()
                .flatMap(cluster -> shut(cluster).stream())
                .toList();
    }
}
