package io.slurmcoroner.cli.analyze;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.engine.analysis.Extent;
import io.slurmcoroner.engine.analysis.JobSurvey;
import io.slurmcoroner.engine.why.AskedJob;
import io.slurmcoroner.engine.why.JobAnswer;
import io.slurmcoroner.engine.why.JobInFiles;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.files.JobWatcher;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.IncidentKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TwoPassesTest {
    private static final Settings SETTINGS = Settings.load(null, Map.of(), Map.of("timezone", "UTC"));

    @TempDir
    Path folder;

    @Test
    void theIncidentsAreThoseOfOnePassThoughMostLinesAreParsedOnlyOnce() throws IOException {
        Set<IncidentKind> kinds = EnumSet.noneOf(IncidentKind.class);
        for (int seed = 0; seed < Integer.getInteger("seeds", 8); seed++) {
            write(new BusyCluster(seed).files());
            List<ClusterFact> ofOne = new ArrayList<>();
            List<ClusterFact> ofTwo = new ArrayList<>();

            FileAnalysis.Result one = read(telling(ofOne::add, () -> {}), false);
            FileAnalysis.Result two = read(telling(ofTwo::add, () -> {}), true);

            assertThat(incidents(two)).as("seed %d", seed).isEqualTo(incidents(one));
            assertThat(two.input()).isEqualTo(one.input());
            assertThat(ofTwo.size()).isLessThan(ofOne.size() / 2);
            one.findings().incidents().forEach(incident -> kinds.add(incident.getKind()));
        }
        assertThat(kinds)
                .contains(
                        IncidentKind.unkillable_step,
                        IncidentKind.stuck_completing,
                        IncidentKind.node_outage,
                        IncidentKind.node_fault,
                        IncidentKind.repeated_kills);
    }

    @Test
    void soAreAllKillRecords() throws IOException {
        write(new BusyCluster(100).files());

        FileAnalysis.Result one = read(Question.ALL, false);
        FileAnalysis.Result two = read(Question.ALL, true);

        assertThat(two.findings().kills())
                .hasSizeGreaterThan(100)
                .isEqualTo(one.findings().kills());
        assertThat(incidents(two)).isEqualTo(incidents(one));
    }

    @Test
    void soIsTheAnswerAboutAnyJob() throws IOException {
        write(new BusyCluster(101).files());

        for (int job = BusyCluster.FIRST_JOB; job < BusyCluster.FIRST_JOB + BusyCluster.JOBS / 6; job += 14) {
            assertThat(why(job, true)).isEqualTo(why(job, false));
        }
    }

    @Test
    void shorterTimeoutsInASlurmConfAreHeeded() throws IOException {
        write(new BusyCluster(102).files());
        List<String> byDefaults = incidents(read(Question.INCIDENTS, false));
        write(Map.of("slurm.conf", "KillWait=5\nUnkillableStepTimeout=10\n"));

        assertThat(incidents(read(Question.INCIDENTS, true)))
                .isEqualTo(incidents(read(Question.INCIDENTS, false)))
                .hasSizeGreaterThan(byDefaults.size());
    }

    @Test
    void packedFilesAreReadTwiceLikePlainOnes() throws IOException {
        Map<String, String> files = new BusyCluster(103).files();
        Files.write(folder.resolve("slurmctld.log.1.gz"), gzip(files.remove("slurmctld.log")));
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("nodes.zip")))) {
            for (Map.Entry<String, String> file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey() + ".md"));
                zip.putNextEntry(new ZipEntry(file.getKey()));
                zip.write(file.getValue().replace("\n", "\r\n").getBytes(UTF_8));
            }
        }

        assertThat(incidents(read(Question.INCIDENTS, true)))
                .isNotEmpty()
                .isEqualTo(incidents(read(Question.INCIDENTS, false)));
    }

    @Test
    void aPackedFileThatBreaksOffCountsAsFarAsItGoes() throws IOException {
        Map<String, String> files = new BusyCluster(104).files();
        byte[] packed = gzip(files.remove("slurmctld.log"));
        write(files);
        Files.write(folder.resolve("slurmctld.log.gz"), Arrays.copyOf(packed, packed.length * 2 / 3));

        FileAnalysis.Result two = read(Question.ALL, true);

        assertThat(two.input().unread()).hasSize(1);
        assertThat(two.findings().kills())
                .isEqualTo(read(Question.ALL, false).findings().kills());
    }

    @Test
    void aLogThatGrowsBetweenThePassesIsReadAsItWas() throws IOException {
        write(new BusyCluster(105).files());
        List<String> before = incidents(read(Question.INCIDENTS, false));

        FileAnalysis.Result two = read(telling(line -> {}, () -> changeLog(StandardOpenOption.APPEND)), true);

        assertThat(incidents(two)).isEqualTo(before);
    }

    @Test
    void aLogThatIsRotatedBetweenThePassesIsNamed() throws IOException {
        write(new BusyCluster(105).files());

        assertThatThrownBy(() -> read(telling(line -> {}, () -> changeLog(StandardOpenOption.TRUNCATE_EXISTING)), true))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("slurmctld.log changed while it was read");
    }

    private void changeLog(StandardOpenOption how) {
        try {
            Files.writeString(
                    folder.resolve("slurmctld.log"),
                    "[2026-01-07T00:00:00.000] update_node: node cn10 state set to DOWN\n",
                    how);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Question telling(Consumer<ClusterFact> lines, Runnable betweenPasses) {
        Supplier<Set<Long>> none = () -> {
            betweenPasses.run();
            return Set.of();
        };
        return new Question(Extent.INCIDENTS, JobSurvey.NO_JOB, none, lines, JobWatcher.NONE);
    }

    private JobAnswer why(int job, boolean twoPasses) {
        JobInFiles asked = new JobInFiles(
                AskedJob.parse(Integer.toString(job)),
                SETTINGS.get(RuleSettings.CLUSTER),
                RuleSettings.rules(SETTINGS));
        Question question = twoPasses
                ? Question.about(asked)
                : new Question(Extent.KILLS, JobSurvey.NO_JOB, Set::of, asked.lines(), asked.watcher());
        return JobAnswer.of(
                asked.history(read(question, twoPasses).findings()), JobAnswer.Basis.FILES, Instant::toString);
    }

    private FileAnalysis.Result read(Question question, boolean twoPasses) {
        return FileAnalysis.read(
                List.of(folder), SETTINGS, null, question, twoPasses, new PrintWriter(Writer.nullWriter()));
    }

    private static List<String> incidents(FileAnalysis.Result result) {
        assertThat(result.findings().failures()).isEmpty();
        return result.findings().incidents().stream()
                .map(Codec.INCIDENTS::toJson)
                .toList();
    }

    private void write(Map<String, String> files) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.toByteArray();
    }
}
