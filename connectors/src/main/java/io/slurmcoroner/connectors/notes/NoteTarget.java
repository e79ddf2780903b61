package io.slurmcoroner.connectors.notes;

import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.notes.OperatorNote.Verb;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * As much of an incident as a note needs.
 *
 * @param node null for a storm or repeated kills
 * @param noted the times of the notes that it has
 */
public record NoteTarget(
        String id,
        String cluster,
        @Nullable String node,
        @Nullable Instant startedAt,
        Status status,
        @Nullable String supersededBy,
        String summary,
        List<Instant> noted) {

    static NoteTarget of(Incident incident) {
        boolean ofOneNode = switch (incident.getKind()) {
            case unkillable_step, stuck_completing, node_outage, node_fault ->
                incident.getNodes().size() == 1;
            case storm, repeated_kills, other -> false;
        };
        return new NoteTarget(
                incident.getId(),
                incident.getCluster(),
                ofOneNode ? incident.getNodes().get(0) : null,
                incident.getStartedAt(),
                incident.getStatus(),
                incident.getSupersededBy(),
                incident.getSummary(),
                incident.getNotes().stream().map(Note::getAt).toList());
    }

    public OperatorNote note(Verb verb, Instant at, String by, @Nullable String text) {
        return new OperatorNote(
                cluster,
                at.toEpochMilli(),
                by,
                verb,
                text,
                id,
                startedAt == null ? null : startedAt.toEpochMilli(),
                node,
                null);
    }
}
