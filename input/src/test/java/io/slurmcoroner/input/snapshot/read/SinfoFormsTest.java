package io.slurmcoroner.input.snapshot.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.time.Instant;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** sinfo under settings and options that change its tables. */
class SinfoFormsTest {
    private static String list(String time) {
        return "REASON               USER      TIMESTAMP           NODELIST\n"
                + String.format(Locale.ROOT, "%-20s %-9s %-19s %s\n", "Kill task failed", "root", time, "cn01");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Ystday 10:15", "09:12:44", "12 Dec 08:30", "3 Mar 2025", "Thu 03/05 10:15 AM", "05.03.26"})
    void aTimeInAnyFormatLosesNoRowAndIsNotGuessed(String time) {
        assertThat(Pasted.of(list(time)).node("cn01"))
                .extracting(NodeSnapshot::reason, NodeSnapshot::reasonBy, NodeSnapshot::reasonAt)
                .containsExactly("Kill task failed", "root", null);
    }

    @Test
    void aWholeTimeWithASpaceIsRead() {
        assertThat(Pasted.of(list("2026-03-05 10:15:00")).node("cn01").reasonAt())
                .isEqualTo(Instant.parse("2026-03-05T09:15:00Z").toEpochMilli());
    }

    @Test
    void aRowThatCannotBeReadIsToldOf() {
        assertThat(Pasted.of(list("Thu 03/05 10:15 AM").replace("failed  ", "failed"))
                        .warnings())
                .singleElement()
                .asString()
                .startsWith("line 2 is a row about nodes");
    }

    @Test
    void bootIsOutInTheListOfReasonsAndUnknownElsewhere() {
        Pasted table = Pasted.of(
                "PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST\nbatch*       up   infinite      1   boot cn01\n");

        assertThat(Pasted.of("""
                                REASON               USER         TIMESTAMP           STATE  NODELIST
                                Kill task failed (Jo root(0)      2026-03-05T09:01:31 boot   cn01
                                """).node("cn01"))
                .extracting(NodeSnapshot::drain, NodeSnapshot::rebooting)
                .containsExactly(true, true);
        assertThat(table.nodes()).isEmpty();
        assertThat(table.warnings()).singleElement().asString().contains("scontrol show nodes");
    }

    @Test
    void onlySeveralClustersKeepTheirNames() {
        String alpha = "CLUSTER: alpha\n" + list("2026-03-05T10:15:00");

        assertThat(Pasted.of(alpha).snapshots()).extracting(Snapshot::cluster).containsExactly("hpc");
        assertThat(Pasted.of(alpha + "\n" + alpha.replace("alpha", "beta")).snapshots())
                .extracting(Snapshot::cluster)
                .containsExactly("alpha", "beta");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "gpu:a100:no_consume:4;4",
                "gpu:no_consume:2;2",
                "gpu:a100_1g.5gb:7(S:0),gpu:a100_3g.20gb:2(S:1);2",
                "gpu:a100:2,gpu:1g.10gb:7;3"
            })
    void slicesOfAGpuCountAsThatGpu(String gres, int gpus) {
        assertThat(NodeFlags.gpusIn(gres)).isEqualTo(gpus);
    }
}
