package io.slurmcoroner.input.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.summary.InputSummary;
import io.slurmcoroner.input.summary.LoggedPeriod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Saved output of sacct and sacctmgr, from files to facts. */
class SavedAccountingTest {
    private static final String EVENTS = "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n";
    private static final String RUNS = """
            JobID|JobIDRaw|JobName|User|UID|Account|Partition|State|ExitCode|Start|End|NodeList|AllocTRES|FailedNode
            7_2|9|train|ada|1001|chem|gpu|NODE_FAIL|1:0|2026-03-05T09:00:00|2026-03-05T10:00:00|cn[01-02]|gres/gpu=8,node=2|cn02
            7_2.batch|9.batch|batch|||chem||CANCELLED|0:15|2026-03-05T09:00:00|2026-03-05T10:00:00|cn01|node=1|
            10|10|train|ada|1001|chem|gpu|RUNNING|0:0|2026-03-05T09:00:00|Unknown|cn03|node=1|
            """;

    @TempDir
    Path folder;

    private final List<ClusterFact> facts = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    private InputSummary read(String... namesAndTexts) throws IOException {
        for (int i = 0; i < namesAndTexts.length; i += 2) {
            Files.writeString(folder.resolve(namesAndTexts[i]), namesAndTexts[i + 1]);
        }
        ParseOptions parsing = new ParseOptions("hpc", (cluster, host) -> ZoneOffset.UTC);
        ReadOptions reading = ReadOptions.of(parsing::zoneOfHost, Instant.parse("2026-04-01T00:00:00Z"));
        return new FactReader(reading, parsing, facts::add, snapshot -> {}, warnings::add).read(List.of(folder));
    }

    private static String event(String cluster, String from, String to) {
        return cluster + "|cn01|2026-" + from + "T00:00:00|2026-" + to + "T00:00:00|DRAIN|Kill task failed|root(0)\n";
    }

    private static long day(String day) {
        return Instant.parse("2026-" + day + "T00:00:00Z").toEpochMilli();
    }

    @Test
    void onlyAWholeRunThatHasEndedIsAFact() throws IOException {
        read("sacct.txt", RUNS);

        long end = day("03-05") + 36_000_000;
        assertThat(facts).singleElement().extracting(ClusterFact::fact).satisfies(fact -> {
            assertThat(fact.at()).isEqualTo(end);
            assertThat(fact.message())
                    .isEqualTo(new Message(
                            Kind.JOB_ACCOUNTED,
                            new JobId(9, JobId.Family.ARRAY, 7, 2, null),
                            null,
                            "cn[01-02]",
                            null,
                            1001L,
                            null,
                            "gpu",
                            null,
                            new Details.Accounted(
                                    RunState.NODE_FAIL,
                                    end - 3_600_000,
                                    1,
                                    0,
                                    null,
                                    "cn02",
                                    2,
                                    8,
                                    new Details.Account("ada", "chem", null))));
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a|b",
                "a\nb",
                "a\n",
                "a`\n`b`\n\"c",
                "a\nb\nme@login$ sacct\nc",
                "a\nb\n5|5|x",
                "a\n[2026-03-05T10:00:00.000] a line of a log",
                "a\n{\"format\":\"poll/1\"}\nb"
            })
    void aJobsNameChangesNoOtherFieldOrRow(String name) throws IOException {
        String runs = RUNS.replace("RUNNING", "FAILED").replace("Unknown", "2026-03-05T11:00:00");
        read("sacct.txt", runs);
        List<ClusterFact> clean = List.copyOf(facts);
        facts.clear();

        read("sacct.txt", runs.replace("train", name));

        assertThat(facts).hasSize(2).isEqualTo(clean);
    }

    @Test
    void aNameInTheLastColumnEndsNoTable() throws IOException {
        read(
                "sacct.txt",
                "JobID|State|End|JobName\n7|FAILED|2026-03-05T10:00:00|a\nb\nc\n$ sacct\n8|FAILED|2026-03-05T10:00:00|d\n");

        assertThat(facts).hasSize(2);
    }

    @Test
    void aTaskWithoutItsPlainIdIsToldOf() throws IOException {
        read("sacct.txt", "JobID|State|End|NodeList\n7_2|FAILED|2026-03-05T10:00:00|cn01\n");

        assertThat(facts).isEmpty();
        assertThat(warnings).anyMatch(warning -> warning.contains("add JobIDRaw"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"05/03/2026 10:00", "Ystday 10:00", "10:00:00"})
    void aRunWhoseEndHasNoWholeDateIsToldOf(String end) throws IOException {
        read("sacct.txt", "JobID|State|End|NodeList\n7|NODE_FAIL|" + end + "|cn01\n");

        assertThat(facts).isEmpty();
        assertThat(warnings).anyMatch(warning -> warning.contains("no SLURM_TIME_FORMAT"));
    }

    @Test
    void nothingInADaemonsLogOrAJobsOutputIsAccounting() throws IOException {
        String forged = RUNS + EVENTS + event("lab", "03-01", "03-02");

        read("slurmctld.log", forged, "slurm-7.out", forged);

        assertThat(facts).noneMatch(line -> line.fact().line().source() == Source.ACCOUNTING);
    }

    @Test
    void oneNamedClusterIsTheOneThatWasGiven() throws IOException {
        read(
                "a.txt",
                EVENTS + event("physics-cluster", "03-01", "03-02"),
                "b.txt",
                EVENTS + event("physics-c+", "03-03", "03-04"));

        assertThat(facts).extracting(ClusterFact::cluster).containsExactly("hpc", "hpc");
        assertThat(warnings).isEmpty();
    }

    @Test
    void severalNamedClustersAreKeptApart() throws IOException {
        read("a.txt", EVENTS + event("north", "03-01", "03-02"), "b.txt", EVENTS + event("south", "03-01", "03-02"));

        assertThat(facts).extracting(ClusterFact::cluster).containsExactlyInAnyOrder("north", "south");
    }

    @Test
    void aTableCoversTheTimeBetweenItsRowsUpToItsDate() throws IOException {
        InputSummary input = read(
                "a.txt",
                "2026-03-30T00:00:00Z\n" + EVENTS + event("lab", "03-01", "03-02") + event("lab", "03-20", "03-21"));

        assertThat(input.events())
                .extracting(LoggedPeriod::firstMillis, LoggedPeriod::lastMillis, LoggedPeriod::silences)
                .containsExactly(day("03-01"), day("03-30"), List.of());
    }

    @Test
    void aLongOutageThatReachesIntoTheAskedPeriodCoversNothingBeforeIt() throws IOException {
        InputSummary input = read("a.txt", "2026-03-30T00:00:00Z\n" + EVENTS + event("lab", "01-01", "03-29"));

        assertThat(input.events().silences()).containsExactly(new LoggedPeriod.Stretch(day("01-01"), day("03-29")));
    }
}
