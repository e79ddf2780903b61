package io.slurmcoroner.cli.analyze;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.input.summary.InputSummary;
import io.slurmcoroner.input.summary.UnreadFile;
import io.slurmcoroner.input.summary.UnreadFile.Fate;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the file commands say of their input. */
class FileAnalysisTest {
    private static final Path SAMPLE = Coroner.ROOT.resolve("samples/stuck-batch");
    private static final String DRAIN = "[2026-03-05T10:01:00.000] update_node: node cn01 state set to DRAINING";

    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    @Test
    void theSummaryTellsWhatWasReadAndWhatWasNot() throws IOException {
        file("slurmctld.log", DRAIN + "\n" + DRAIN.replace("10:01", "11:30"));
        Path core = file("core", "\1\2\3a".repeat(99));
        Path notes = file("notes.txt", "call me");
        Settings settings = Settings.load(null, Map.of(), Map.of("timezone", "UTC"));

        InputSummary input = FileAnalysis.of(List.of(folder), settings, null, new PrintWriter(Writer.nullWriter()))
                .input();

        assertThat(input.files()).isEqualTo(2);
        assertThat(input.lines()).isEqualTo(3);
        assertThat(input.controller().first()).contains(Instant.parse("2026-03-05T10:01:00Z"));
        assertThat(input.controller().last()).contains(Instant.parse("2026-03-05T11:30:00Z"));
        assertThat(input.nodes().first()).isEmpty();
        assertThat(input.unread())
                .extracting(UnreadFile::name, UnreadFile::fate)
                .containsExactly(tuple(core.toString(), Fate.SKIPPED), tuple(notes.toString(), Fate.NOT_UNDERSTOOD));
    }

    @Test
    void aFileOfNoUseIsAWrongCallIfItWasNamedOrIsTheOnlyOne() throws IOException {
        Path sheet = file("outage.xlsx", "PK");

        for (Coroner.Result result : List.of(Coroner.run("analyze", SAMPLE, sheet), Coroner.run("analyze", folder))) {
            assertThat(result.exitCode()).isEqualTo(2);
            assertThat(result.err()).contains(sheet.toString(), "save it as CSV");
        }
    }

    @Test
    void doctorGivesNoAllClearWhileAFileIsUnread() throws IOException {
        Path notes = file("slurmctld.log.1", "Zeit Meldung");

        Coroner.Result result = Coroner.run("doctor", SAMPLE, folder);

        assertThat(Coroner.run("doctor", SAMPLE).exitCode()).isZero();
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out()).contains(notes + ": not understood").doesNotContain("Nothing in this sample");
    }

    @Test
    void aNodeThatContradictsAFilesNameGetsAWarning() {
        assertThat(Coroner.run("analyze", "--node", "cn02", SAMPLE).err())
                .contains("slurmd-cn01.log: line 1 is from cn01", "--node gives it to cn02");
        assertThat(Coroner.run("analyze", "--node", "cn01", SAMPLE).err()).doesNotContain("warning");
    }

    @Test
    void aClusterThatIsMeantAsAFilterGetsAWarning() throws IOException {
        Path export = file("all.csv", "cluster,message\ncpu," + DRAIN + "\ngpu," + DRAIN);

        assertThat(Coroner.run("analyze", "--cluster", "gpu", export).err())
                .contains("--cluster is no filter on files: the lines of cpu are read too");
        assertThat(Coroner.run("analyze", "--cluster", "gpu", SAMPLE).err())
                .contains("all their lines are read as gpu's");
    }

    @Test
    void settingsForAClusterThatNoFileNamesGetAWarning() throws IOException {
        Path config = file("c.conf", "cluster.gpu.timezone = UTC");

        assertThat(Coroner.run("analyze", "--config", config, SAMPLE).err()).contains("settings for gpu are not used");
        assertThat(Coroner.run("analyze", "--config", config, "--cluster", "GPU", SAMPLE)
                        .err())
                .doesNotContain("warning");
    }
}
