package io.slurmcoroner.schemas;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Reads what {@link PlainJson} wrote, in this release or another. */
final class PlainJsonReader {
    private PlainJsonReader() {}

    /** The record under the newest schema of its type whose fields it all has. */
    static GenericRecord read(JsonNode json, Schema today) {
        Schema writers = Stream.concat(ReleasedSchemas.ALL.stream(), Stream.of(today))
                .filter(each -> each.getFullName().equals(today.getFullName()))
                .filter(each -> each.getFields().stream().allMatch(field -> json.has(field.name())))
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> new IllegalArgumentException("not a whole " + today.getName()));
        return record(json, writers);
    }

    private static GenericRecord record(JsonNode json, Schema schema) {
        GenericRecord record = new GenericData.Record(schema);
        for (Schema.Field field : schema.getFields()) {
            record.put(
                    field.pos(),
                    json.has(field.name())
                            ? value(json.get(field.name()), field.schema())
                            : GenericData.get().getDefaultValue(field));
        }
        return record;
    }

    private static @Nullable Object value(JsonNode json, Schema schema) {
        if (json.isNull()) {
            return null;
        }
        String text = json.asText();
        return switch (schema.getType()) {
            case UNION -> value(json, schema.getTypes().get(1));
            case RECORD -> record(json, schema);
            case ARRAY ->
                json.valueStream()
                        .map(item -> value(item, schema.getElementType()))
                        .toList();
            case ENUM ->
                new GenericData.EnumSymbol(schema, schema.hasEnumSymbol(text) ? text : schema.getEnumDefault());
            case LONG -> json.isTextual() ? Instant.parse(text).toEpochMilli() : json.asLong();
            case INT -> json.asInt();
            case DOUBLE -> json.asDouble();
            case BOOLEAN -> json.asBoolean();
            default -> text;
        };
    }
}
