package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.Latch;
import io.slurmcoroner.respond.state.LatchLift;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.respond.state.StateEntry;
import io.slurmcoroner.schemas.Incident;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A storm that pages stops every command in its cluster. The storm's end does not undo that: only a person does. */
public final class Latches {
    private static final int MAX_STORMS = 200;

    private final Map<String, Latch> latches = new TreeMap<>();
    private final Map<String, LatchLift> lifts = new HashMap<>();

    public Latches(Collection<StateEntry> stored) {
        for (StateEntry entry : stored) {
            if (entry instanceof Latch latch) {
                latches.put(latch.cluster(), latch);
            } else if (entry instanceof LatchLift lift) {
                lift(lift);
            }
        }
    }

    void shut(Incident storm, Instant now, StateChanges changes) {
        Latch before = latches.get(storm.getCluster());
        List<String> storms = new ArrayList<>(before == null ? List.of() : before.storms());
        storms.add(storm.getId());
        storms.subList(0, Math.max(0, storms.size() - MAX_STORMS)).clear();
        Latch latch = new Latch(storm.getCluster(), List.copyOf(storms), now);
        latches.put(latch.cluster(), latch);
        changes.put(latch);
        changes.audit(AuditRecord.of(now, "latched", latch, SnapshotWait.summary(storm)));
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
