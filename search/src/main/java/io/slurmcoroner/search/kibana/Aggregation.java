package io.slurmcoroner.search.kibana;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * One aggregation of a classic visualisation.
 *
 * @param schema its part in the picture: metric, bucket (table rows), segment (the x axis) or group (colours)
 */
record Aggregation(String type, String schema, ObjectNode params) {
    /** The id of a panel's first aggregation, which is its main metric. */
    private static final String FIRST = "1";
    /** One more than a server allows by default, so that too many give an error and never a sum that is too low. */
    private static final int ALL_BUCKETS = 65_536;

    static Aggregation count(String label) {
        return new Aggregation("count", "metric", params(label));
    }

    static Aggregation distinct(String label, String field) {
        return new Aggregation("cardinality", "metric", params(label).put("field", field));
    }

    static Aggregation max(String label, String field) {
        return new Aggregation("max", "metric", params(label).put("field", field));
    }

    /** Adds up a field, counting documents that share a key once. */
    static Aggregation sumOncePer(String label, String field, String key) {
        ObjectNode params = params(label);
        params.set(
                "customBucket",
                sorted(key, key, ALL_BUCKETS).json(FIRST + "-bucket").without("schema"));
        params.set("customMetric", max(field, field).json(FIRST + "-metric").without("schema"));
        return new Aggregation("sum_bucket", "metric", params);
    }

    /** The values with the highest main metric. */
    static Aggregation top(String label, String field, int size) {
        return terms(label, field, size, FIRST, "desc");
    }

    static Aggregation sorted(String label, String field, int size) {
        return terms(label, field, size, "_key", "asc");
    }

    private static Aggregation terms(String label, String field, int size, String orderBy, String order) {
        ObjectNode params = params(label).put("field", field).put("size", size);
        params.put("orderBy", orderBy)
                .put("order", order)
                .put("otherBucket", false)
                .put("missingBucket", false);
        return new Aggregation("terms", "bucket", params);
    }

    static Aggregation overTime() {
        ObjectNode params = params("Start")
                .put("field", "@timestamp")
                .put("interval", "auto")
                .put("min_doc_count", 1);
        params.putObject("extended_bounds");
        return new Aggregation("date_histogram", "segment", params);
    }

    static Aggregation histogram(String label, String field, int interval) {
        ObjectNode params =
                params(label).put("field", field).put("interval", interval).put("min_doc_count", false);
        params.putObject("extended_bounds").put("min", "").put("max", "");
        return new Aggregation("histogram", "segment", params);
    }

    Aggregation asAxis() {
        return new Aggregation(type, "segment", params);
    }

    Aggregation asColours() {
        return new Aggregation(type, "group", params);
    }

    String label() {
        return params.path("customLabel").asText();
    }

    ObjectNode json(String id) {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("id", id).put("enabled", true);
        return json.put("type", type).put("schema", schema).set("params", params);
    }

    private static ObjectNode params(String label) {
        return JsonNodeFactory.instance.objectNode().put("customLabel", label);
    }
}
