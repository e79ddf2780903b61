package io.slurmcoroner.views.model;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.schemas.Incident;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A node. Clusters may share a node's name. */
public record NodeId(String cluster, String name) implements Comparable<NodeId> {
    private static final Comparator<NodeId> ORDER =
            Comparator.comparing(NodeId::cluster).thenComparing(NodeId::name, HostList.NATURAL_ORDER);

    /** The one node of a hang or an outage; null for a storm, a series of kills, and where no line names it. */
    public static @Nullable NodeId of(Incident incident) {
        boolean ofOneNode = switch (incident.getKind()) {
            case unkillable_step, stuck_completing, node_outage, node_fault ->
                !incident.getNodes().isEmpty();
            case storm, repeated_kills, other -> false;
        };
        return ofOneNode ? new NodeId(incident.getCluster(), incident.getNodes().get(0)) : null;
    }

    @Override
    public int compareTo(NodeId other) {
        return ORDER.compare(this, other);
    }
}
