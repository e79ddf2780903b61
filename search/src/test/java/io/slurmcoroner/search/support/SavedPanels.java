package io.slurmcoroner.search.support;

import static io.slurmcoroner.connectors.support.StubServer.JSON;
import static io.slurmcoroner.connectors.support.StubServer.parse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slurmcoroner.connectors.support.StubServer;
import io.slurmcoroner.search.kibana.SavedObjects;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads the saved objects as Kibana would, and makes of each panel the search that Kibana would send. */
public final class SavedPanels {
    public final List<JsonNode> objects;

    public SavedPanels(String prefix) {
        objects = SavedObjects.ndjson(prefix).lines().map(StubServer::parse).toList();
    }

    public List<JsonNode> ofType(String... types) {
        return objects.stream()
                .filter(object -> List.of(types).contains(object.path("type").asText()))
                .toList();
    }

    public List<JsonNode> panels() {
        return ofType("visualization", "search");
    }

    public JsonNode panel(String idEnd) {
        return panels().stream()
                .filter(panel -> panel.path("id").asText().endsWith(idEnd))
                .findFirst()
                .orElseThrow();
    }

    /** The object that one of the owner's references points to. */
    public JsonNode resolve(JsonNode owner, String name) {
        return owner.path("references")
                .valueStream()
                .filter(reference -> reference.path("name").asText().equals(name))
                .flatMap(reference -> ofType(reference.path("type").asText()).stream()
                        .filter(object -> object.path("id").equals(reference.path("id"))))
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " of " + owner.path("id") + " leads nowhere"));
    }

    public JsonNode pattern(JsonNode panel) {
        return resolve(panel, searchSource(panel).path("indexRefName").asText());
    }

    public String index(JsonNode panel) {
        return pattern(panel).at("/attributes/title").asText();
    }

    public static String query(JsonNode panel) {
        JsonNode query = searchSource(panel).path("query");
        assertThat(query.path("language").asText()).isEqualTo("lucene");
        return query.path("query").asText();
    }

    public static JsonNode aggregations(JsonNode panel) {
        return parse(panel.at("/attributes/visState").asText("{}")).path("aggs");
    }

    private static JsonNode searchSource(JsonNode panel) {
        return parse(
                panel.at("/attributes/kibanaSavedObjectMeta/searchSourceJSON").asText());
    }

    /** Buckets nest in their order, and the metrics stand at every level, as terms may be ordered by them. */
    public static String search(JsonNode panel) {
        ObjectNode search = JSON.createObjectNode().put("size", 1000);
        search.withObject("/query/query_string").put("query", query(panel).isEmpty() ? "*" : query(panel));
        panel.at("/attributes/sort")
                .forEach(by -> search.withArrayProperty("sort")
                        .addObject()
                        .set(by.get(0).asText(), by.get(1)));
        Map<Boolean, List<JsonNode>> isMetric = aggregations(panel)
                .valueStream()
                .collect(Collectors.partitioningBy(
                        each -> each.path("schema").asText().equals("metric")));
        boolean byCount = aggregations(panel).at("/0/type").asText().equals("count");
        ObjectNode level = search;
        for (JsonNode bucket : isMetric.get(false)) {
            level = addBucket(level, bucket, byCount);
            for (JsonNode metric : isMetric.get(true)) {
                addMetric(level, metric);
            }
        }
        if (isMetric.get(false).isEmpty()) {
            isMetric.get(true).forEach(metric -> addMetric(search, metric));
        }
        return search.toString();
    }

    private static ObjectNode addBucket(ObjectNode level, JsonNode bucket, boolean byCount) {
        JsonNode params = bucket.path("params");
        ObjectNode inner = level.withObject("/aggs").putObject(bucket.path("id").asText());
        String type = bucket.path("type").asText();
        ObjectNode body = inner.putObject(type).set("field", params.path("field"));
        switch (type) {
            case "terms" -> {
                String by = params.path("orderBy").asText();
                body.set("size", params.path("size"));
                if (params.path("missingBucket").asBoolean()) {
                    body.put("missing", "__missing__");
                }
                body.putObject("order").set(byCount && !by.equals("_key") ? "_count" : by, params.path("order"));
            }
            case "histogram" -> body.put("min_doc_count", 1).set("interval", params.path("interval"));
            case "date_histogram" -> body.put("min_doc_count", 1).put("fixed_interval", "3h");
            default -> throw new AssertionError("unknown bucket " + type);
        }
        return inner;
    }

    private static void addMetric(ObjectNode level, JsonNode metric) {
        JsonNode params = metric.path("params");
        String id = metric.path("id").asText();
        String type = metric.path("type").asText();
        switch (type) {
            case "count" -> {}
            case "max", "sum", "cardinality" ->
                level.withObject("/aggs").putObject(id).putObject(type).set("field", params.path("field"));
            default -> throw new AssertionError("unknown metric " + type);
        }
    }
}
