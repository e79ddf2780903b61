package io.slurmcoroner.search.kibana;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The drawing options of a classic visualisation. */
final class ChartStyle {
    private ChartStyle() {}

    static ObjectNode of(Panel.Chart chart) {
        ObjectNode params = JsonNodeFactory.instance.objectNode();
        return switch (chart.shape()) {
            case METRIC -> figures(params);
            case TABLE -> table(params);
            case HISTOGRAM -> bars(params, chart.aggregations().get(0).label());
        };
    }

    private static ObjectNode figures(ObjectNode params) {
        params.put("type", "metric").put("addTooltip", true).put("addLegend", false);
        ObjectNode metric =
                params.putObject("metric").put("percentageMode", false).put("useRanges", false);
        metric.put("colorSchema", "Green to Red").put("metricColorMode", "None").put("invertColors", false);
        metric.putArray("colorsRange").addObject().put("from", 0).put("to", 10_000);
        metric.putObject("labels").put("show", true);
        metric.putObject("style").put("bgColor", false).put("labelColor", false).put("fontSize", 40);
        return params;
    }

    private static ObjectNode table(ObjectNode params) {
        params.put("perPage", 25).put("showPartialRows", false).put("showMetricsAtAllLevels", false);
        return params.put("showTotal", false).put("totalFunc", "sum").put("percentageCol", "");
    }

    private static ObjectNode bars(ObjectNode params, String label) {
        params.put("type", "histogram").put("addTooltip", true).put("addLegend", true);
        params.put("legendPosition", "right").put("addTimeMarker", false);
        params.putArray("times");
        params.putObject("grid").put("categoryLines", false);
        params.putObject("labels").put("show", false);
        ObjectNode threshold =
                params.putObject("thresholdLine").put("show", false).put("value", 0);
        threshold.put("width", 1).put("style", "full").put("color", "#E7664C");
        axis(params.putArray("categoryAxes").addObject(), "CategoryAxis-1", "category", "bottom");
        ObjectNode values = axis(params.putArray("valueAxes").addObject(), "ValueAxis-1", "value", "left");
        values.put("name", "LeftAxis-1").withObjectProperty("scale").put("mode", "normal");
        // Unless told, Kibana turns the numbers sideways.
        values.withObjectProperty("labels").put("rotate", 0);
        values.withObjectProperty("title").put("text", label);
        ObjectNode series =
                params.putArray("seriesParams").addObject().put("show", true).put("type", "histogram");
        series.put("mode", "stacked").put("valueAxis", "ValueAxis-1");
        series.putObject("data").put("id", "1").put("label", label);
        return params;
    }

    private static ObjectNode axis(ObjectNode axis, String id, String type, String position) {
        axis.put("id", id).put("type", type).put("position", position).put("show", true);
        axis.putObject("style");
        axis.putObject("title");
        axis.putObject("scale").put("type", "linear");
        axis.putObject("labels").put("show", true).put("filter", true).put("truncate", 100);
        return axis;
    }
}
