package io.slurmcoroner.cli.analyze;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Coroner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logs from the Marquesas, where no build machine stands. */
class LogZoneTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeLogs() throws IOException {
        Files.writeString(folder.resolve("slurmctld.log"), """
                [2026-03-05T09:00:00.000] update_node: node cn01 reason set to: bad fan
                [2026-03-05T09:00:00.001] update_node: node cn01 state set to DRAINED
                """);
        Files.writeString(folder.resolve("kern.log"), "2026-03-05T08:57:30.000-09:30 cn01 kernel: eth0: link is up\n");
    }

    @Test
    void theKernelsOffsetGivesTheRightTime() {
        assertThat(Coroner.run("analyze", folder).out()).contains("2026-03-05 18:30:00 UTC", "UTC-09:30");
    }

    @Test
    void withoutItTheZoneIsShownAsAssumedInEveryFormat() {
        Path log = folder.resolve("slurmctld.log");

        assertThat(Coroner.run("analyze", log).out()).contains("which is assumed");
        assertThat(Coroner.run("analyze", "--format", "json", log).err()).contains("zone is assumed");
    }

    @Test
    void theDoctorApprovesNeitherThisMachinesZoneNorAWrongOne() {
        assertThat(Coroner.run("doctor", folder).out()).containsIgnoringWhitespaces("not in this machine's time zone");
        assertThat(Coroner.run("doctor", "--timezone", "UTC", folder).out())
                .containsPattern("PROBLEM +Cluster default: wrong time zone");
    }
}
