package io.slurmcoroner.cli.why;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Coroner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One piece of Slurm's output shows a state, and nothing is made up around it. */
class OneSnapshotTest {
    private static final String ROW =
            "PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST\nbatch*       up   infinite     20  drain cn[01-20]\n";

    @TempDir
    Path folder;

    private String run(String paste, String... command) throws IOException {
        Path file = Files.writeString(folder.resolve("paste.txt"), paste);
        return Coroner.run(Stream.concat(Stream.of(command), Stream.of("--timezone", "UTC", file.toString()))
                        .toArray())
                .out();
    }

    @Test
    void undatedOutputGivesNoTimeAndNoStorm() throws IOException {
        assertThat(run(ROW, "analyze"))
                .contains("cn01 drained", "cn[02-20]")
                .doesNotContain(", since", "at once", "storm", " UTC");
        assertThat(run(ROW, "report", "--format", "text"))
                .contains("not covered")
                .doesNotContain("0 node-hours");
        assertThat(run(ROW, "status")).contains("cn[01-20]", "no time");
        assertThat(run(ROW, "analyze", "--format", "json"))
                .contains("\"started_at\":null")
                .doesNotContainPattern("\"20\\d\\d-");
    }

    @Test
    void norDoesItTakeTheTimeOfAnotherNodesReason() throws IOException {
        String paste = ROW + "scontrol show node cn07\nReason=fan [root@2026-03-14T21:45:25]\n";

        assertThat(run(paste, "status"))
                .containsPattern("cn07 +DRAIN +2026-03-14 21:45")
                .containsPattern("cn\\[01-06,08-20] +DRAIN +no time");
    }

    @Test
    void aDateShowsWhenNodesWereOutAndNotWhenTheyWentOut() throws IOException {
        assertThat(run("2026-03-05T10:00:00+00:00\n" + ROW, "analyze"))
                .contains("first seen 2026-03-05 10:00:00")
                .doesNotContain("at once", "since 2026");
    }

    @Test
    void aReasonThatSinfoMayHaveCutIsSaidToBe() throws IOException {
        String list = """
                REASON               USER      TIMESTAMP           NODELIST
                replace the second D root      2026-03-05T10:15:02 cn01
                fan                  root      2026-03-05T10:15:02 cn02
                """;

        assertThat(List.of(run(list, "status"), run(list, "analyze")))
                .allSatisfy(text -> assertThat(text)
                        .contains("second D\" (perhaps cut short)")
                        .doesNotContain("fan\" (perhaps"));
    }

    @Test
    void ofSeveralClustersTheOneWithNodesOutIsNamed() throws IOException {
        assertThat(run("CLUSTER: alpha\n" + ROW + "CLUSTER: beta\n" + ROW.replace("drain", " idle"), "status"))
                .contains("20 nodes", "cluster alpha");
    }

    @Test
    void aCloudsRefusalIsNoTimeout() throws IOException {
        String list = """
                REASON               USER      TIMESTAMP           NODELIST
                (Code:Unsupported)Fa root      2026-03-05T10:15:02 cl[1-6]
                """;

        assertThat(run(list, "analyze"))
                .contains("cloud refused", "failed to start")
                .doesNotContain("resume timeout", "power");
    }
}
