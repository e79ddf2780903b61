package io.slurmcoroner.input.parse;

import static io.slurmcoroner.input.parse.Lines.DRAIN;
import static io.slurmcoroner.input.parse.Lines.TIME;
import static io.slurmcoroner.input.parse.Lines.VERDICT;
import static io.slurmcoroner.input.parse.Lines.dropped;
import static io.slurmcoroner.input.parse.Lines.fact;
import static io.slurmcoroner.input.parse.Lines.in;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Source;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineFormsTest {
    private static final String DONE = "[7352.batch] done with step";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[2026-03-05T10:15:02.123] | 09:15:02.123 | shipper",
                "[2026-03-05T10:15:02] | 09:15:02 | shipper",
                "[2026-03-05T10:15:02.123+05:30] | 04:45:02.123 | shipper",
                "[2026-03-05T10:15:02+00:00] | 10:15:02 | shipper",
                "[Mar 05 10:15:02] | 09:15:02 | shipper",
                "[Mar  5 10:15:02.4711   28730 slurmstepd   0x7f3a5c0] | 09:15:02.004 | shipper",
                "2026-03-05T10:15:02.123] | 09:15:02.123 | shipper",
                "Mar  5 10:15:02 gx11 slurmstepd[81]: | 09:15:02 | gx11",
                "Mar  5 10:15:02 gx11 352.batch][81]: | 09:15:02 | gx11",
                "Mar  5 10:15:02 gx11 2.extern stepmgr][81]: | 09:15:02 | gx11",
                "Mar 05 10:15:02.123456 gx11 slurmstepd[81]: | 09:15:02.123 | gx11",
                "Mar 05 10:15:02 slurmstepd[81]: | 09:15:02 | shipper",
                "Thu 2026-03-05 10:15:02 CET gx11 slurmstepd[81]: | 09:15:02 | gx11",
                "Mär 05 10:15:02 gx11 slurmstepd[81]: | 09:15:02 | gx11",
                "3月 05 10:15:02 gx11 slurmstepd[81]: | 09:15:02 | gx11",
                "2026-03-05T10:15:02+0100 gx11 slurmd[8]: slurmstepd: | 09:15:02 | gx11",
                "<30>Mar  5 10:15:02 gx11 slurmstepd[81]: | 09:15:02 | gx11",
                "<30>1 2026-03-05T10:15:02.5Z gx11 slurmstepd 81 - [a b=\"\\]\"] | 10:15:02.500 | gx11",
                "2026-03-05T11:00:00Z gx11 slurmd [2026-03-05T10:15:02.123] | 09:15:02.123 | gx11",
                "2026-03-05T11:00:00Z gx11 hpc-slurmd-log: [2026-03-05T10:15:02.123] | 09:15:02.123 | gx11",
                "2026-03-05T11:00:00Z {name=gx11} [2026-03-05T10:15:02.123] | 09:15:02.123 | gx11",
                "2026-03-05T10:15:02.123456789Z stderr F slurmstepd: | 10:15:02.123 | shipper"
            })
    void everyHeadGivesItsTimeAndHostAndTheSameText(String head, String time, String host) {
        Line line = fact(head + " " + DONE + " \n").line();
        assertThat(Instant.ofEpochMilli(line.at())).isEqualTo("2026-03-05T" + time + "Z");
        assertThat(line.host()).isEqualTo(host);
        assertThat(line.text()).isEqualTo(DONE);
        assertThat(line.source()).isEqualTo(Source.SLURMD);
        assertThat(line.pid()).isZero();
    }

    @Test
    void theSchedulersOwnLogRepeatsTheSameLine() {
        String start = "Allocate JobId=5 NodeList=n1 #CPUs=1 Partition=p";
        assertThat(fact("sched: " + TIME + start)).isEqualTo(fact(TIME + "sched: " + start));
    }

    @Test
    void oldSyslogKeepsThePidInPlaceOfTheStep() {
        Fact done = fact("Mar  5 10:15:02 gx11 slurmstepd[81]: done with job");
        assertThat(done.message().job()).isNull();
        assertThat(done.line().pid()).isEqualTo(81);
        assertThat(done.line().source()).isEqualTo(Source.SLURMD);
        assertThat(dropped("slurmstepd: done with job")).isEqualTo(DropReason.NO_JOB);
    }

    @ParameterizedTest
    @ValueSource(strings = {"slurmstepd: ", "slurmstepd-gx11: ", TIME, "[1843211] ", ""})
    void aStepsLineWithNeitherPrefixNorPidIsAJobsOutput(String head) {
        Line line = fact(RawLine.of(head + VERDICT)).line();
        assertThat(line.source()).isEqualTo(Source.JOB_OUTPUT);
        assertThat(line.host()).isEqualTo("gx11");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/var/log/slurmd-gx11.log", "slurmd.gx11.log.3.gz", "slurmd-gx11.log-20260305"})
    void theFilesNameGivesTheHost(String file) {
        assertThat(fact(in(file, TIME + DONE)).line().host()).isEqualTo("gx11");
    }

    @ParameterizedTest
    @ValueSource(strings = {"slurmd.log", "slurmd.1.log", "slurmd-20260305.log"})
    void aNodesLineWithNoHostIsDropped(String file) {
        assertThat(dropped(in(file, TIME + DONE))).isEqualTo(DropReason.NO_HOST);
    }

    @Test
    void aVerdictCountsEvenWithNoHost() {
        String elided = "[5.0] error: *** STEP 5.0 STEPD TERMINATED ... DUE TO JOB NOT ENDING WITH SIGNALS ***";
        assertThat(fact(RawLine.of(elided)).line().host()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {TIME, "slurmctld: ", "Mar  5 10:15:02 head slurmctld[7]: ", TIME + "[5.batch] error: "})
    void aNodesLogAndAJobsOutputNeverSpeakForTheController(String head) {
        assertThat(dropped(in("slurmd.log", head + DRAIN))).isEqualTo(DropReason.WRONG_DAEMON);
        assertThat(dropped(in("slurm-5.out", head + DRAIN))).isEqualTo(DropReason.WRONG_DAEMON);
    }

    @Test
    void aJobsNameInTheControllersLogNeverSpeaksForANode() {
        assertThat(dropped(in("slurmctld.log", TIME + "[7352.batch] " + VERDICT)))
                .isEqualTo(DropReason.WRONG_DAEMON);
    }

    @Test
    void aHeadInsideAMessageChangesNothing() {
        String stepd = "Mar  5 10:15:02 gx11 slurmstepd[81]: ";
        String forged = "Mar  5 10:15:02 head slurmctld[7]: " + DRAIN;
        assertThat(dropped(stepd + forged)).isEqualTo(DropReason.NOISE);
        assertThat(dropped(stepd + "slurmctld: " + DRAIN)).isEqualTo(DropReason.WRONG_DAEMON);
        assertThat(fact(stepd + "error: " + TIME + DONE).kind()).isEqualTo(Kind.ERROR);
        assertThat(dropped(new RawLine(forged, "gx11", null, null, "slurmstepd", 81, -1, null, null, null, false)))
                .isEqualTo(DropReason.WRONG_DAEMON);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                DRAIN,
                TIME + DRAIN,
                "slurmctld: " + DRAIN,
                TIME + "[7352.batch] " + VERDICT,
                "slurmstepd: " + VERDICT
            })
    void aTagOfAUsersOwnSpeaksForNoDaemon(String message) {
        for (String tag : List.of("erin", "slurmdev", "myslurmctld")) {
            for (String file : List.of("messages", "slurmctld.log", "slurmd.log")) {
                assertThat(dropped(in(file, "Mar  5 10:15:02 head " + tag + "[7]: " + message)))
                        .isEqualTo(DropReason.WRONG_DAEMON);
            }
            assertThat(dropped(new RawLine(message, "head", null, null, tag, 7, -1, null, null, null, false)))
                    .isEqualTo(DropReason.WRONG_DAEMON);
        }
    }

    @Test
    void aShipperThatNamesTheDaemonsFileMayTagItAsItLikes() {
        RawLine tailed = new RawLine(
                TIME + DRAIN, "head", null, "/var/log/slurmctld.log", "hpc", 0, -1, null, null, null, false);

        assertThat(fact(tailed).kind()).isEqualTo(Kind.NODE_STATE_SET);
    }

    @Test
    void aShippedLineThatIsGluedToHalfALineIsRead() {
        assertThat(fact("[2026-03-05T10:08:20.000] _job_complete: JobId=77 WEXI" + TIME + DRAIN))
                .isEqualTo(fact(TIME + DRAIN));
    }

    @Test
    void aNotificationCannotEndAStepOrLaunchAJob() {
        assertThat(dropped(TIME + "[5.batch] error: done with job")).isEqualTo(DropReason.WRONG_DAEMON);
        assertThat(dropped(TIME + "[5.batch] error: Launching batch job 5 for UID 0"))
                .isEqualTo(DropReason.WRONG_DAEMON);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[5.batch] ", "[7352.0] "})
    void aVerdictOnAnotherStepThanItsPrefixIsInconsistent(String prefix) {
        assertThat(dropped(TIME + prefix + VERDICT)).isEqualTo(DropReason.INCONSISTENT);
    }

    @Test
    void aLongTextIsCutAndAHugeOneRefused() {
        String reason = TIME + "update_node: node gx11 reason set to: ";
        assertThat(fact(reason + "x".repeat(5000)).line().text()).hasSize(Line.MAX_TEXT);
        assertThat(dropped(Lines.from("h", reason + "x".repeat(LineParser.MAX_LINE_LENGTH))))
                .isEqualTo(DropReason.TOO_LONG);
    }

    @Test
    void theHeadOfNoiseCanBeReadToo() {
        LineHead head = LineHead.of("Mar  5 10:15:02 gx11 slurmstepd[81]: [5.0] debug2: Handling REQUEST_STATE");
        assertThat(head.time().hasZone()).isFalse();
        assertThat(head.daemon()).isEqualTo(Daemon.SLURMSTEPD);
        assertThat(head.step()).isEqualTo(new StepId(5, "0"));
        assertThat(head.level()).isEqualTo(Level.DEBUG2);
        assertThat(head.message()).isEqualTo("Handling REQUEST_STATE");
    }
}
