package io.slurmcoroner.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.HandFilledTopics;
import io.slurmcoroner.views.support.Examples;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    @TempDir
    Path folder;

    private Path log;

    @BeforeEach
    void writeALogWithOneNodeBackAndOneOut() throws IOException {
        log = Files.writeString(folder.resolve("slurmctld.log"), """
                [2026-03-05T10:00:00.000] update_node: node cn01 reason set to: <b>fan</b>
                [2026-03-05T10:00:00.000] update_node: node cn01 state set to DRAINED
                [2026-03-05T11:00:00.000] update_node: node cn02 reason set to: disk
                [2026-03-05T11:00:00.000] update_node: node cn02 state set to DRAINED
                [2026-03-05T14:00:00.000] update_node: node cn02 state set to IDLE
                """);
    }

    @Test
    void textGivesTheFiguresOfFilesAndSinceCutsThem() {
        assertThat(Coroner.run("report", log, "--format", "text", "--timezone", "UTC")
                        .out())
                .startsWith("7.0 node-hours lost to faults")
                .contains("1 node still out where the logs end");
        assertThat(Coroner.run("report", log, "--format", "text", "--timezone", "UTC", "--since", "2026-03-05T13:00")
                        .out())
                .startsWith("2.0 node-hours lost");
    }

    @Test
    void reportSavesAndAnalyzePrintsAPageWithTheSameFigures() {
        Path page = folder.resolve("page.html");

        Coroner.Result saved = Coroner.run("report", log, "--output", page);

        assertThat(saved.out()).isEmpty();
        assertThat(saved.err()).contains("Wrote " + page);
        assertThat(page)
                .content(StandardCharsets.UTF_8)
                .startsWith("<!doctype html>")
                .contains("7.0 node-hours lost")
                .doesNotContain("<b>");
        assertThat(Coroner.run("analyze", log, "--format", "html").out())
                .startsWith("<!doctype html>")
                .contains("7.0 node-hours lost");
    }

    @Test
    void aNodeThatIsDownLosesTheTenDaysOfOrdinaryLinesThatFollow() throws IOException {
        Files.writeString(log, """
                [2026-03-05T10:00:00.000] error: Nodes cn01 not responding, setting DOWN
                [2026-03-10T10:00:00.000] sched: Allocate JobId=7 NodeList=cn02 #CPUs=1 Partition=batch
                [2026-03-15T10:00:00.000] sched: Allocate JobId=8 NodeList=cn02 #CPUs=1 Partition=batch
                """);

        assertThat(Coroner.run("report", log, "--format", "text", "--timezone", "UTC")
                        .out())
                .startsWith("240 node-hours lost");
    }

    @Test
    void aMonthIsCutInTheZoneThatIsShownAndStandsBesideTheMonthBefore() throws IOException {
        Files.writeString(log, """
                [2026-09-30T20:00:00.000] sched: Allocate JobId=7 NodeList=cn02 #CPUs=1 Partition=batch
                [2026-10-31T20:00:00.000] error: Nodes cn01 not responding, setting DOWN
                [2026-11-01T04:00:00.000] node cn01 returned to service
                [2026-12-02T00:00:00.000] sched: Allocate JobId=8 NodeList=cn02 #CPUs=1 Partition=batch
                """);

        JsonNode review = new ObjectMapper()
                .readTree(Coroner.run(
                                "report",
                                log,
                                "--format=json",
                                "--timezone=UTC",
                                "--display-timezone=Europe/Berlin",
                                "--since=2026-11",
                                "--until=2026-12")
                        .out());

        assertThat(review.at("/period/lost_time/faults/node_hours").asDouble()).isEqualTo(5);
        assertThat(review.at("/before/lost_time/faults/node_hours").asDouble()).isEqualTo(3);
        assertThat(review.at("/before/since").asText()).isEqualTo("2026-09-30T22:00:00.000Z");
    }

    @Test
    @Tag("server")
    void withNoPathItReadsTheTopics() throws Exception {
        try (HandFilledTopics topics = new HandFilledTopics(folder)) {
            topics.publish(Examples.hang("cn07", 4101, Instant.now().minus(Duration.ofHours(10))));
            topics.publish(Examples.cleanKill(7, Duration.ofSeconds(3)));

            assertThat(Coroner.run("report", "--format", "text", "--config", topics.settings())
                            .out())
                    .startsWith("10.0 node-hours lost")
                    .contains("cn07", "count up to now", "only 1 other step ended", "The service is not running");
        }
    }

    @Test
    void aBadTimeOrAnUnwritableFileIsRefusedByName() {
        Coroner.Result time = Coroner.run("report", log, "--since", "soon");
        Coroner.Result file = Coroner.run("report", log, "--output", folder.resolve("missing/page.html"));

        assertThat(List.of(time.exitCode(), file.exitCode())).containsOnly(2);
        assertThat(time.err()).contains("bad value for --since");
        assertThat(file.err()).contains("cannot write", "missing/page.html");
    }

    @Test
    void aMonthWithNoControllerLinesIsNotCoveredAndItsGapIsNamed() throws IOException {
        Files.writeString(
                log,
                "[2026-05-02T10:00:00.000] error: Nodes cn09 not responding, setting DOWN\n",
                StandardOpenOption.APPEND);
        Object[] april = {"report", log, "--timezone=UTC", "--since=2026-04", "--until=2026-05", "--format=text"};

        assertThat(Coroner.run(april).out())
                .startsWith("Cannot tell what this period cost: it is not covered")
                .doesNotContain("node-hours");
        april[5] = "--format=json";
        assertThat(Coroner.run(april).out()).contains("\"covered\":\"none\"", "\"hangs\":null", "\"lost_time\":null");
        for (String command : List.of("report", "status", "analyze")) {
            assertThat(Coroner.run(command, log, "--timezone=UTC", "--format=text")
                            .out())
                    .contains("2026-03-05 14:00 to 2026-05-02 10:00 UTC is not covered");
        }
    }

    @Test
    void aFilterOnTimeKeepsWhatOverlapsAndIsReadInTheZoneThatIsShown() {
        Object[] call = {
            "analyze", log, "--timezone=America/Los_Angeles", "--since=2026-03-05 21:30", "--until=2026-03-05 22:30"
        };

        assertThat(Coroner.run(call).out()).contains("until 22:00:00", "2 incidents");
        call[3] = "--since=2026-03-05 22:00:01 UTC";
        assertThat(Coroner.run(call).out()).contains("1 incident").doesNotContain("cn02");
    }

    @Test
    void aNewReportIsPrivateAndOneThatIsReplacedKeepsItsMode() throws IOException {
        Path page = folder.resolve("page.html");
        Coroner.run("report", log, "-o", page);
        assertThat(Files.getPosixFilePermissions(page)).isEqualTo(PosixFilePermissions.fromString("rw-------"));

        Files.setPosixFilePermissions(page, PosixFilePermissions.fromString("rw-r--r--"));
        Coroner.run("report", log, "-o", page);
        assertThat(Files.getPosixFilePermissions(page)).isEqualTo(PosixFilePermissions.fromString("rw-r--r--"));
    }

    @Test
    void jsonHasNoPlaceForWhatIsNotCoveredSoItGoesToStandardError() {
        assertThat(Coroner.run("analyze", log, "--format=json", "--since=2026-06")
                        .err())
                .contains("is not covered");
    }

    @Test
    void aNodeWithNoFilesIsRefusedAndNotTakenForAFilter() {
        assertThat(Coroner.run("report", "--node=cn01").err()).contains("use `coroner node NAME`");
    }

    @Test
    void fiveDrainsForOneGpuPutItsNodeOnTheRepairListAndInTheEvidence() throws IOException {
        Files.writeString(
                log,
                IntStream.rangeClosed(1, 5)
                        .mapToObj(day -> """
                [2026-03-0DT10:00:00.000] update_node: node gpu17 reason set to: GPU 3 has fallen off the bus
                [2026-03-0DT10:00:00.000] update_node: node gpu17 state set to DRAINED
                [2026-03-0DT11:00:00.000] update_node: node gpu17 state set to IDLE
                """.replace("0DT", "0" + day + "T"))
                        .collect(Collectors.joining()));

        assertThat(Coroner.run("report", "--repairs", log).out()).containsPattern("gpu17 +5 +4 +GPU \\(5\\)");
        assertThat(Coroner.run("report", "--repairs", "--format=csv", log).out())
                .contains("default,gpu17,5,GPU (5),");
        assertThat(Coroner.run("report", "--repairs", "--format=json", log).out())
                .contains("\"node\":\"gpu17\",\"faults\":5");
        assertThat(Coroner.run("node", "gpu17", "--evidence", log).out())
                .startsWith("Node gpu17: 5 faults")
                .contains("fallen off the bus");
    }
}
