package io.slurmcoroner.connectors.ship;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.files.SavedAccounting;
import io.slurmcoroner.input.snapshot.AccountingJson;
import io.slurmcoroner.input.snapshot.AccountingRow;
import io.slurmcoroner.input.snapshot.EndedRun;
import io.slurmcoroner.input.snapshot.JobRow;
import io.slurmcoroner.input.snapshot.NodeEvent;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.snapshot.read.EventListener;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sends the rows of accounting that saved files hold. One instance serves one input, since that decides their cluster. */
final class AccountingShipper implements EventListener {
    /** So many rows of a file wait to see whether it is a log, and so many go to the topic together. */
    private static final int MOST_HELD = 100_000;

    private final LogSink sink;
    private final ShipOptions options;
    private final SavedAccounting clusters = new SavedAccounting(this::add);
    private final List<Runnable> ofFile = new ArrayList<>();
    private final Map<String, List<AccountingRow>> unsent = new HashMap<>();
    private int unsentRows;
    private long rowsBeyondRecords;
    private boolean isLog;
    private boolean refused;

    AccountingShipper(LogSink sink, ShipOptions options) {
        this.sink = sink;
        this.options = options;
    }

    void job(JobRow row) {
        if (EndedRun.of(row) != null) {
            hold(() -> clusters.job(row));
        }
    }

    @Override
    public void row(@Nullable String cluster, @Nullable NodeEvent event) {
        hold(() -> clusters.row(cluster, event));
    }

    /** The file has a log's line, so a user may have written its rows. */
    void sawLogLine() {
        isLog = true;
    }

    /** Returns whether any of its rows were left out for that. */
    boolean endFile() {
        release();
        boolean leftOut = refused;
        isLog = false;
        refused = false;
        return leftOut;
    }

    void finish() {
        clusters.finish();
        send();
    }

    /** Many rows share one record, but each was a line of its file. */
    long rowsBeyondRecords() {
        return rowsBeyondRecords;
    }

    private void hold(Runnable row) {
        ofFile.add(row);
        if (ofFile.size() == MOST_HELD) {
            release();
        }
    }

    private void release() {
        if (isLog) {
            refused |= !ofFile.isEmpty();
        } else {
            ofFile.forEach(Runnable::run);
        }
        ofFile.clear();
    }

    private void add(@Nullable String cluster, AccountingRow row) {
        String name = cluster != null ? cluster : requireNonNullElse(options.cluster(), Snapshot.UNNAMED);
        unsent.computeIfAbsent(name, first -> new ArrayList<>()).add(row);
        if (++unsentRows == MOST_HELD) {
            send();
        }
    }

    private void send() {
        unsent.forEach((cluster, rows) -> {
            List<byte[]> records = AccountingJson.write(cluster, options.backfill(), rows);
            records.forEach(sink::sendAccounting);
            rowsBeyondRecords += rows.size() - records.size();
        });
        unsent.clear();
        unsentRows = 0;
    }
}
