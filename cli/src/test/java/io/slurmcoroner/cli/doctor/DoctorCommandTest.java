package io.slurmcoroner.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.support.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("server")
class DoctorCommandTest {
    private static final Path SAMPLE = Coroner.ROOT.resolve("samples/stuck-batch");

    @TempDir
    Path folder;

    @Test
    void soundLogsOnTheTopicPassAndTheirHostsAreListed() {
        Path config = TestBroker.settingsFile(TestBroker.fresh(), folder, "timezone = UTC");
        Coroner.Result shipped = Coroner.run("ship", "--config", config, SAMPLE);
        assertThat(shipped.exitCode()).as(shipped.err()).isZero();

        Coroner.Result result = Coroner.run("doctor", "--config", config, "--hosts");

        assertThat(result.exitCode()).as(result.toString()).isZero();
        assertThat(result.out()).contains("Read 18 lines", "Nothing in this sample");
        assertThat(result.out()).containsPattern("default +cn01 +5 +\\d +info +- +- +\\+0 s");
    }

    @Test
    void aProblemEndsWithOneAndComesWithItsFix() {
        Coroner.Result result = Coroner.run("doctor", SAMPLE.resolve("slurmd-cn01.log"));

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).contains("PROBLEM", "Fix: Ship SlurmctldLogFile", "1 problem");
    }

    @Test
    void aLineCannotSteerTheTerminal() throws IOException {
        Path log = Files.writeString(folder.resolve("slurmd-cn01.log"), "[2026-03-05T10:00:00] reaper killed \033c");

        assertThat(Coroner.run("doctor", log).out())
                .contains("reaper killed \\x1bc")
                .doesNotContain("\033");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ib-check: port %d is flapping",
                "rack probe #%d (a+b) lost",
                "[x%d] \"Lüfter\" defekt",
                "Destravando o no"
            })
    void aFrequentReasonWithNoClassComesWithTheSettingThatClassesIt(String reason) throws IOException {
        Path log =
                drains(reason, reason, reason, "DIMM B%d", "Kill task failed", "Kill task failed", "Kill task failed");

        List<String> settings = Coroner.run("doctor", log)
                .out()
                .lines()
                .filter(line -> line.contains("reason-class."))
                .toList();
        Path config = Files.write(folder.resolve("coroner.conf"), settings);

        assertThat(settings).hasSize(1);
        assertThat(Coroner.run("doctor", "--config", config, log).out()).doesNotContain("reason-class.");
        assertThat(Coroner.run("analyze", "--config", config, "--format", "json", "--nodes", "cn[1-4]", log)
                        .out()
                        .lines())
                .hasSize(4)
                .filteredOn(incident -> incident.contains("\"reason_class\":\"health_check\""))
                .hasSize(3);
    }

    private Path drains(String... reasons) throws IOException {
        List<String> lines = new ArrayList<>();
        for (int i = 1; i <= reasons.length; i++) {
            String start = "[2026-03-05T1" + i + ":00:00.000] update_node: node cn" + i;
            lines.add(start + " reason set to: " + reasons[i - 1].formatted(i));
            lines.add(start + " state set to DRAINED");
        }
        return Files.write(folder.resolve("slurmctld.log"), lines);
    }
}
