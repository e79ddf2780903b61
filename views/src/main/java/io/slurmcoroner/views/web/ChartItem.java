package io.slurmcoroner.views.web;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** As much of an {@link IncidentRow} as the chart draws. */
record ChartItem(
        String id,
        String cluster,
        @Nullable String node,
        String what,
        @Nullable String storm,
        String summary,
        List<IncidentRow.Bar> bars,
        @Nullable Long back) {

    static ChartItem of(IncidentRow row) {
        return new ChartItem(
                row.id(), row.cluster(), row.node(), row.what(), row.storm(), row.summary(), row.bars(), row.back());
    }
}
