package io.slurmcoroner.search.kibana;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slurmcoroner.search.index.Dataset;
import io.slurmcoroner.search.index.MappedField;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The dashboards of {@code connectors/kibana/slurm-coroner.ndjson}. That file is in the dialect of Kibana 7.10, the last
 * that Kibana and OpenSearch Dashboards share: both would run every old migration over an object with no version, and
 * refuse one that is too new.
 */
public final class SavedObjects {
    private static final ObjectMapper JSON = new ObjectMapper();

    private SavedObjects() {}

    /** One object a line. Ids start with the prefix of the indices, so several sets can share a Kibana. */
    public static String ndjson(String prefix) {
        List<JsonNode> objects = shipped(prefix);
        for (JsonNode object : objects) {
            if (object.path("type").asText().equals("index-pattern")) {
                Dataset dataset = title(object).equals(Dataset.KILLS.alias(prefix)) ? Dataset.KILLS : Dataset.INCIDENTS;
                object.withObjectProperty("attributes")
                        .put("fields", fields(dataset).toString());
            }
        }
        return objects.stream().map(object -> object + "\n").collect(Collectors.joining());
    }

    static List<String> dashboardTitles(String prefix) {
        return shipped(prefix).stream()
                .filter(object -> object.path("type").asText().equals("dashboard"))
                .map(SavedObjects::title)
                .toList();
    }

    private static String title(JsonNode object) {
        return object.at("/attributes/title").asText();
    }

    private static List<JsonNode> shipped(String prefix) {
        try (InputStream file = requireNonNull(SavedObjects.class.getResourceAsStream("slurm-coroner.ndjson"))) {
            String text = new String(file.readAllBytes(), StandardCharsets.UTF_8).replace("slurm-", prefix + "-");
            return JSON.readerFor(JsonNode.class).<JsonNode>readValues(text).readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** OpenSearch Dashboards uses this stored list; Kibana asks the server. */
    private static ArrayNode fields(Dataset dataset) {
        ArrayNode fields = JSON.createArrayNode();
        for (MappedField field : dataset.fields()) {
            String type = switch (field.type()) {
                case KEYWORD, TEXT -> "string";
                case LONG, DOUBLE -> "number";
                case DATE, BOOLEAN -> field.type().mappingName();
            };
            boolean hasValues = field.type() != MappedField.Type.TEXT;
            ObjectNode entry = fields.addObject().put("name", field.name()).put("type", type);
            entry.putArray("esTypes").add(field.type().mappingName());
            entry.put("count", 0).put("scripted", false).put("searchable", true);
            entry.put("aggregatable", hasValues).put("readFromDocValues", hasValues);
        }
        return fields;
    }
}
