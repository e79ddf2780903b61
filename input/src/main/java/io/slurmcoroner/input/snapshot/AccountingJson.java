package io.slurmcoroner.input.snapshot;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.slurmcoroner.input.envelope.Names;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.json.RecordJson;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Accounting as it stands on the log topic. Like a poll it is marked by its key and its first bytes, so nothing that a
 * user writes to a log can pass for it.
 *
 * <pre>{@code
 * {"format":"accounting/1","cluster":"hpc",
 *  "runs":[{"id":4711,"job":"4711","state":"node_fail","end":"2026-03-05T10:15:00Z","nodes":"cn[01-02]","uid":1001}],
 *  "events":[{"node":"cn01","start":"2026-03-05T10:15:00Z","down":true,"reason":"Not responding"}]}
 * }</pre>
 */
public final class AccountingJson {
    public static final String KEY = "coroner-accounting";

    private static final int MOST_ROWS = 250;

    /** A run's host list can make one row far larger than the records that are aimed at. */
    private static final int MAX_BYTES = 900_000;

    /** With no version, so that a later one is refused aloud and not read as a log line. */
    private static final byte[] START = "{\"format\":\"accounting/".getBytes(StandardCharsets.UTF_8);

    private static final byte[] KEY_BYTES = KEY.getBytes(StandardCharsets.UTF_8);

    @SuppressWarnings("UnusedMethod") // Jackson reads its annotations.
    private interface RecordForm {
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        String cluster();
    }

    /** The numbers that are no times. */
    @SuppressWarnings("UnusedMethod") // Jackson reads its annotations.
    private interface RunForm {
        @JsonRawValue
        @JsonProperty(required = true)
        @JsonDeserialize(converter = PollJson.WholeNumber.class)
        long id();

        @JsonRawValue
        @JsonDeserialize(converter = PollJson.WholeNumber.class)
        Long uid();

        @JsonRawValue
        @JsonDeserialize(converter = PollJson.WholeNumber.class)
        Long cancelledBy();
    }

    /** Not loaded until there is such a record. */
    private static final class Form {
        static final RecordJson<Accounting> JSON = new RecordJson<>(
                "accounting/1",
                Accounting.class,
                Map.of(Accounting.class, RecordForm.class, EndedRun.class, RunForm.class));

        private Form() {}
    }

    private AccountingJson() {}

    public static boolean isAccounting(byte @Nullable [] key, byte @Nullable [] value) {
        return value != null
                && Arrays.equals(key, KEY_BYTES)
                && Arrays.equals(value, 0, Math.min(START.length, value.length), START, 0, START.length);
    }

    /** The rows in records that each stand alone, and are about as small as a poll's. */
    public static List<byte[]> write(String cluster, boolean backfill, List<? extends AccountingRow> rows) {
        List<byte[]> records = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += MOST_ROWS) {
            halve(cluster, backfill, rows.subList(from, Math.min(rows.size(), from + MOST_ROWS)), records);
        }
        return records;
    }

    private static void halve(
            String cluster, boolean backfill, List<? extends AccountingRow> rows, List<byte[]> records) {
        byte[] whole = Form.JSON.write(Accounting.of(cluster, backfill, rows));
        if (whole.length > MAX_BYTES && rows.size() == 1 && rows.get(0) instanceof EndedRun run) {
            records.add(Form.JSON.write(Accounting.of(cluster, backfill, List.of(run.withoutNodes()))));
        } else if (whole.length <= PollRecords.MAX_BYTES || rows.size() == 1) {
            records.add(whole);
        } else {
            halve(cluster, backfill, rows.subList(0, rows.size() / 2), records);
            halve(cluster, backfill, rows.subList(rows.size() / 2, rows.size()), records);
        }
    }

    /**
     * Fields that it does not know are passed over, so that the format can grow.
     *
     * @throws IllegalArgumentException with the cause, which quotes nothing of the record
     */
    public static Accounting read(byte[] value, String defaultCluster) {
        Accounting read = Form.JSON.read(value, MAX_BYTES);
        String cluster = requireNonNullElse(read.cluster(), defaultCluster);
        Form.JSON.check(Names.isCluster(cluster), "cluster must be a name of letters, digits, '.', '_' and '-'");
        read.runs().forEach(AccountingJson::check);
        read.events().forEach(AccountingJson::check);
        return new Accounting(cluster, read.backfill(), read.runs(), read.events());
    }

    private static void check(EndedRun run) {
        RecordJson<Accounting> json = Form.JSON;
        json.require("job", run.job());
        json.check(EndedRun.isEnd(run.state()), "state must be that of a run that has ended");
        json.check(
                Stream.<@Nullable Number>of(
                                run.id(),
                                run.uid(),
                                run.cancelledBy(),
                                run.exitCode(),
                                run.signal(),
                                run.nodeCount(),
                                run.gpus())
                        .allMatch(number -> number == null || number.longValue() >= 0),
                "a run's numbers must be whole, 0 or more");
        json.check(run.nodes() == null || HostList.isValid(run.nodes()), "nodes must be a host list");
        json.check(run.failedNode() == null || HostList.isName(run.failedNode()), "failed_node must be a node's name");
        json.limit("user", run.user(), PollJson.MAX_NAME);
        json.limit("account", run.account(), PollJson.MAX_NAME);
        json.limit("partition", run.partition(), PollJson.MAX_NAME);
    }

    private static void check(NodeEvent event) {
        RecordJson<Accounting> json = Form.JSON;
        json.require("node", event.node());
        json.check(HostList.isName(event.node()), "node must be a node's name");
        json.check(event.down() || event.drain() || event.fail(), "an event needs down, drain or fail");
        json.check(event.latest() >= event.start(), "end must not be earlier than start");
        json.limit("reason", event.reason(), PollJson.MAX_REASON);
        json.limit("reason_by", event.reasonBy(), PollJson.MAX_NAME);
    }
}
