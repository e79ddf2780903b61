package io.slurmcoroner.input.files;

import static io.slurmcoroner.input.files.SavedFile.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.summary.LogZone;
import io.slurmcoroner.input.summary.LogZone.Basis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeSurveyTest {
    private static final String DRAIN = "update_node: node gx11 state set to DRAINING\n";
    private static final String CONTROLLER = "[2026-03-05T09:00:00.000] " + DRAIN;
    private static final String KERNEL = "2026-03-05T08:57:30.000-08:00 gx11 kernel: eth0: link is up\n";
    private static final LogZone PACIFIC = new LogZone(ZoneOffset.ofHours(-8), Basis.LEARNED, List.of());

    @TempDir
    Path folder;

    private LogZone zoneOn(String machine, boolean given, String name, String text) throws IOException {
        Files.writeString(folder.resolve("slurmctld.log"), CONTROLLER);
        Files.writeString(folder.resolve(name), text);
        return TimeSurvey.of(List.of(folder), ReadOptions.of(host -> ZoneId.of(machine), NOW))
                .zone(given);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                KERNEL,
                "2026-03-05T09:30:00-08:00\nNodeName=gx11 State=IDLE+DRAIN\n",
                "[2026-03-05T09:00:00.000-08:00] [7.batch] done with job\n",
                "time,message\n2026-03-05T17:00:01Z," + CONTROLLER,
                "{\"@timestamp\":\"2026-03-05T17:00:01Z\",\"message\":\"[2026-03-05T09:00:00.000] hello\"}\n"
            })
    void theOffsetThatTheRestOfTheInputStatesIsLearned(String other) throws IOException {
        assertThat(zoneOn("UTC", false, "other", other)).isEqualTo(PACIFIC);
    }

    @Test
    void alsoInsideAnArchive() throws IOException {
        Path bundle = Files.write(
                folder.resolve("bundle"), PackedFiles.zip(Map.of("slurmctld.log", CONTROLLER, "kern.log", KERNEL)));

        assertThat(TimeSurvey.of(List.of(bundle), SavedFile.OPTIONS).zone(false))
                .isEqualTo(PACIFIC);
    }

    @Test
    void theMachinesZoneStaysIfItFitsOnBothSidesOfAChangeOfTheClocks() throws IOException {
        LogZone zone = zoneOn(
                "America/Los_Angeles",
                false,
                "kern.log",
                KERNEL + KERNEL.replace("03-05", "04-05").replace("-08:", "-07:"));

        assertThat(zone.zone()).hasToString("America/Los_Angeles");
        assertThat(zone.text()).isEmpty();
    }

    @Test
    void offsetsThatDisagreeTeachNothingAndAreNamedHoweverFarApart() throws IOException {
        LogZone zone = zoneOn(
                "UTC",
                false,
                "kern.log",
                KERNEL.repeat(5000) + KERNEL.replace("03-05", "04-05").replace("-08:", "-07:"));

        assertThat(zone.text().orElseThrow()).contains("read as UTC, which is assumed", "UTC-07:00 and UTC-08:00");
    }

    @Test
    void utcTeachesNothingSinceExportersWriteIt() throws IOException {
        assertThat(zoneOn("Europe/Berlin", false, "kern.log", KERNEL.replace("-08:00", "Z"))
                        .text()
                        .orElseThrow())
                .contains("read as Europe/Berlin, which is assumed");
    }

    @Test
    void aUsersLinesTeachNothing() throws IOException {
        assertThat(zoneOn("UTC", false, "slurm-7.out", KERNEL).basis()).isEqualTo(Basis.ASSUMED);
        assertThat(zoneOn("UTC", false, "slurmctld.log.1", CONTROLLER + KERNEL).basis())
                .isEqualTo(Basis.ASSUMED);
    }

    @Test
    void aGivenZoneStandsAndIsContradicted() throws IOException {
        LogZone zone = zoneOn("UTC", true, "kern.log", KERNEL);

        assertThat(zone.zone()).hasToString("UTC");
        assertThat(zone.isContradicted()).isTrue();
    }

    /** The days of the lines, which are read on 1 November 2026. Each argument is a file. */
    private List<String> days(String... files) throws IOException {
        List<String> texts = new ArrayList<>();
        for (String days : files) {
            texts.add(days.replaceAll("(\\w+ \\d+),? ?", "$1 10:00:00 head slurmctld[7]: " + DRAIN));
            Files.writeString(folder.resolve("messages." + texts.size()), texts.get(texts.size() - 1));
        }
        ReadOptions options = SavedFile.OPTIONS.endingBy(
                TimeSurvey.of(List.of(folder), SavedFile.OPTIONS).latest());
        return texts.stream()
                .flatMap(text -> SavedFile.read("messages", text.getBytes(UTF_8), options).times().stream())
                .map(time -> time.substring(0, 10))
                .toList();
    }

    @Test
    void lastYearsSyslogAcrossTodaysDateStaysInOneYear() throws IOException {
        assertThat(days("Oct 30, Nov 5")).containsExactly("2025-10-30", "2025-11-05");
    }

    @Test
    void soDoItsRotationsUpToTheNewYear() throws IOException {
        assertThat(days("Dec 30, Jan 2", "Oct 20, Oct 30"))
                .containsExactly("2025-12-30", "2026-01-02", "2025-10-20", "2025-10-30");
    }

    @Test
    void aRecentLogIsThisYearsEvenAfterALongSilence() throws IOException {
        assertThat(days("Sep 20, Oct 30")).containsExactly("2026-09-20", "2026-10-30");
        assertThat(days("Dec 20, Oct 30")).containsExactly("2025-12-20", "2026-10-30");
    }
}
