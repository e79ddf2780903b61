package io.slurmcoroner.views.model;

import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;

/** Which incidents the views count, and as what. */
public final class FaultRules {
    private FaultRules() {}

    public static boolean isHang(Incident incident) {
        return switch (incident.getKind()) {
            case unkillable_step, stuck_completing -> true;
            case node_outage, storm, repeated_kills, other -> false;
        };
    }

    /** A hang of which more is known than that a line is missing. */
    public static boolean isKnownHang(Incident incident) {
        return isHang(incident) && incident.getConfidence() != Confidence.suspected;
    }

    /** Whether its job keeps the node in COMPLETING now. */
    public static boolean holdsItsNode(Incident incident) {
        return isKnownHang(incident)
                && incident.getKind() == IncidentKind.stuck_completing
                && incident.getStatus() == Status.open;
    }

    /** A storm, planned work and an administrator's own drain say nothing about the node. */
    public static boolean countsAgainstItsNode(Incident incident) {
        boolean failedByItself = incident.getKind() == IncidentKind.node_outage
                && incident.getOutage() != null
                && incident.getOutage().getReasonClass() != ReasonClass.other
                && incident.getPlanned() == null;
        return (failedByItself || isKnownHang(incident)) && incident.getStormId() == null;
    }
}
