package io.slurmcoroner.respond.decide;

import io.slurmcoroner.input.notes.OperatorNote.Verb;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.NoteKind;
import java.time.Instant;
import java.util.Optional;

/** What people have said about an incident. */
public final class IncidentNotes {
    private IncidentNotes() {}

    public static Optional<Note> ack(Incident incident) {
        return last(Verb.ACK, incident);
    }

    public static Optional<Note> close(Incident incident) {
        return last(Verb.CLOSE, incident);
    }

    /** A reason of their own shows that a person has seen a page which fired before it. */
    static Optional<Note> reasonAfter(Instant fired, Incident incident) {
        Optional<Current> current = Optional.ofNullable(incident.getCurrent());
        return Optional.ofNullable(incident.getAdminReasonAt())
                .filter(fired::isBefore)
                .map(at -> new Note(
                        at,
                        current.map(Current::getReasonBy).orElse("an administrator"),
                        NoteKind.ack,
                        "gave the node a reason of their own"));
    }

    /** Such as {@code by ana: on it}. */
    static String byWhom(Note note) {
        return "by " + note.getBy() + (note.getText() == null ? "" : ": " + note.getText());
    }

    private static Optional<Note> last(Verb verb, Incident incident) {
        return incident.getNotes().stream()
                .filter(note -> note.getKind().name().equals(verb.word()))
                .reduce((first, second) -> second);
    }
}
