package io.slurmcoroner.input.snapshot.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.input.snapshot.AccountingJson;
import io.slurmcoroner.input.snapshot.AccountingRow;
import io.slurmcoroner.input.snapshot.EndedRun;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** Each runs its seeds, and with JAZZER_FUZZ=1 fuzzes from them. */
class AccountingFuzzTest {
    private static final String HEADER =
            "JobID|JobIDRaw|JobName|User|UID|State|ExitCode|Start|End|NodeList|AllocTRES\n";
    private static final String ROWS = """
            7|7|%s|ada|1001|NODE_FAIL|1:0|2026-03-05T09:00:00|2026-03-05T10:00:00|cn[01-02]|gres/gpu=8,node=2
            8_1|9|train|bob|1002|CANCELLED by 0|0:15|2026-03-05T09:00:00|2026-03-05T11:00:00|cn03|node=1
            """;

    private static List<byte[]> bytes(Stream<String> texts) {
        return texts.map(text -> text.getBytes(StandardCharsets.UTF_8)).toList();
    }

    static List<byte[]> events() {
        return bytes(EventTableTest.forms().stream().map(table -> "2026-03-05T15:00:00Z\n" + table));
    }

    static List<byte[]> runs() {
        return bytes(Stream.of(HEADER + ROWS.formatted("train"), """
                JobID             User      State ExitCode               Start                 End        NodeList
                ------------ --------- ---------- -------- ------------------- ------------------- ---------------
                400000           alice CANCELLED+    143:0 2026-03-05T09:00:00 2026-03-05T10:00:00 cn[01-03,07,09+
                """, """
                JobId=7 JobName=train
                   UserId=ada(1001) GroupId=ada(1001)
                   JobState=NODE_FAIL Reason=NodeDown FailedNode=cn01 Dependency=(null)
                   ExitCode=0:0 StartTime=2026-03-05T09:00:00 EndTime=2026-03-05T10:00:00
                   NodeList=cn01
                """, "a|b", "a\nb", "a|b\nc|d\n\ne"));
    }

    static List<byte[]> json() {
        return bytes(Stream.of("""
                {"nodes":[{"name":"cn01","state":["IDLE","DRAIN"],"reason":"fan","reason_set_by_user":"root",
                "reason_changed_at":{"set":true,"infinite":false,"number":1772702102},"gres":"gpu:4"}],
                "last_update":{"set":true,"infinite":false,"number":1772703000}}""", """
                {"meta":{"plugin":{}},"nodes":[{"name":"cn01","state":"down","state_flags":["NOT_RESPONDING"],
                "reason":"Not responding","reason_changed_at":1772702102}]}"""));
    }

    @MethodSource("events")
    @FuzzTest(maxDuration = "10m")
    void anyTableOfEventsGivesRowsThatSurviveKafka(byte[] bytes) {
        survivesKafka(Pasted.of(text(bytes)).events());
        survivesKafka(FreshAccounting.events(text(bytes), 1_772_703_000_000L, Pasted.BERLIN)
                .all());
    }

    @MethodSource("runs")
    @FuzzTest(maxDuration = "10m")
    void anyOutputOfSacctGivesRunsThatSurviveKafkaAndAUsersTextStaysInItsField(byte[] bytes) {
        String text = text(bytes);
        survivesKafka(endedIn(text));

        List<String> columns = List.of("JobID", "State", "End", "Account");
        String delimiter = "|" + UUID.nameUUIDFromBytes(bytes) + "|";
        String polled =
                String.join(delimiter, "7", "FAILED", "1772702102", text + "\n8", "COMPLETED", "1772702103", "chem\n");
        assertThat(FreshAccounting.runs(polled, columns, delimiter, Pasted.BERLIN)
                        .all())
                .extracting(row -> ((EndedRun) row).id(), row -> ((EndedRun) row).state(), AccountingRow::latest)
                .containsExactly(
                        tuple(7L, RunState.FAILED, 1772702102000L), tuple(8L, RunState.COMPLETED, 1772702103000L));

        // In saved output, a name with as many bars as a row has can be a whole row, which nothing could tell.
        if (text.length() <= 1024 && text.chars().filter(c -> c == '|').count() < 8) {
            assertThat(endedIn(HEADER + ROWS.formatted(text))).isEqualTo(endedIn(HEADER + ROWS.formatted("train")));
        }
    }

    @MethodSource("json")
    @FuzzTest(maxDuration = "10m")
    void anyJsonOfNodesIsRefusedOrSurvivesKafka(byte[] bytes) {
        List<Snapshot> snapshots = new ArrayList<>();
        try {
            NodesJson.read(new ByteArrayInputStream(bytes), "hpc", snapshots::add, line -> {});
        } catch (IOException refused) {
            assertThat(snapshots).isEmpty();
        }
        for (Snapshot snapshot : snapshots) {
            Snapshot dated = snapshot.at() == Snapshot.UNDATED ? snapshot.datedAt(1_772_703_000_000L) : snapshot;
            assertThat(PollJson.read(PollJson.write(dated), "hpc").nodes()).hasSameSizeAs(snapshot.nodes());
        }
    }

    private static List<EndedRun> endedIn(String output) {
        return Pasted.of(output).jobs().stream()
                .map(EndedRun::of)
                .filter(Objects::nonNull)
                .toList();
    }

    private static void survivesKafka(List<? extends AccountingRow> rows) {
        List<AccountingRow> arrived = AccountingJson.write("hpc", true, rows).stream()
                .flatMap(record -> AccountingJson.read(record, "hpc").rows().stream())
                .toList();
        assertThat(arrived.stream().map(row -> row.fact(true, 0)))
                .containsExactlyElementsOf(
                        rows.stream().map(row -> row.fact(true, 0)).toList());
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
