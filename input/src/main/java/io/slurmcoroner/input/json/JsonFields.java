package io.slurmcoroner.input.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of a record that other programs may write. A refusal names the field, and quotes nothing of it.
 *
 * @param name what the record is, such as {@code poll}
 */
public record JsonFields(String name) {
    private static final int LAST_YEAR = 9999;

    /** Not loaded until there is a record. */
    private static final class StrictMapper {
        static final ObjectMapper JSON = new ObjectMapper()
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

        private StrictMapper() {}
    }

    public static ObjectNode begin(String format) {
        return StrictMapper.JSON.createObjectNode().put("format", format);
    }

    public static @Nullable String timeText(@Nullable Long time) {
        return time == null ? null : Instant.ofEpochMilli(time).toString();
    }

    public JsonNode parse(byte[] bytes, String format, int mostBytes) {
        if (bytes.length > mostBytes) {
            throw refusal("it is over " + (mostBytes >> 10) + " KiB");
        }
        JsonNode json;
        try {
            json = StrictMapper.JSON.readTree(bytes);
        } catch (IOException e) {
            throw refusal("it is not one whole JSON object with distinct fields", e);
        }
        if (!format.equals(json.path("format").textValue())) {
            throw refusal("its format is not " + format);
        }
        return json;
    }

    public <T> List<T> list(JsonNode json, String field, Function<JsonNode, T> item) {
        if (json.hasNonNull(field) && !json.path(field).isArray()) {
            throw refusal(field + " must be a list");
        }
        return json.path(field).valueStream().map(item).toList();
    }

    /** A mistyped {@code "drain":"yes"} must not read as false. */
    public boolean flag(JsonNode json, String field) {
        if (json.hasNonNull(field) && !json.path(field).isBoolean()) {
            throw refusal(field + " must be true or false");
        }
        return json.path(field).booleanValue();
    }

    public @Nullable Integer count(JsonNode json, String field) {
        if (!json.hasNonNull(field)) {
            return null;
        }
        if (!json.path(field).isInt() || json.path(field).intValue() < 0) {
            throw refusal(field + " must be a whole number, 0 or more");
        }
        return json.path(field).intValue();
    }

    public @Nullable String string(JsonNode json, String field, int most) {
        if (!json.hasNonNull(field)) {
            return null;
        }
        String text = json.path(field).textValue();
        if (text == null || text.length() > most) {
            throw refusal(field + " must be a text of at most " + most + " characters");
        }
        return text.isBlank() ? null : text;
    }

    public @Nullable Long time(JsonNode json, String field) {
        if (!json.hasNonNull(field)) {
            return null;
        }
        try {
            OffsetDateTime time = OffsetDateTime.parse(json.path(field).asText());
            if (time.getYear() >= 0 && time.getYear() <= LAST_YEAR) {
                return time.toInstant().toEpochMilli();
            }
        } catch (DateTimeParseException ignored) {
            // Refused below, like a time out of range.
        }
        throw refusal(field + " must be a time such as 2026-03-05T10:00:00Z");
    }

    public <T> T required(String field, @Nullable T value) {
        if (value == null) {
            throw refusal(field + " is missing");
        }
        return value;
    }

    public IllegalArgumentException refusal(String why) {
        return refusal(why, null);
    }

    private IllegalArgumentException refusal(String why, @Nullable Throwable cause) {
        return new IllegalArgumentException("not a " + name + ": " + why, cause);
    }
}
