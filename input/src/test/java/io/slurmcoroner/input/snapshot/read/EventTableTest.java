package io.slurmcoroner.input.snapshot.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.input.snapshot.NodeEvent;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The output of {@code sacctmgr show event}. */
class EventTableTest {
    static final String HEADER = "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n";
    static final String PIPED = HEADER + """
            lab||2026-03-05T09:00:00|Unknown||Cluster Registered TRES|
            lab|cn01|2026-03-05T10:00:00|2026-03-05T11:00:00|DOWN*|Not responding|slurm(64030)
            lab|gpu-a-01|2026-03-05T12:00:00|Unknown|DRAIN|NHC: check_nv_healthmon: GPU 2 has fallen off the bus|root(0)
            """;
    static final String TABLE = """
               Cluster NodeName                  TimeStart             TimeEnd  State                         Reason       User
            ---------- --------------- ------------------- ------------------- ------ ------------------------------ ----------
                   lab                 2026-03-05T09:00:00             Unknown               Cluster Registered TRES
                   lab cn01            2026-03-05T10:00:00 2026-03-05T11:00:00  DOWN*                 Not responding slurm(640+
                   lab gpu-a-01        2026-03-05T12:00:00             Unknown  DRAIN NHC: check_nv_healthmon: GPU +    root(0)
            """;

    private static long at(String time) {
        return Instant.parse("2026-03-05T" + time + ":00Z").toEpochMilli();
    }

    private static List<NodeEvent> row(String state, String reason) {
        return Pasted.of(HEADER + "lab|cn01|2026-03-05T10:00:00|Unknown|" + state + "|" + reason + "|root(0)\n")
                .events();
    }

    static List<String> forms() {
        return List.of(
                PIPED,
                PIPED.replace("\n", "|\n"),
                PIPED.replace("NodeName|TimeStart|TimeEnd", "Node Name|Time Start|Time End"),
                TABLE,
                TABLE.replaceAll("(?m)^", "> "),
                TABLE.replaceAll(" +", " "),
                "$ sacctmgr show event\n```\n" + TABLE + "```\nAny idea?\n");
    }

    @ParameterizedTest
    @MethodSource("forms")
    void eachFormGivesTheNodesRowsAndNotTheClusters(String output) {
        Pasted read = Pasted.of(output);

        assertThat(read.warnings()).isEmpty();
        assertThat(read.snapshots()).isEmpty();
        assertThat(read.events())
                .extracting(
                        NodeEvent::node,
                        NodeEvent::start,
                        NodeEvent::end,
                        NodeEvent::down,
                        NodeEvent::drain,
                        NodeEvent::reasonBy)
                .containsExactly(
                        tuple("cn01", at("09:00"), at("10:00"), true, false, "slurm"),
                        tuple("gpu-a-01", at("11:00"), null, false, true, "root"));
        assertThat(read.events().get(1).reasonCut()).isEqualTo(!output.contains("off the bus"));
    }

    @Test
    void anOpenRowHoldsUpToTheDateAboveIt() {
        assertThat(Pasted.of("2026-03-05T15:00:00Z\n" + PIPED).events())
                .extracting(NodeEvent::latest)
                .containsExactly(at("10:00"), at("15:00"));
    }

    @Test
    void powerSavingAndFutureNodesAreNoFaults() {
        assertThat(row("IDLE~", "Powered down after SuspendTimeout")).isEmpty();
        assertThat(row("FUTR", "Future")).isEmpty();
        assertThat(row("DOWN~", "Powered down"))
                .extracting(NodeEvent::powerSaving)
                .containsExactly(true);
        assertThat(row("DOWN~", "ResumeTimeout reached"))
                .extracting(NodeEvent::powerSaving)
                .containsExactly(false);
    }

    @Test
    void aBarOrALineBreakInAReasonChangesNoOtherRow() {
        Pasted read = Pasted.of(PIPED.replace("Not responding", "fan | PSU").replace("2 has", "2\nhas")
                + "lab|cn02|2026-03-05T13:00:00|Unknown|FAIL|disk|root(0)\n");

        assertThat(read.events())
                .extracting(NodeEvent::node, NodeEvent::reason)
                .containsExactly(
                        tuple("cn01", "fan | PSU"),
                        tuple("gpu-a-01", "NHC: check_nv_healthmon: GPU 2"),
                        tuple("cn02", "disk"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lab|a-long-node-na+|2026-03-05T10:00:00|Unknown|DRAIN|fan|root(0)",
                "lab|cn01|2026-03-05T10:00:00|2026-03-0",
                "lab|cn01|Ystday 10:00|Unknown|DRAIN|fan|root(0)"
            })
    void aRowThatIsNotWholeIsLeftOutAloud(String row) {
        Pasted read = Pasted.of(HEADER + row);

        assertThat(read.events()).isEmpty();
        assertThat(read.warnings())
                .singleElement()
                .asString()
                .startsWith("line 2")
                .contains("sacctmgr -P show event");
    }

    @Test
    void tablesOfSacctMayStandOnEitherSide() {
        String runs = "JobID|JobName|State|End\n7|a|FAILED|2026-03-05T10:00:00\n";

        Pasted read = Pasted.of(runs + PIPED + runs);

        assertThat(read.warnings()).isEmpty();
        assertThat(read.jobs()).hasSize(2);
        assertThat(read.events()).hasSize(2);
    }

    @Test
    void aJobsNameCannotHoldATableOfEvents() {
        assertThat(Pasted.of("JobID|JobName|State|End\n7|a\n" + PIPED + "b|FAILED|2026-03-05T10:00:00\n")
                        .events())
                .isEmpty();
    }
}
