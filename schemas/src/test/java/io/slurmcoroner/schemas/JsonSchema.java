package io.slurmcoroner.schemas;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.avro.Schema;

/** The JSON Schema of what {@link PlainJson} writes. Further properties are allowed, since releases add fields. */
final class JsonSchema {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final ObjectNode definitions = NODES.objectNode();

    private JsonSchema() {}

    static JsonNode of(Schema record) {
        JsonSchema generator = new JsonSchema();
        ObjectNode root = NODES.objectNode()
                .put("$schema", "https://json-schema.org/draft/2020-12/schema")
                .put("title", record.getName());
        root.setAll(generator.define(record));
        root.withObject("/properties/format")
                .put("const", record.getField("format").defaultVal().toString());
        return root.set("$defs", generator.definitions);
    }

    private ObjectNode define(Schema named) {
        ObjectNode node = NODES.objectNode().put("description", oneLine(named.getDoc()));
        if (named.getType() == Schema.Type.ENUM) {
            named.getEnumSymbols().forEach(node.putArray("enum")::add);
            return node;
        }
        ObjectNode properties = node.put("type", "object").putObject("properties");
        for (Schema.Field field : named.getFields()) {
            properties.set(field.name(), type(field.schema()).put("description", oneLine(field.doc())));
            node.withArray("required").add(field.name());
        }
        return node;
    }

    private ObjectNode type(Schema schema) {
        ObjectNode node = NODES.objectNode();
        switch (schema.getType()) {
            case RECORD, ENUM -> {
                definitions.set(schema.getName(), define(schema));
                node.put("$ref", "#/$defs/" + schema.getName());
            }
            case UNION ->
                schema.getTypes().forEach(branch -> node.withArray("anyOf").add(type(branch)));
            case ARRAY -> node.put("type", "array").set("items", type(schema.getElementType()));
            case INT, LONG -> {
                if (schema.getLogicalType() == null) {
                    node.put("type", "integer");
                } else {
                    node.put("type", "string").put("format", "date-time");
                }
            }
            case DOUBLE -> node.put("type", "number");
            case STRING, BOOLEAN, NULL -> node.put("type", schema.getType().getName());
            default -> throw new IllegalArgumentException("PlainJson cannot write " + schema);
        }
        return node;
    }

    private static String oneLine(String doc) {
        return doc.replaceAll("\\s+", " ");
    }
}
