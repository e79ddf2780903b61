package io.slurmcoroner.input.files;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.envelope.Names;
import io.slurmcoroner.input.snapshot.AccountingRow;
import io.slurmcoroner.input.snapshot.EndedRun;
import io.slurmcoroner.input.snapshot.JobRow;
import io.slurmcoroner.input.snapshot.NodeEvent;
import io.slurmcoroner.input.snapshot.read.EventListener;
import io.slurmcoroner.input.summary.LoggedPeriod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the cluster of each row of accounting in one input. Where the rows name only one, they belong to the cluster
 * that the input is given as, like the logs beside them, which name none. Several names are kept apart.
 */
public final class SavedAccounting implements EventListener {
    /** So many rows wait to see whether a second name comes. After that the first counts as the only one. */
    private static final int MOST_HELD = 500_000;

    private final BiConsumer<@Nullable String, AccountingRow> rows;
    private final List<AccountingRow> held = new ArrayList<>();
    private LoggedPeriod covered = LoggedPeriod.NONE;
    private @Nullable String first;
    private boolean firstIsGiven;
    private boolean several;

    /** {@code rows} hears a null name for the cluster that the input is given as. */
    public SavedAccounting(BiConsumer<@Nullable String, AccountingRow> rows) {
        this.rows = rows;
    }

    public void job(JobRow row) {
        add(row.cluster(), EndedRun.of(row));
    }

    @Override
    public void row(@Nullable String cluster, @Nullable NodeEvent event) {
        add(cluster, event);
    }

    @Override
    public void covers(long from, long to) {
        covered = covered.with(from, to);
    }

    /** The time for which tables of events list every outage. */
    public LoggedPeriod covered() {
        return covered;
    }

    boolean namesSeveralClusters() {
        return several;
    }

    /** Passes on the rows that still wait. */
    public void finish() {
        String name = several && !firstIsGiven ? whole(requireNonNull(first)) : null;
        held.forEach(row -> rows.accept(name, row));
        held.clear();
    }

    private void add(@Nullable String shown, @Nullable AccountingRow row) {
        String cluster = shown != null && Names.isCluster(whole(shown)) ? shown : null;
        first = first == null ? cluster : first;
        boolean isFirst = cluster != null && areOne(cluster, requireNonNull(first));
        if (cluster != null && !isFirst && !several) {
            several = true;
            finish();
        }
        if (row == null) {
            return;
        }
        if (!isFirst) {
            rows.accept(cluster == null ? null : whole(cluster), row);
            return;
        }
        held.add(row);
        firstIsGiven |= held.size() == MOST_HELD;
        if (several || firstIsGiven) {
            finish();
        }
    }

    private static boolean areOne(String one, String other) {
        return one.equals(other)
                || (one.endsWith("+") && other.startsWith(whole(one)))
                || (other.endsWith("+") && one.startsWith(whole(other)));
    }

    private static String whole(String shown) {
        return shown.endsWith("+") ? shown.substring(0, shown.length() - 1) : shown;
    }
}
