package io.slurmcoroner.respond.state;

import io.slurmcoroner.input.notes.OperatorNote;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * One thing done or refused.
 *
 * @param detail for people; it may quote log text or a command's output
 */
public record AuditRecord(
        String format,
        Instant at,
        String event,
        String cluster,
        @Nullable String node,
        @Nullable String incident,
        @Nullable String action,
        @Nullable Guard guard,
        String detail) {
    private static final String FORMAT = "audit/1";

    public static AuditRecord of(Attempt attempt, String detail) {
        return new AuditRecord(
                FORMAT,
                attempt.at(),
                EnumNames.of(attempt.outcome()),
                attempt.cluster(),
                attempt.node(),
                attempt.incident(),
                attempt.action(),
                attempt.guard(),
                detail);
    }

    public static AuditRecord of(Instant at, String event, PageState page, @Nullable String incident, String detail) {
        String node = page.subject().kind() == PageState.SubjectKind.NODE
                ? page.subject().name()
                : null;
        return new AuditRecord(FORMAT, at, event, page.subject().cluster(), node, incident, null, null, detail);
    }

    /** An operator's word, which has a topic of its own and is shown among the responder's records. */
    public static AuditRecord of(OperatorNote note) {
        Long until = note.until();
        String detail = "by " + note.by()
                + (until == null ? "" : " until " + Instant.ofEpochMilli(until).truncatedTo(ChronoUnit.SECONDS))
                + (note.text() == null ? "" : ": " + note.text());
        return new AuditRecord(
                FORMAT,
                Instant.ofEpochMilli(note.at()),
                note.verb().word(),
                note.cluster(),
                note.nodes(),
                note.incident(),
                null,
                null,
                detail);
    }

    public static AuditRecord of(Instant at, String event, Latch latch, String detail) {
        return new AuditRecord(FORMAT, at, event, latch.cluster(), null, latch.lastStorm(), null, null, detail);
    }
}
