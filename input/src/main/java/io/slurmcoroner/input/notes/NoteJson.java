package io.slurmcoroner.input.notes;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.json.RecordJson;
import io.slurmcoroner.input.notes.OperatorNote.Verb;
import java.util.Map;

/**
 * A note as it stands on the topic, where any Kafka client can read or write it:
 *
 * <pre>{@code
 * {"format":"note/1","cluster":"hpc","at":"2026-03-05T10:00:00Z","by":"ana","verb":"silence",
 *  "text":"new switch","nodes":"cn[01-40]","until":"2026-03-05T14:00:00Z"}
 * }</pre>
 */
public final class NoteJson {
    /** Room for 10,000 nodes whose names do not fold. */
    public static final int MAX_BYTES = 512 << 10;

    public static final int MAX_TEXT = 2000;

    private static final int MAX_NAME = 128;
    private static final int MAX_ID = 1000;
    private static final RecordJson<OperatorNote> JSON = new RecordJson<>("note/1", OperatorNote.class, Map.of());

    private NoteJson() {}

    /** Throws as {@link #decode} would, so that nothing unreadable is written. */
    public static byte[] encode(OperatorNote note) {
        byte[] bytes = JSON.write(note);
        var unused = decode(bytes);
        return bytes;
    }

    /**
     * Fields that it does not know are passed over, so that the format can grow.
     *
     * @throws IllegalArgumentException with the cause, which quotes nothing of the record but a bad host list
     */
    public static OperatorNote decode(byte[] bytes) {
        OperatorNote note = JSON.read(bytes, MAX_BYTES);
        JSON.require("cluster", note.cluster());
        JSON.require("by", note.by());
        JSON.require("verb", note.verb());
        JSON.limit("cluster", note.cluster(), MAX_NAME);
        JSON.limit("by", note.by(), MAX_NAME);
        JSON.limit("text", note.text(), MAX_TEXT);
        JSON.limit("incident", note.incident(), MAX_ID);
        String nodes = note.nodes();
        if (note.verb().isAboutNodes()) {
            JSON.require("nodes", nodes);
            var unused = HostList.expand(requireNonNull(nodes));
        } else {
            JSON.require("incident", note.incident());
            JSON.check(nodes == null || HostList.isName(nodes), "nodes must be the incident's one node, or left out");
        }
        if (note.verb() == Verb.NOTE) {
            JSON.require("text", note.text());
        } else if (note.verb() == Verb.SILENCE) {
            JSON.require("until", note.until());
            JSON.check(requireNonNull(note.until()) > note.at(), "until must be later than at");
        }
        return note;
    }
}
