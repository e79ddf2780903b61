package io.slurmcoroner.respond.store;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import io.slurmcoroner.respond.state.EnumNames;
import io.slurmcoroner.respond.state.PageState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.util.Locale;

/** The state and the audit are JSON, so that an operator can read them with any Kafka client. */
final class StateJson {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .addModule(new SimpleModule()
                    .addSerializer(Instant.class, new TimeWriter())
                    .addDeserializer(Instant.class, new TimeReader()))
            .build();

    private StateJson() {}

    static byte[] write(Object record) {
        try {
            return JSON.writeValueAsBytes(record);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T read(byte[] bytes, Class<T> type) throws IOException {
        JsonNode json = JSON.readTree(bytes);
        if (json instanceof ObjectNode page && page.path("format").asText().equals("page/1")) {
            upgrade(page);
        }
        T record = JSON.treeToValue(json, type);
        if (record == null) {
            throw new IOException("null");
        }
        return record;
    }

    /** Gives a page of 0.1.0 or 0.2.0 the fields that it lacks. */
    private static void upgrade(ObjectNode page) {
        if (!page.has("round")) {
            page.put("round", 1).putNull("muted").putNull("ack").putArray("earlier");
            if (page.path("phase").asText().equals(EnumNames.of(PageState.Phase.CLEARED))) {
                page.set("earlier", page.replace("incidents", page.arrayNode()));
            }
        }
        if (!page.has("undelivered")) {
            page.putNull("fault_since").putNull("urgency").putNull("notice").putObject("undelivered");
        }
    }

    private static final class TimeWriter extends ToStringSerializerBase {
        private static final long serialVersionUID = 1;
        private static final DateTimeFormatter TIME =
                new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

        TimeWriter() {
            super(Instant.class);
        }

        @Override
        public String valueToString(Object time) {
            return TIME.format((Instant) time);
        }
    }

    private static final class TimeReader extends JsonDeserializer<Instant> {
        @Override
        public Instant deserialize(JsonParser json, DeserializationContext context) throws IOException {
            try {
                return Instant.parse(json.getText());
            } catch (DateTimeParseException e) {
                throw new IOException(e);
            }
        }
    }
}
