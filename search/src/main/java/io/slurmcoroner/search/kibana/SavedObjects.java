package io.slurmcoroner.search.kibana;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slurmcoroner.search.index.MappedField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * Writes the dashboards as saved objects of Kibana 7.10, the last dialect that Kibana and OpenSearch Dashboards share.
 * Both would run every old migration over an object with no version, and refuse one that is too new.
 */
public final class SavedObjects {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final int GRID_WIDTH = 48;
    private static final String PATTERN_REFERENCE = "kibanaSavedObjectMeta.searchSourceJSON.index";

    private final String prefix;
    private final List<ObjectNode> objects = new ArrayList<>();

    private SavedObjects(String prefix) {
        this.prefix = prefix;
    }

    /** One object a line. Ids start with the prefix of the indices, so several sets can share a Kibana. */
    public static String ndjson(String prefix) {
        SavedObjects file = new SavedObjects(prefix);
        Arrays.stream(Panel.View.values()).forEach(file::pattern);
        Dashboards.all().forEach(file::dashboard);
        return file.objects.stream().map(object -> object + "\n").collect(Collectors.joining());
    }

    private void pattern(Panel.View view) {
        ArrayNode fields = JSON.arrayNode();
        // OpenSearch Dashboards uses this stored list; Kibana asks the server.
        for (MappedField field : view.dataset().fields()) {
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
        ObjectNode attributes = attributes(add("index-pattern", "7.6.0", id(view), view.alias(prefix)));
        if (view.hasTimeField()) {
            attributes.put("timeFieldName", "@timestamp");
        }
        attributes.put("fields", fields.toString());
    }

    private void dashboard(Dashboards.Dashboard dashboard) {
        ArrayNode places = JSON.arrayNode();
        ArrayNode references = JSON.arrayNode();
        int y = 0;
        for (Dashboards.Row row : dashboard.rows()) {
            int width = GRID_WIDTH / row.panels().size();
            int x = 0;
            for (Panel panel : row.panels()) {
                String name = "panel_" + places.size();
                String index = Integer.toString(places.size() + 1);
                ObjectNode place = places.addObject().put("version", "7.10.0").put("panelIndex", index);
                place.putObject("gridData")
                        .put("x", x)
                        .put("y", y)
                        .put("w", width)
                        .put("h", row.height())
                        .put("i", index);
                place.put("panelRefName", name).putObject("embeddableConfig");
                references.add(reference(name, panel(panel).path("type").asText(), id(panel.id())));
                x += width;
            }
            y += row.height();
        }
        ObjectNode object = add("dashboard", "7.9.3", id(dashboard.id()), dashboard.title());
        object.set("references", references);
        ObjectNode attributes =
                attributes(object).put("description", dashboard.description()).put("version", 1);
        attributes.put("timeRestore", true).put("timeFrom", dashboard.from()).put("timeTo", "now");
        attributes.putObject("refreshInterval").put("pause", !dashboard.live()).put("value", 30_000);
        attributes.put(
                "optionsJSON",
                JSON.objectNode()
                        .put("useMargins", true)
                        .put("hidePanelTitles", false)
                        .toString());
        attributes.put("panelsJSON", places.toString());
        attributes
                .putObject("kibanaSavedObjectMeta")
                .put("searchSourceJSON", searchSource("", "kuery").toString());
    }

    private ObjectNode panel(Panel panel) {
        ObjectNode object;
        if (panel.content() instanceof Panel.Chart chart) {
            object = add("visualization", "7.10.0", id(panel.id()), panel.title());
            attributes(object)
                    .put("uiStateJSON", "{}")
                    .put("visState", visState(panel.title(), chart).toString());
        } else {
            object = add("search", "7.9.3", id(panel.id()), panel.title());
            ((Panel.Rows) panel.content()).columns().forEach(attributes(object).putArray("columns")::add);
            attributes(object).putArray("sort").addArray().add("@timestamp").add("desc");
        }
        ObjectNode source = searchSource(panel.query(), "lucene").put("indexRefName", PATTERN_REFERENCE);
        attributes(object).put("description", "").put("version", 1);
        attributes(object).putObject("kibanaSavedObjectMeta").put("searchSourceJSON", source.toString());
        object.withArrayProperty("references").add(reference(PATTERN_REFERENCE, "index-pattern", id(panel.view())));
        return object;
    }

    private static ObjectNode visState(String title, Panel.Chart chart) {
        ObjectNode state = JSON.objectNode().put("title", title);
        state.put("type", chart.shape().name().toLowerCase(Locale.ROOT));
        ArrayNode aggregations = state.putArray("aggs");
        chart.aggregations().forEach(each -> aggregations.add(each.json(Integer.toString(aggregations.size() + 1))));
        return state.set("params", ChartStyle.of(chart));
    }

    private static ObjectNode searchSource(String query, String language) {
        ObjectNode source = JSON.objectNode();
        source.putObject("query").put("query", query).put("language", language);
        source.putArray("filter");
        return source;
    }

    private ObjectNode add(String type, String version, String id, String title) {
        ObjectNode object = JSON.objectNode().put("type", type).put("id", id);
        object.putObject("migrationVersion").put(type, version);
        object.putArray("references");
        attributes(object).put("title", title);
        objects.add(object);
        return object;
    }

    private static ObjectNode attributes(ObjectNode object) {
        return object.withObjectProperty("attributes");
    }

    private static ObjectNode reference(String name, String type, String id) {
        return JSON.objectNode().put("name", name).put("type", type).put("id", id);
    }

    private String id(Panel.View view) {
        return id(view.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    private String id(String name) {
        return prefix + "-coroner-" + name;
    }
}
