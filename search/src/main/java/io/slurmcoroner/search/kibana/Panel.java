package io.slurmcoroner.search.kibana;

import io.slurmcoroner.search.index.Dataset;
import java.util.List;

/**
 * One panel of a dashboard.
 *
 * @param query in Lucene syntax, which the server reads itself; empty for everything
 */
record Panel(String id, String title, View view, String query, Content content) {
    /** What a panel reads: an index pattern. */
    enum View {
        INCIDENTS,
        /** Has no time field, or the time picker would hide a node that has been out for long. */
        OPEN_INCIDENTS,
        /** Has none either, so that an old incident can be looked at from any time range. */
        INCIDENTS_OF_ALL_TIME,
        KILLS;

        Dataset dataset() {
            return this == KILLS ? Dataset.KILLS : Dataset.INCIDENTS;
        }

        boolean hasTimeField() {
            return this == INCIDENTS || this == KILLS;
        }

        String alias(String prefix) {
            return switch (this) {
                case INCIDENTS, KILLS -> dataset().alias(prefix);
                case OPEN_INCIDENTS -> dataset().openAlias(prefix);
                // The same documents as the first alias alone, under a title of their own.
                case INCIDENTS_OF_ALL_TIME ->
                    dataset().alias(prefix) + "," + dataset().openAlias(prefix);
            };
        }
    }

    /** What a panel shows. */
    sealed interface Content {}

    /** Documents, newest first: a saved search. */
    record Rows(List<String> columns) implements Content {}

    /** A classic visualisation. The first aggregation is its main metric. */
    record Chart(Shape shape, List<Aggregation> aggregations) implements Content {}

    /** The kinds of visualisation that Kibana and OpenSearch Dashboards share. */
    enum Shape {
        METRIC,
        TABLE,
        HISTOGRAM
    }

    static Content rows(String... columns) {
        return new Rows(List.of(columns));
    }

    static Content figures(Aggregation... aggregations) {
        return new Chart(Shape.METRIC, List.of(aggregations));
    }

    static Content table(Aggregation... aggregations) {
        return new Chart(Shape.TABLE, List.of(aggregations));
    }

    static Content bars(Aggregation... aggregations) {
        return new Chart(Shape.HISTOGRAM, List.of(aggregations));
    }
}
