package io.slurmcoroner.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.support.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
    @TempDir
    Path folder;

    @Test
    void aNewFolderIsPrivate() throws IOException {
        DataFolder.lock(folder.resolve("lib/data")).close();

        assertThat(mode(folder.resolve("lib/data"))).isEqualTo("rwx------");
    }

    @Test
    void anOpenFolderThatHoldsOtherProgramsDataIsRefusedAndLeftAsItIs() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.createDirectory(folder.resolve("slurmctld"));

        assertThatThrownBy(() -> DataFolder.lock(folder)).hasMessageContaining("a folder of its own");
        assertThat(mode(folder)).isEqualTo("rwxr-xr-x");
    }

    @Test
    void aFullDiskIsNamedInOneLine() throws Exception {
        Path disk = Files.createDirectory(folder.resolve("disk"));
        String fill = "mount -t tmpfs -o size=1m full \"$0\" && { cat /dev/zero >\"$0/x\" 2>/dev/null; exec \"$@\"; }";
        List<String> command = List.of("unshare", "-rm", "sh", "-c", fill, disk.toString());
        Programs.require("unshare");
        try (Child probe = new Child(folder, new ProcessBuilder(concat(command, List.of("true"))))) {
            assumeTrue(probe.exitCode() == 0, "cannot mount a small disk: " + probe.output());
        }
        List<String> run = Coroner.process(List.of(), "run", "--embedded", "--data-dir", disk.resolve("data"))
                .command();

        try (Child child = new Child(folder, new ProcessBuilder(concat(command, run)))) {
            assertThat(child.exitCode()).isEqualTo(1);
            assertThat(child.output()).hasLineCount(1).contains("no space left", disk.toString());
        }
    }

    private static List<String> concat(List<String> first, List<String> then) {
        return Stream.concat(first.stream(), then.stream()).toList();
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
