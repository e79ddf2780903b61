package io.slurmcoroner.engine.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.facts.Fact;
import java.io.IOException;
import java.util.List;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.junit.jupiter.api.Test;

class StoredFormatTest {
    /** A row as one release has it. */
    interface Earlier {
        enum Colour {
            RED,
            GREEN
        }

        record Row(String name, Earlier.Colour colour, long dropped) {}
    }

    /** And as the next has it. */
    interface Later {
        enum Colour {
            BLUE,
            GREEN,
            RED
        }

        record Row(List<String> tags, Later.Colour colour, String name, long count, String note) {}
    }

    private static final StoredFormat<Earlier.Row> EARLIER = StoredFormat.of(Earlier.Row.class);
    private static final StoredFormat<Later.Row> LATER = StoredFormat.of(Later.Row.class);

    @Test
    void fieldsAndSymbolsMayBeAddedDroppedAndMovedWithNoMigration() {
        byte[] stored = EARLIER.encode(new Earlier.Row("cn01", Earlier.Colour.RED, 7), 0);

        assertThat(LATER.decode(stored, 10, EARLIER.schema()))
                .isEqualTo(new Later.Row(List.of(), Later.Colour.RED, "cn01", 0, null));
    }

    @Test
    void avrosOwnDecoderReadsAStoredValue() throws IOException {
        Fact verdict = new Story().verdict("a1", 0, 7, "0").facts().get(0).fact();
        StoredFormat<Fact> format = StoredFormat.of(Fact.class);

        GenericRecord read = new BinaryMessageDecoder<GenericRecord>(GenericData.get(), format.schema())
                .decode(format.encode(verdict, 0));

        assertThat(read.toString()).contains("STEP_UNKILLABLE", verdict.line().text());
    }

    @Test
    void whatALaterReleaseWroteIsRefusedWithTheWayOut() {
        byte[] stored = LATER.encode(new Later.Row(List.of(), Later.Colour.BLUE, "cn01", 0, null), 0);

        assertThatThrownBy(() -> EARLIER.decode(stored, 0))
                .isInstanceOf(StateFailure.class)
                .hasMessageContainingAll("a later release", "application-id");
    }
}
