package io.slurmcoroner.input.files;

import static io.slurmcoroner.input.files.PackedFiles.compressed;
import static io.slurmcoroner.input.files.PackedFiles.tar;
import static io.slurmcoroner.input.files.PackedFiles.zip;
import static io.slurmcoroner.input.files.SavedFile.CONTROLLER;
import static io.slurmcoroner.input.files.SavedFile.NODE;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.summary.UnreadFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ArchivesTest {
    private static final List<Fact> CLEAN = SavedFile.paste(SavedFile.BOTH).facts();
    private static final Map<String, Object> LOGS =
            Map.of("./log/", "", "./log/slurmctld.log", CONTROLLER, "./log/slurmd-gx11.log", NODE);

    private static SavedFile read(byte[] bytes) {
        return SavedFile.read("bundle", bytes, SavedFile.OPTIONS);
    }

    static Stream<Arguments> archives() throws IOException {
        byte[] packed = compressed("gz", tar(LOGS));
        Map<String, Object> rotated = Map.of(
                "a".repeat(150) + "/slurmctld.log.1.bz2",
                compressed("bzip2", CONTROLLER),
                "slurmd-gx11.log.2.gz",
                compressed("gz", NODE));
        return Stream.of(
                Arguments.of("tar", tar(LOGS)),
                Arguments.of("tar.gz, padded", Arrays.copyOf(packed, 10_240)),
                Arguments.of("tar.bz2", compressed("bzip2", tar(LOGS))),
                Arguments.of("tar.xz", compressed("xz", tar(LOGS))),
                Arguments.of("tar.zst", compressed("zstd", tar(LOGS))),
                Arguments.of("tar.lz4", compressed("lz4-framed", tar(LOGS))),
                Arguments.of("zip", zip(LOGS)),
                Arguments.of(
                        "zip from a Mac", zip(Map.of("a.log", CONTROLLER, "b.log", NODE, "__MACOSX/._a.log", "\1"))),
                Arguments.of("zip of a tar.gz of rotations", zip(Map.of("a.tgz", compressed("gz", tar(rotated))))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("archives")
    void anArchiveGivesWhatItsFilesDo(String form, byte[] bytes) {
        SavedFile saved = read(bytes);

        assertThat(saved.facts()).isEqualTo(CLEAN);
        assertThat(saved.counts().files()).isEqualTo(2);
        assertThat(saved.counts().unread()).isEmpty();
    }

    @Test
    void aMembersNameSaysWhoseLinesItHolds() throws IOException {
        assertThat(read(zip(Map.of("slurmd-gx12.log", CONTROLLER + NODE))).hosts())
                .containsOnly("gx12");
    }

    @Test
    void membersThatAreNoLogsAreNamedAndTheOthersStillCount() throws IOException {
        SavedFile saved = read(tar(Map.of(
                "a.log.gz", Arrays.copyOf(compressed("gz", NODE), 12),
                "core", "\1\2\3a".repeat(99),
                "hosts.xlsx", zip(Map.of("sheet.xml", "<a/>")),
                "notes", "call me",
                "x.log", SavedFile.BOTH)));

        assertThat(saved.facts()).isEqualTo(CLEAN);
        assertThat(saved.counts().refusal()).isNull();
        assertThat(saved.counts().unread())
                .extracting(UnreadFile::toString)
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("bundle!/a.log.gz: skipped: the data ends early"),
                        line -> assertThat(line).startsWith("bundle!/core: skipped: it is binary"),
                        line -> assertThat(line).endsWith("save it as CSV"),
                        line -> assertThat(line).startsWith("bundle!/notes: not understood"));
    }

    @Test
    void aTarThatIsCutOffAnywhereSaysSo() throws IOException {
        byte[] whole = tar(Map.of("slurmctld.log", CONTROLLER, "slurmd-gx11.log", NODE));
        for (int length = 512; length <= whole.length - 1024; length += 64) {
            assertThat(read(Arrays.copyOf(whole, length)).counts().unread())
                    .as("cut at %d", length)
                    .isNotEmpty();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("archives")
    void damageGivesAnAccountAndNoException(String form, byte[] whole) {
        Random random = new Random(1);
        for (int i = 0; i < 100; i++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(Math.min(whole.length, 1200))] = (byte) random.nextInt();
            ReadCounts counts = read(damaged).counts();

            assertThat(counts.files() + counts.unread().size()).isPositive();
        }
    }

    @Test
    void sixLayersAreReadAndASeventhIsRefused() throws IOException {
        Object packed = SavedFile.BOTH;
        for (int layer = 0; layer < 6; layer++) {
            packed = zip(Map.of("inner", packed));
        }

        assertThat(read((byte[]) packed).facts()).isEqualTo(CLEAN);
        assertThat(read(compressed("gz", packed)).counts().refusal()).asString().contains("over 6 layers");
    }

    @Test
    void aFloodOfShortLinesIsRefusedEarlyHoweverMuchWasStoredBeforeIt() throws IOException {
        byte[] padding = new byte[4 << 20];
        new Random(1).nextBytes(padding);
        byte[] archive = zip(Map.of("a-core", padding, "slurmctld.log", "x\n".repeat(30_000_000)));

        ReadCounts counts =
                new LogReader(SavedFile.OPTIONS).read(new ByteArrayInputStream(archive), "bundle", line -> {});

        assertThat(counts.refusal()).asString().contains("short lines");
        assertThat(counts.lines()).isLessThan(1_500_000);
    }
}
