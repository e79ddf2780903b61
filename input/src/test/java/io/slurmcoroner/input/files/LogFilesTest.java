package io.slurmcoroner.input.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFilesTest {
    @TempDir
    Path folder;

    @Test
    void aFolderStandsForItsLogsAndNamesWhatItSkips() throws IOException {
        Path controller = Files.writeString(folder.resolve("slurmctld.log"), SavedFile.CONTROLLER);
        Path node =
                Files.writeString(Files.createDirectory(folder.resolve("gx11")).resolve("slurmd.log"), SavedFile.NODE);
        Files.writeString(folder.resolve("notes.md"), "# Notes");
        List<String> warnings = new ArrayList<>();
        assertThat(LogFiles.expand(
                        List.of(folder, controller, Path.of("-")), unread -> warnings.add(unread.toString())))
                .containsExactly(node, controller, LogFiles.STANDARD_INPUT);
        assertThat(warnings).singleElement().asString().contains("notes.md: skipped");
    }

    @Test
    void aMissingPathOrAnEmptyFolderIsAWrongCall() {
        assertThatThrownBy(() -> LogFiles.expand(List.of(folder.resolve("gone.log")), file -> {}))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.exitCode()).isEqualTo(2))
                .hasMessageContaining("gone.log: no such file");
        assertThatThrownBy(() -> LogFiles.expand(List.of(folder), file -> {})).hasMessageContaining("no log files");
    }
}
