package io.slurmcoroner.engine.publish;

import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Writes what operators said into an incident. */
public final class NoteRecords {
    private static final int MAX_NOTES = 20;

    private NoteRecords() {}

    /** Of many notes the latest stay, and the first ack, which stops the reminders. */
    static void add(Incident incident, List<OperatorNote> notes) {
        List<OperatorNote> shown = new ArrayList<>(notes.subList(Math.max(0, notes.size() - MAX_NOTES), notes.size()));
        if (shown.size() < notes.size()) {
            incident.getTruncated().add("notes");
            notes.stream()
                    .filter(note -> note.verb() == OperatorNote.Verb.ACK)
                    .findFirst()
                    .filter(ack -> !shown.contains(ack))
                    .ifPresent(ack -> shown.set(0, ack));
        }
        incident.setNotes(shown.stream()
                .map(note -> new Note(
                        Instant.ofEpochMilli(note.at()),
                        note.by(),
                        NoteKind.valueOf(note.verb().word()),
                        note.text()))
                .toList());
    }

    /** The same for a storm or repeated kills, which a close resolves unless they have grown since. */
    static Incident addToPattern(Incident incident, List<OperatorNote> notes, long lastGrewAt) {
        add(incident, notes);
        notes.stream()
                .filter(note -> note.verb() == OperatorNote.Verb.CLOSE && note.at() >= lastGrewAt)
                .findFirst()
                .filter(close -> incident.getStatus() == Status.open)
                .ifPresent(close -> {
                    incident.setStatus(Status.resolved);
                    incident.setEndedAt(Instant.ofEpochMilli(close.at()));
                    incident.setSummary(incident.getSummary() + Phrases.closedBy(close.by()));
                });
        return incident;
    }
}
