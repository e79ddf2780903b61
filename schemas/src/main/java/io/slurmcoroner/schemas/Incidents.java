package io.slurmcoroner.schemas;

import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The conclusions that follow from an incident's other fields alone. They are here so that the engine and the
 * conversion of old records draw them alike; readers take them from the record.
 */
public final class Incidents {
    /** In {@code truncated}: the current reason is from a table that may have cut it short. */
    public static final String CUT_REASON = "current.reason";

    private Incidents() {}

    public static boolean isHang(Incident incident) {
        return incident.getKind() == IncidentKind.unkillable_step
                || incident.getKind() == IncidentKind.stuck_completing;
    }

    /** Whether it counts against its node, unless it is in a storm. */
    public static boolean isFault(Incident incident) {
        if (incident.getContinues() != null || incident.getKind() == IncidentKind.node_fault) {
            return incident.getContinues() == null && incident.getPlanned() == null;
        }
        if (isHang(incident)) {
            return incident.getConfidence() != Confidence.suspected;
        }
        return incident.getKind() == IncidentKind.node_outage
                && (incident.getOutage().getReasonClass() != ReasonClass.other || incident.getPart() != null)
                && incident.getPlanned() == null;
    }

    public static boolean isActionable(Incident incident) {
        return incident.getStatus() == Status.open
                && incident.getConfirmedBySlurm()
                && !incident.getHistorical()
                && !incident.getOldNews()
                && incident.getPlanned() == null
                && incident.getNotes().stream().noneMatch(note -> note.getKind() == NoteKind.ack);
    }

    public static @Nullable Instant overAt(Incident incident) {
        if (incident.getStatus() == Status.open) {
            return null;
        }
        // The node's return does not end a job's COMPLETING, which may have been over long before.
        Outage outage = incident.getKind() == IncidentKind.stuck_completing ? null : incident.getOutage();
        return Stream.of(
                        incident.getEndedAt(),
                        outage == null ? null : outage.getBackBy(),
                        closedAt(incident),
                        incident.getLastEvidenceAt())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    static @Nullable Instant closedAt(Incident incident) {
        return incident.getNotes().stream()
                .filter(note -> note.getKind() == NoteKind.close)
                .map(Note::getAt)
                .findFirst()
                .orElse(null);
    }
}
