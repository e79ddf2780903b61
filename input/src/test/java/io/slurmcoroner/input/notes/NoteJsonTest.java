package io.slurmcoroner.input.notes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.slurmcoroner.input.notes.OperatorNote.Verb;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NoteJsonTest {
    private static final long TEN = Instant.parse("2026-03-05T10:00:00Z").toEpochMilli();
    private static final String SILENCE = """
            {"format":"note/1","cluster":"hpc","at":"2026-03-05T10:00:00Z","by":"ana","verb":"silence",\
            "text":"new switch","nodes":"cn[01-40]","until":"2026-03-05T14:00:00Z"}""";

    private final OperatorNote silence =
            new OperatorNote("hpc", TEN, "ana", Verb.SILENCE, "new switch", null, null, "cn[01-40]", TEN + 14_400_000);

    @Test
    void aPersonCanReadIt() {
        assertThat(new String(NoteJson.encode(silence), UTF_8)).isEqualTo(SILENCE);
    }

    @Test
    void anAckComesBackAsItWasWhateverItsText() {
        var ack = new OperatorNote("hpc", TEN + 7, "Zoë", Verb.ACK, "\"a\"\n\\ <b>", "hpc/x", TEN - 1, "cn01", null);
        assertThat(NoteJson.decode(NoteJson.encode(ack))).isEqualTo(ack);
    }

    @Test
    void anotherClientMayAddFieldsAndUseItsOwnZone() {
        String theirs = SILENCE.replace("10:00:00Z\"", "11:00:00+01:00\", \"ticket\": 7, \"incident\": null");
        assertThat(NoteJson.decode((theirs + "\r\n").getBytes(UTF_8))).isEqualTo(silence);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            note/1                 | note/2          | its format is not note/1
            "silence"              | "mute"          | verb must be one of ack, note, close, silence, end_silence
            "silence"              | "ack"           | incident is missing
            "silence"              | "ack","incident":"x" | the incident's one node
            "ana"                  | " "             | by is missing
            "hpc"                  | 7               | cluster must be a text
            "2026-03-05T10:00:00Z" | 1772704800      | at must be a time
            2026-03-05T14          | +999999999-03-05T14 | until must be a time
            T14                    | T09             | until must be later than at
            cn[01-40]              | cn[01-          | is malformed
            cn[01-40]              | cn[1-999999]    | holds over 100000 names
            "by"                   | "by":"x","by"   | distinct fields
            """)
    void aFaultIsRefusedWithItsCause(String good, String bad, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NoteJson.decode(SILENCE.replace(good, bad).getBytes(UTF_8)))
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "[]", "{", "ack cn01", SILENCE + SILENCE})
    void whatIsNoNoteIsRefused(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NoteJson.decode(text.getBytes(UTF_8)))
                .withMessageStartingWith("not a note");
    }

    @Test
    void whatIsTooLongIsNeitherWrittenNorRead() {
        var note = new OperatorNote("hpc", TEN, "ana", Verb.NOTE, "x".repeat(2001), "hpc/x", null, null, null);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NoteJson.encode(note))
                .withMessageContaining("at most 2000 characters");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NoteJson.decode((SILENCE + " ".repeat(NoteJson.MAX_BYTES)).getBytes(UTF_8)))
                .withMessageContaining("over 512 KiB");
    }
}
