package io.slurmcoroner.input.envelope;

import com.fasterxml.jackson.core.JsonGenerator;
import io.slurmcoroner.input.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Writes the product's own envelope, from which {@link EnvelopeDecoder} reads the same line back. */
public final class EnvelopeWriter {
    private EnvelopeWriter() {}

    public static byte[] write(RawLine line) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(line.message().length() + 200);
        try (JsonGenerator json = Json.FACTORY.createGenerator(bytes)) {
            json.writeStartObject();
            json.writeStringField("message", line.message());
            optional(json, "host", line.host());
            optional(json, "cluster", line.cluster());
            optional(json, "file", line.file());
            optional(json, "ident", line.tag());
            if (line.pid() > 0) {
                json.writeNumberField("pid", line.pid());
            }
            if (line.offset() >= 0) {
                json.writeNumberField("offset", line.offset());
            }
            optional(json, "time", line.time());
            optional(json, "near_time", line.nearTime());
            optional(json, "timezone", line.timezone());
            json.writeBooleanField("backfill", line.backfill());
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void optional(JsonGenerator json, String key, @Nullable Object value) throws IOException {
        if (value != null) {
            json.writeStringField(key, value.toString());
        }
    }
}
