package io.slurmcoroner.views.model;

import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.Status;

/** The hangs of which more is known than that a line is missing. */
public final class KnownHangs {
    private KnownHangs() {}

    public static boolean includes(Incident incident) {
        return Incidents.isHang(incident) && incident.getConfidence() != Confidence.suspected;
    }

    /** Whether its job keeps the node in COMPLETING now. */
    public static boolean isCompleting(Incident incident) {
        return includes(incident)
                && incident.getKind() == IncidentKind.stuck_completing
                && incident.getStatus() == Status.open;
    }
}
