package io.slurmcoroner.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Coroner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
    private static final Path SAMPLE = Coroner.ROOT.resolve("samples/stuck-batch");

    @TempDir
    Path folder;

    @Test
    void theHelpListsOnlyWhatACommandUses() {
        assertThat(Coroner.run("analyze", "--help").out())
                .contains("--kill-wait")
                .doesNotContain("--bootstrap-server");
        assertThat(Coroner.run("index", "--help").out())
                .contains("--bootstrap-server")
                .doesNotContain("--kill-wait", "--node");
    }

    @Test
    void anOptionThatWouldDoNothingIsRefused() {
        Coroner.Result result = Coroner.run("dashboards", "--print", "--node", "cn01");

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains("Unknown option", "--node");
    }

    @Test
    void aZoneThatAClustersOwnSettingBeatsGetsAWarning() throws IOException {
        Path config = Files.writeString(folder.resolve("c.conf"), "cluster = hpc\ncluster.hpc.timezone = Asia/Tokyo");

        assertThat(Coroner.run("analyze", "--config", config, "--timezone", "UTC", SAMPLE)
                        .err())
                .containsOnlyOnce("--timezone is not used")
                .contains(config + ", line 2 (\"Asia/Tokyo\")");
    }

    @Test
    void aChoiceMayBeTypedInAnyCaseAndWithDashes() {
        assertThat(Coroner.run("search", "--kind", "Unkillable-Step,storm", "--status", "OPEN")
                        .err())
                .contains("no server is named");
        assertThat(Coroner.run("search", "--kind", "ghost").err()).contains("--kind", "choose from unkillable_step");
    }

    @Test
    void aBadValueIsToldUnderTheOptionsOwnName() {
        assertThat(Coroner.run("respond", "--replay", "--severity", "loud", SAMPLE)
                        .err())
                .contains("--severity", "loud")
                .doesNotContain("--respond.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"search", "respond"})
    void theHelpSaysThatUntilLeavesItsDayOut(String command) {
        assertThat(Coroner.run(command, "--help").out().replaceAll("\\s+", " ")).contains("so it is left out");
    }
}
