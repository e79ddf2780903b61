package io.slurmcoroner.respond.decide;

import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Members;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The incidents that a responder cares for. An empty set lets everything through. */
public record IncidentFilter(Set<IncidentKind> kinds, Severity least, Set<ReasonClass> classes, Set<String> clusters) {
    public boolean passes(Incident incident) {
        return watches(incident.getCluster())
                && (kinds.isEmpty() || kinds.contains(incident.getKind()))
                && incident.getSeverity().compareTo(least) >= 0
                && (classes.isEmpty() || classesOf(incident).anyMatch(classes::contains));
    }

    /** Slurm ignores the case of a cluster's name. */
    public boolean watches(String cluster) {
        return clusters.isEmpty() || clusters.stream().anyMatch(cluster::equalsIgnoreCase);
    }

    /** A warning if a named cluster is none of those that have incidents, since a misspelt one would never page. */
    public Optional<String> doubt(Set<String> seen) {
        List<String> unseen = clusters.stream()
                .filter(named -> seen.stream().noneMatch(named::equalsIgnoreCase))
                .sorted()
                .toList();
        return unseen.isEmpty() || seen.isEmpty()
                ? Optional.empty()
                : Optional.of("respond.cluster or --cluster names " + String.join(", ", unseen)
                        + ", but the incidents so far are of " + String.join(", ", new TreeSet<>(seen))
                        + "; check the spelling");
    }

    /**
     * An outage has the class that opened it, and that of its reason now. A hang, and a storm of hangs, is a failed
     * kill whether or not it has drained a node.
     */
    static Stream<ReasonClass> classesOf(Incident incident) {
        return switch (incident.getKind()) {
            case unkillable_step, stuck_completing -> Stream.of(ReasonClass.kill_failed);
            case node_outage ->
                Stream.concat(
                        Stream.ofNullable(incident.getOutage()).map(Outage::getReasonClass),
                        faultClassNow(incident).stream());
            case storm ->
                isNodeFault(incident)
                        ? Stream.empty()
                        : Stream.of(Optional.ofNullable(incident.getMembers())
                                .map(Members::getReasonClass)
                                .orElse(ReasonClass.kill_failed));
            case node_fault, repeated_kills, other -> Stream.empty();
        };
    }

    /** A node that is broken and still in service, or a storm of such, whose family stands in its id. */
    public static boolean isNodeFault(Incident incident) {
        return incident.getKind() == IncidentKind.node_fault
                || (incident.getKind() == IncidentKind.storm && incident.getId().contains(":storm:node_faults:"));
    }

    /** The class of the node's reason now, if that is a fault's. */
    static Optional<ReasonClass> faultClassNow(Incident incident) {
        Current current = incident.getCurrent();
        return Arrays.stream(ReasonClass.values())
                .filter(each -> each != ReasonClass.other && current != null && each == current.getReasonClass())
                .findFirst();
    }
}
