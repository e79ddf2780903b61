package io.slurmcoroner.schemas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.junit.jupiter.api.Test;

class CodecTest {
    private static final Codec<Incident> CODEC = Codec.INCIDENTS;

    private final Incident incident = Incident.newBuilder()
            .setId("lab/cn01/4101")
            .setKind(IncidentKind.unkillable_step)
            .setStatus(Status.open)
            .setSeverity(Severity.warning)
            .setConfidence(Confidence.confirmed)
            .setCluster("lab")
            .setNodes(List.of("cn01"))
            .setStartedAt(Instant.parse("2026-03-05T10:15:02Z"))
            .setSummary("cn01 drained")
            .setJob(Job.newBuilder()
                    .setId(4101)
                    .setDisplayId("4100_3")
                    .setUid(1001L)
                    .build())
            .build();

    @Test
    void bothEncodingsComeBackAsTheyWere() {
        assertThat(CODEC.decode(CODEC.encode(incident))).isEqualTo(incident);
        assertThat(CODEC.decode(CODEC.encodeForRegistry(incident, 7))).isEqualTo(incident);
    }

    @Test
    void decodedRecordsWithTimesInTheirListsCanBeCompared() {
        incident.setTimeline(List.of(new TimelineEntry(incident.getStartedAt(), "slurmd", "cn01", "done with job")));

        assertThat(CODEC.decode(CODEC.encode(incident))).isEqualTo(CODEC.decode(CODEC.encode(incident)));
    }

    @Test
    void theRegistrysFormIsAZeroAndABigEndianIdBeforeTheSameBody() {
        byte[] plain = CODEC.encode(incident);
        assertThat(CODEC.encodeForRegistry(incident, 0x01020304))
                .startsWith(0, 1, 2, 3, 4)
                .endsWith(Arrays.copyOfRange(plain, 10, plain.length))
                .hasSize(plain.length - 5);
    }

    @Test
    void avrosOwnDecoderReadsIt() throws IOException {
        assertThat(generic().get("summary")).hasToString("cn01 drained");
    }

    @Test
    void aLaterReleaseMayAddANestedFieldAndASymbol() throws IOException {
        Schema later = laterSchema();
        byte[] plain = ofLaterRelease(later);
        byte[] forRegistry = ByteBuffer.allocate(plain.length - 5)
                .put((byte) 0)
                .putInt(42)
                .put(plain, 10, plain.length - 10)
                .array();
        Map<String, Schema> topic = Map.of(HexFormat.of().formatHex(plain, 0, 10), later, Codec.schemaKey(42), later);
        Codec<Incident> today = CODEC.resolving(topic::get);

        incident.setKind(IncidentKind.other);
        assertThat(today.decode(plain)).isEqualTo(incident);
        assertThat(today.decode(forRegistry)).isEqualTo(incident);
    }

    @Test
    void withoutItsSchemaALaterRecordIsRefusedWithTheWayOut() throws IOException {
        byte[] plain = ofLaterRelease(laterSchema());

        assertThatThrownBy(() -> CODEC.decode(plain)).hasMessageContainingAll("a later release", "schemas topic");
    }

    /** Both additions come first, where reading by position would go wrong. */
    private static Schema laterSchema() {
        String job = "\"fields\":[{\"name\":\"id\",\"type\":\"long\"";
        return new Schema.Parser()
                .parse(CODEC.schema()
                        .toString()
                        .replace(job, job.replace("[", "[{\"name\":\"qos\",\"type\":\"string\",\"default\":\"\"},"))
                        .replace("[\"unkillable_step\"", "[\"rack_fault\",\"unkillable_step\""));
    }

    private byte[] ofLaterRelease(Schema later) throws IOException {
        BinaryMessageDecoder<GenericRecord> decoder = new BinaryMessageDecoder<>(GenericData.get(), later);
        decoder.addSchema(CODEC.schema());
        GenericRecord record = decoder.decode(CODEC.encode(incident));
        ((GenericRecord) record.get("job")).put("qos", "high");
        record.put("kind", new GenericData.EnumSymbol(later.getField("kind").schema(), "rack_fault"));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new BinaryMessageEncoder<GenericRecord>(GenericData.get(), later).encode(record, bytes);
        return bytes.toByteArray();
    }

    @Test
    void anotherTypeOfRecordIsRefused() {
        assertThatThrownBy(() -> Codec.KILLS.decode(CODEC.encode(incident)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("not an Avro KillRecord");
        assertThatThrownBy(() -> CODEC.decode(CODEC.toJson(incident).getBytes(StandardCharsets.UTF_8)))
                .hasMessageContaining("not an Avro Incident");
    }

    @Test
    void aRecordCutOffAnywhereIsRefused() {
        byte[] whole = CODEC.encode(incident);
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> CODEC.decode(cut)).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void jsonHasNoWrappersAndAlwaysMilliseconds() {
        assertThat(CODEC.toJson(incident))
                .contains("\"job\":{\"id\":4101,\"display_id\":\"4100_3\",\"uid\":1001,\"partition\":null")
                .contains("\"started_at\":\"2026-03-05T10:15:02.000Z\",\"ended_at\":null");
    }

    @Test
    void jsonIsOneLineThatNoTerminalObeys() {
        incident.setSummary("a\nb" + (char) 0x1b + (char) 0x9b + (char) 0x202e);
        assertThat(CODEC.toJson(incident)).contains("\"a\\nb\\u001B\\u009B\\u202E\"");
    }

    private GenericRecord generic() throws IOException {
        return new BinaryMessageDecoder<GenericRecord>(GenericData.get(), CODEC.schema())
                .decode(CODEC.encode(incident));
    }
}
