package io.slurmcoroner.input.snapshot;

import java.util.List;
import java.util.stream.Stream;

/**
 * Rows of one cluster's accounting, as they travel together.
 *
 * @param cluster {@link Snapshot#UNNAMED} leaves the name to the reader
 * @param backfill whether they are history, which raises no alert
 */
public record Accounting(String cluster, boolean backfill, List<EndedRun> runs, List<NodeEvent> events) {

    public static Accounting of(String cluster, boolean backfill, List<? extends AccountingRow> rows) {
        return new Accounting(cluster, backfill, only(EndedRun.class, rows), only(NodeEvent.class, rows));
    }

    private static <T> List<T> only(Class<T> type, List<? extends AccountingRow> rows) {
        return rows.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public List<AccountingRow> rows() {
        return Stream.<AccountingRow>concat(events.stream(), runs.stream()).toList();
    }
}
