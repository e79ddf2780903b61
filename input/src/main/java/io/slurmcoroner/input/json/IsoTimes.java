package io.slurmcoroner.input.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Epoch milliseconds in a record are ISO 8601 with a zone in its JSON. */
final class IsoTimes extends JsonDeserializer<Long> {
    private static final int LAST_YEAR = 9999;

    private final boolean required;

    private IsoTimes(boolean required) {
        this.required = required;
    }

    static SimpleModule module() {
        JsonSerializer<Long> writer = new JsonSerializer<>() {
            @Override
            public void serialize(Long time, JsonGenerator json, SerializerProvider provider) throws IOException {
                json.writeString(Instant.ofEpochMilli(time).toString());
            }
        };
        return new SimpleModule()
                .addSerializer(long.class, writer)
                .addSerializer(Long.class, writer)
                .addDeserializer(long.class, new IsoTimes(true))
                .addDeserializer(Long.class, new IsoTimes(false));
    }

    @Override
    public Long deserialize(JsonParser json, DeserializationContext context) throws IOException {
        try {
            OffsetDateTime time = OffsetDateTime.parse(json.getText());
            return time.getYear() >= 0 && time.getYear() <= LAST_YEAR
                    ? time.toInstant().toEpochMilli()
                    : refuse(context);
        } catch (DateTimeParseException e) {
            return refuse(context);
        }
    }

    @Override
    public @Nullable Long getNullValue(DeserializationContext context) throws JsonMappingException {
        return required ? refuse(context) : null;
    }

    private static Long refuse(DeserializationContext context) throws JsonMappingException {
        return context.reportInputMismatch(Instant.class, "no time");
    }
}
