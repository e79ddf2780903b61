package io.slurmcoroner.input.notes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.json.JsonFields;
import io.slurmcoroner.input.notes.OperatorNote.Verb;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Collectors;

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
    private static final JsonFields FIELDS = new JsonFields("note");
    private static final String FORMAT = "note/1";

    private NoteJson() {}

    /** Throws as {@link #decode} would, so that nothing unreadable is written. */
    public static byte[] encode(OperatorNote note) {
        ObjectNode json = JsonFields.begin(FORMAT)
                .put("cluster", note.cluster())
                .put("at", JsonFields.timeText(note.at()))
                .put("by", note.by())
                .put("verb", note.verb().word())
                .put("text", note.text())
                .put("incident", note.incident())
                .put("incident_start", JsonFields.timeText(note.incidentStart()))
                .put("nodes", note.nodes())
                .put("until", JsonFields.timeText(note.until()));
        json.properties().removeIf(field -> field.getValue().isNull());
        byte[] bytes = json.toString().getBytes(StandardCharsets.UTF_8);
        var unused = decode(bytes);
        return bytes;
    }

    /**
     * Fields that it does not know are passed over, so that the format can grow.
     *
     * @throws IllegalArgumentException with the cause, which quotes nothing of the record but a bad host list
     */
    public static OperatorNote decode(byte[] bytes) {
        JsonNode json = FIELDS.parse(bytes, FORMAT, MAX_BYTES);
        OperatorNote note = new OperatorNote(
                FIELDS.required("cluster", FIELDS.string(json, "cluster", MAX_NAME)),
                FIELDS.required("at", FIELDS.time(json, "at")),
                FIELDS.required("by", FIELDS.string(json, "by", MAX_NAME)),
                verb(json),
                FIELDS.string(json, "text", MAX_TEXT),
                FIELDS.string(json, "incident", MAX_ID),
                FIELDS.time(json, "incident_start"),
                FIELDS.string(json, "nodes", MAX_BYTES),
                FIELDS.time(json, "until"));
        String nodes = note.nodes();
        if (note.verb().isAboutNodes()) {
            var unused = HostList.expand(FIELDS.required("nodes", nodes));
        } else {
            FIELDS.required("incident", note.incident());
            if (nodes != null && !HostList.isName(nodes)) {
                throw FIELDS.refusal("nodes must be the incident's one node, or left out");
            }
        }
        if (note.verb() == Verb.NOTE) {
            FIELDS.required("text", note.text());
        }
        if (note.verb() == Verb.SILENCE && FIELDS.required("until", note.until()) <= note.at()) {
            throw FIELDS.refusal("until must be later than at");
        }
        return note;
    }

    private static Verb verb(JsonNode json) {
        return Arrays.stream(Verb.values())
                .filter(verb -> verb.word().equals(json.path("verb").textValue()))
                .findFirst()
                .orElseThrow(() -> FIELDS.refusal("verb must be one of "
                        + Arrays.stream(Verb.values()).map(Verb::word).collect(Collectors.joining(", "))));
    }
}
