package io.slurmcoroner.respond.state;

import java.time.Instant;
import java.util.List;

/**
 * What a cluster's routine faults need to be remembered by.
 *
 * @param faults when its last faults of single nodes were worth a page, oldest first
 * @param wentOut the nodes with a routine fault since the last digest
 * @param cameBack those whose routine fault has cleared since then
 * @param since when the period of the next digest began
 */
public record FleetState(
        String cluster, List<Instant> faults, List<NodeFault> wentOut, List<NodeFault> cameBack, Instant since)
        implements StateEntry {
    /** A node, and what it was out for. */
    public record NodeFault(String node, String cause) {}

    @Override
    public String key() {
        return "fleet/" + cluster;
    }
}
