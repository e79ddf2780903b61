package io.slurmcoroner.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Action;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Hint;
import io.slurmcoroner.schemas.HistoryWindow;
import io.slurmcoroner.schemas.Incident;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiagnosisTest {
    @ParameterizedTest
    @CsvSource({
        "stuck-batch,task_survived_sigkill",
        "leftover,leftover_process",
        "extern-step,extern_step",
        "slow-epilog,epilog"
    })
    void realHangsGetTheirTrueCauseAndNoOther(String sample, Cause cause) {
        assertThat(Story.sample(sample).incidents().get(0).getHints())
                .extracting(Hint::getCause)
                .containsExactly(cause);
    }

    @Test
    void aHangOnANodeThatWasDrainedByHandIsOneFault() {
        Story story = new Story()
                .drain(0, "a1", "ticket 4711")
                .hang("a1", 600, 7, 1001)
                .state(2000, "a1", "IDLE")
                .hang("a1", 9000, 8, 1001);

        assertThat(story.incidents())
                .hasSize(3)
                .noneMatch(incident -> incident.getHistory().getRepeatOffender());
    }

    @Test
    void aVerdictAtAnUnexpectedTimeGetsNoGuess() {
        Incident incident = new Story()
                .cancelLine("a1", 0, 7, "0")
                .verdict("a1", 180, 7, "0")
                .incident();

        assertThat(incident.getHints()).isEmpty();
        assertThat(incident.getSummary()).contains("cause unknown");
    }

    @Test
    void theKernelsLinesNameTheServerEvenWhenTheHostIsNotTheNodeName() {
        Story story = new Story()
                .node(
                        "nid7",
                        90,
                        "[7.0] error: *** STEP 7.0 STEPD TERMINATED ON a1 AT 2026-03-05T10:01:30 DUE TO JOB NOT ENDING WITH SIGNALS ***")
                .syslog("nid7", 0, "kernel: nfs: server fs1 not responding, still trying");

        Hint hint =
                new Stages().feed(story).settle().incidents().get(0).getHints().get(0);

        assertThat(hint.getCause()).isEqualTo(Cause.filesystem);
        assertThat(hint.getSubject()).contains("fs1");
    }

    @Test
    void kernelLinesFromHoursBeforeAreNoEvidence() {
        Story story = new Story()
                .hang("a1", 9000, 7, 1001)
                .syslog("a1", 0, "kernel: nfs: server fs1 not responding, still trying");

        assertThat(story.incident().getHints()).extracting(Hint::getCause).doesNotContain(Cause.filesystem);
    }

    @Test
    void aLostNodeIsNotBlamedOnTheTaskAndIsToBeSetDown() {
        Incident incident = new Story()
                .cancelLine("a1", 0, 7, "0")
                .controller(40, "error: Nodes a1 not responding")
                .resend(100, 7, "a1")
                .incident();

        assertThat(incident.getHints()).extracting(Hint::getCause).containsExactly(Cause.node_unresponsive);
        assertThat(incident.getActions()).extracting(Action::getKind).containsExactly(ActionKind.set_down);
    }

    @Test
    void aResumeNamesTheCheckToRunFirst() {
        assertThat(new Story().hang("a1", 0, 7, 1001).incident().getActions())
                .filteredOn(action -> action.getKind() == ActionKind.resume)
                .extracting(Action::getCheck, Action::getCommand)
                .containsExactly(tuple(
                        List.of("ssh", "a1", "coroner-job-gone", "7"),
                        List.of("scontrol", "update", "NodeName=a1", "State=RESUME")));
    }

    @ParameterizedTest
    @ValueSource(ints = {-300, 300})
    void nothingResumesANodeThatAnAdministratorDrainedBeforeOrAfter(int seconds) {
        assertThat(new Story()
                        .hang("a1", 0, 7, 1001)
                        .drain(seconds, "a1", "DIMM B2")
                        .incidents())
                .flatExtracting(Incident::getActions)
                .isNotEmpty()
                .noneMatch(action -> action.getCommand().toString().contains("RESUME"));
    }

    @Test
    void threeUsersHangsMakeARepeatOffenderToHold() {
        Incident third = thirdHang(1001, 1002, 1003);

        assertThat(third.getHistory().getLast7Days()).isEqualTo(new HistoryWindow(2, 2, 2));
        assertThat(third.getActions())
                .extracting(Action::getKind)
                .contains(ActionKind.hold)
                .doesNotContain(ActionKind.resume);
    }

    @Test
    void oneUsersHangsDoNot() {
        assertThat(thirdHang(1001, 1001, 1001).getHistory().getRepeatOffender()).isFalse();
    }

    @Test
    void norDoesARebootResumeANodeThatWasDrainedAfterItsJobStuckInCompleting() {
        assertThat(new Story().resend(0, 7, "a1").drain(300, "a1", "DIMM B2").incidents())
                .flatExtracting(Incident::getActions)
                .filteredOn(action -> action.getKind() == ActionKind.reboot)
                .extracting(Action::getCommand)
                .containsExactly(List.of("scontrol", "reboot", "a1"));
    }

    @Test
    void aGoneProcessIsNoReasonToResumeANodeThatWasOutForAnotherFault() {
        Story story = new Story()
                .controller(-60, "error: job_epilog_complete: JobId=6 epilog error on a1, draining the node")
                .hang("a1", 0, 7, 1001);

        assertThat(story.incidents().get(1).getActions())
                .anyMatch(action -> action.getKind() == ActionKind.hold)
                .noneMatch(action -> action.getCommand().toString().contains("RESUME"));
    }

    @Test
    void oneTasksExitMakesNoLeftoverOfAStepThatSlurmNeverGivesUpOn() {
        Story story = new Story()
                .cancelLine("a1", 0, 7, "0")
                .node("a1", 0.1, "[7.0] task 0 (4711) exited. Killed by signal 15.")
                .resend(100, 7, "a1");

        assertThat(story.incident().getHints()).extracting(Hint::getCause).containsExactly(Cause.task_survived_sigkill);
    }

    @ParameterizedTest
    @CsvSource({"60,leftover_process", "65,task_survived_sigkill"})
    void whereKillWaitIsSoShortThatBothDelaysFitTheNearerWins(int delay, Cause cause) {
        Story story = new Story().cancelLine("a1", 0, 7, "0").verdict("a1", delay, 7, "0");

        assertThat(story.withKillWait(5).incident().getHints())
                .extracting(Hint::getCause)
                .containsExactly(cause);
    }

    @Test
    void aLostGpuExplainsAHangBetterThanATaskThatIsMerelyBlocked() {
        Story story = new Story()
                .hang("a1", 0, 7, 1001)
                .syslog("a1", -30, "kernel: NVRM: Xid (PCI:0000:3b:00): 79, GPU has fallen off the bus.")
                .syslog("a1", 100, "kernel: INFO: task python:4711 blocked for more than 120 seconds.");

        assertThat(story.incident().getSummary()).contains("likely cause: a GPU");
    }

    @Test
    void killFailuresOfUnknownJobsMayAllBeOneUsersAndMakeNoRepeatOffender() {
        Story story = new Story().state(1000, "a1", "IDLE").state(87_400, "a1", "IDLE");
        IntStream.range(0, 3).forEach(day -> story.drain(86_400 * day, "a1", "Kill task failed"));

        assertThat(story.incidents().get(2).getHistory().getRepeatOffender()).isFalse();
    }

    @Test
    void threeOutagesMakeARepeatOffender() {
        Story story = new Story().state(1000, "a1", "IDLE").state(87_400, "a1", "IDLE");
        IntStream.range(0, 3).forEach(day -> story.drain(86_400 * day, "a1", "NHC: ECC errors"));

        assertThat(story.incidents().get(2).getHistory().getRepeatOffender()).isTrue();
    }

    @Test
    void aSlowStepDoesNotHideAnEpilogThatTookLonger() {
        Story story = new Story()
                .cancelLine("a1", 0, 7, "0")
                .done("a1", 50, 7, "0")
                .resend(100, 7, "a1")
                .node("a1", 350, "epilog for job 7 ran for 300 seconds");

        assertThat(story.incident().getHints()).extracting(Hint::getCause).containsExactly(Cause.epilog);
    }

    private static Incident thirdHang(long... uids) {
        Story story = new Story().state(1000, "a1", "IDLE").state(87_400, "a1", "IDLE");
        IntStream.range(0, 3).forEach(day -> story.hang("a1", 86_400 * day, 7 + day, uids[day]));
        return story.incidents().get(2);
    }
}
