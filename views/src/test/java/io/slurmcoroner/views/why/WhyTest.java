package io.slurmcoroner.views.why;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.engine.why.AskedJob;
import io.slurmcoroner.engine.why.JobAnswer;
import io.slurmcoroner.engine.why.JobHistory;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.schemas.TriggerKind;
import io.slurmcoroner.views.support.Examples;
import io.slurmcoroner.views.text.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From log lines to the answer. */
class WhyTest {
    private final Story story = new Story();

    /** Each line starts with its minute and second. */
    private void log(String file, String... lines) {
        String host = file.equals("slurmctld.log") ? "head" : "cn01";
        for (String line : lines) {
            story.add(file, host, "[2026-03-05T10:" + line.substring(0, 5) + ".000]" + line.substring(5));
        }
    }

    /** Job 4101 of uid 1001 starts at 10:00:00 on cn01, and the controller then logs these lines. */
    private void controller(String... lines) {
        log("slurmctld.log", after("00:00 sched: Allocate JobId=4101 NodeList=cn01 #CPUs=8 Partition=batch", lines));
    }

    private void node(String... lines) {
        log("slurmd-cn01.log", after("00:00 Launching batch job 4101 for UID 1001", lines));
    }

    private static String[] after(String first, String... rest) {
        return Stream.concat(Stream.of(first), Stream.of(rest)).toArray(String[]::new);
    }

    private static String cancelled(String time, long job, String cause) {
        return time + " [" + job + ".batch] error: *** JOB " + job + " ON cn01 CANCELLED AT 2026-03-05T10:" + time
                + cause + " ***";
    }

    private static String done(String time, long job) {
        return time + " [" + job + ".batch] done with job";
    }

    private static String request(String time, String job, int uid) {
        return time + " _slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=" + job + " uid " + uid;
    }

    private String why(String job) {
        Findings found = story.analyze();
        return why(job, found.kills(), found.incidents(), found.refusals());
    }

    private static String why(
            String job, List<KillRecord> kills, List<Incident> incidents, List<RefusedCancel> refusals) {
        JobHistory history = JobHistory.gather(
                AskedJob.parse(job),
                JobHistory.Records.of(kills),
                JobHistory.Records.of(incidents),
                JobHistory.Records.of(refusals));
        JobAnswer reply = JobAnswer.of(history, JobAnswer.Basis.FILES, Times.UTC::full);
        return Examples.printed(layout -> WhyText.print(reply, layout, Times.UTC));
    }

    @Test
    void aCancelByTheOwner() {
        controller(request("20:00", "4101", 1001));
        node(cancelled("20:00", 4101, ""), done("20:02", 4101));

        assertThat(why("4101"))
                .startsWith("Job 4101 was cancelled at 2026-03-05 10:20:00 UTC.\n")
                .contains("its owner's account, uid 1001", "had run for 20 min in partition batch", "ended within 2 s")
                .contains("REQUEST_KILL_JOB");
    }

    @Test
    void aCancelByRoot() {
        controller(request("20:00", "4101", 0));
        node(cancelled("20:00", 4101, ""), done("20:02", 4101));

        assertThat(why("4101"))
                .startsWith("Job 4101 was cancelled")
                .contains("came from root")
                .doesNotContain("owner");
    }

    @Test
    void aCancelThatOnlyTheNodeLoggedBlamesNobody() {
        node(cancelled("20:00", 4101, ""), done("20:02", 4101));

        assertThat(why("4101")).startsWith("Job 4101 was cancelled").contains("do not say who");
    }

    @Test
    void aRequestThatNoNodeConfirmsIsOnlyProbablyACancel() {
        controller(request("20:00", "4101", 1001));

        assertThat(why("4101")).startsWith("Job 4101 was probably cancelled").contains("a mere signal");
    }

    @Test
    void aRequestForAJobThatNeverRanIsOnlyARequest() {
        controller(request("20:00", "4200", 1001));

        assertThat(why("4200"))
                .startsWith("Slurm received a request")
                .contains("probably still waiting")
                .doesNotContain("was cancelled");
    }

    @Test
    void aCancelledStepIsNotACancelledJob() {
        controller("30:00 _job_complete: JobId=4101 WEXITSTATUS 0", "30:00 _job_complete: JobId=4101 done");
        node(
                "20:00 [4101.0] error: *** STEP 4101.0 ON cn01 CANCELLED AT 2026-03-05T10:20:00 ***",
                "20:01 [4101.0] done with job",
                done("30:00", 4101));

        assertThat(why("4101")).startsWith("Step 0 of job 4101 was cancelled");
    }

    @Test
    void aTimeLimit() {
        controller("30:00 Time limit exhausted for JobId=4101");
        node(cancelled("30:00", 4101, " DUE TO TIME LIMIT"), done("30:01", 4101));

        assertThat(why("4101"))
                .startsWith("Job 4101 hit a time limit at 2026-03-05 10:30:00 UTC")
                .contains("--time");
    }

    @Test
    void aPreemptionAndTheCancelOfTheNextRunAreToldApart() {
        controller(
                "05:00 preempted JobId=4101 has been requeued to reclaim resources for JobId=4102",
                "05:02 Requeuing JobId=4101",
                "30:00 sched: Allocate JobId=4101 NodeList=cn01 #CPUs=8 Partition=batch",
                request("40:00", "4101", 1001));
        node(
                cancelled("05:00", 4101, " DUE TO PREEMPTION"),
                done("05:01", 4101),
                "30:00 Launching batch job 4101 for UID 1001",
                cancelled("40:00", 4101, ""),
                done("40:01", 4101));

        assertThat(why("4101"))
                .containsSubsequence(
                        "Killed run 1 of 2",
                        "Job 4101 was preempted at 2026-03-05 10:05:00",
                        "had run for 5 min",
                        "Killed run 2 of 2",
                        "Job 4101 was cancelled at 2026-03-05 10:40:00",
                        "had run for 10 min");
    }

    @Test
    void aMemoryKill() {
        controller("10:00 _job_complete: JobId=4101 OOM failure", "10:00 _job_complete: JobId=4101 done");
        node(
                "10:00 [4101.batch] error: Detected 1 oom_kill event in StepId=4101.batch. Some of the step tasks have been OOM Killed.",
                done("10:00", 4101));

        assertThat(why("4101")).startsWith("Job 4101 ran out of memory").contains("--mem", "oom_kill");
    }

    @Test
    void aNodeFailure() {
        controller(
                "12:00 Killing JobId=4101 on failed node cn01", "12:00 error: Nodes cn01 not responding, setting DOWN");

        assertThat(why("4101"))
                .startsWith("Job 4101 was killed at 2026-03-05 10:12:00 UTC because node cn01 went out of service.")
                .contains("failed node cn01", "cn01 went down: it stopped responding.");
    }

    @Test
    void aJobThatWouldNotDieNamesTheNodeThatItCost() {
        controller(
                request("20:00", "4101", 1001),
                "21:30 update_node: node cn01 reason set to: Kill task failed",
                "21:30 update_node: node cn01 state set to DRAINING");
        node(
                cancelled("20:00", 4101, ""),
                "21:30 [4101.batch] error: *** JOB 4101 STEPD TERMINATED ON cn01 AT 2026-03-05T10:21:30 DUE TO JOB NOT ENDING WITH SIGNALS ***",
                done("21:30", 4101));

        assertThat(why("4101"))
                .startsWith("Job 4101 was cancelled")
                .containsOnlyOnce("did not end on cn01")
                .contains("took cn01 out of service", "A guess")
                .doesNotContain("ended within", "do not show why");
    }

    @Test
    void anArrayTaskIsFoundByEitherIdAndTheBareIdGivesEveryTask() {
        log(
                "slurmctld.log",
                "00:00 sched: Allocate JobId=4100_3(4103) NodeList=cn01 #CPUs=1 Partition=batch",
                "00:00 sched: Allocate JobId=4100_30(4130) NodeList=cn01 #CPUs=1 Partition=batch",
                request("10:00", "4100_3", 1001),
                request("20:00", "4100", 0));
        log(
                "slurmd-cn01.log",
                cancelled("10:00", 4103, ""),
                done("10:01", 4103),
                cancelled("20:00", 4130, ""),
                done("20:01", 4130));

        assertThat(why("4100_3"))
                .startsWith("Job 4100_3 (job id 4103) was cancelled at 2026-03-05 10:10:00")
                .contains("came from uid 1001")
                .doesNotContain("4130")
                .isEqualTo(why("4103"));
        assertThat(why("4100")).containsSubsequence("Job 4100_3 (", "Job 4100_30 (", "came from root");
    }

    @Test
    void aTaskThatNoLineNamesIsNotSaidToHaveBeenCancelledWithItsArray() {
        controller(request("20:00", "4200", 1001));

        assertThat(why("4200_6"))
                .startsWith("These logs show no kill of job 4200_6 itself")
                .contains("a request to cancel or signal job 4200 at");
    }

    @Test
    void aComponentOfAHeterogeneousJob() {
        log(
                "slurmctld.log",
                "00:00 sched/backfill: _start_job: Started JobId=4100+0(4100) in batch on cn01",
                "00:00 sched/backfill: _start_job: Started JobId=4100+1(4101) in batch on cn02",
                request("10:00", "4100", 1001));

        assertThat(why("4100+1")).startsWith("Job 4100+1 (job id 4101) was").doesNotContain("Job 4100+0");
        assertThat(why("4100")).contains("Job 4100+0", "Job 4100+1");
    }

    @ParameterizedTest
    @CsvSource({
        "'Job can not be altered now, try again later', between two states",
        "Access/permission denied, Only a job's owner",
        "Invalid job id specified, knew no such job"
    })
    void aRefusedCancelIsExplainedAndIsNoKill(String error, String explanation) {
        controller(
                request("20:00", "4101", 1002),
                "20:00 _slurm_rpc_kill_job: job_str_signal() uid=1002 JobId=4101 sig=9 returned: " + error);

        assertThat(why("4101"))
                .startsWith("Slurm refused a request by uid 1002")
                .contains(error, explanation, "no kill of job 4101")
                .doesNotContain("was cancelled");
    }

    @Test
    void aJobThatWasNeverSeenGetsNoInventedCause() {
        controller(request("20:00", "4101", 1001));

        assertThat(why("410"))
                .startsWith("These logs show no kill of job 410.\n")
                .contains("may have ended by itself", "may not cover", "sacct --duplicates -j 410 ");
    }

    @Test
    void aLargeArrayIsCountedAndOnlyItsLastTasksAreTold() {
        List<String> lines = new ArrayList<>();
        for (int task = 1; task <= 200; task++) {
            lines.add("00:00 sched: Allocate JobId=4100_" + task + "(" + (5000 + task)
                    + ") NodeList=cn01 #CPUs=1 Partition=batch");
            lines.add("30:00 Time limit exhausted for JobId=4100_" + task + "(" + (5000 + task) + ")");
        }
        log("slurmctld.log", lines.toArray(String[]::new));

        assertThat(why("4100")).startsWith("These logs hold 200 kills").contains("time limit: 200");
        assertThat(why("4100").lines().filter(line -> line.startsWith("Job "))).hasSize(10);
    }

    @Test
    void aRequestForARangeOfTasksCoversThoseTasksOnly() {
        AskedJob task = AskedJob.parse("4100_7");

        assertThat(List.of("4100", "4100_7", "4100_[1-9]", "4100_[1,3-9:2]", "4100_[5-20%4]"))
                .allMatch(task::isCoveredBy);
        assertThat(List.of("410", "4100_70", "4100+7", "4100_[1-6,8]", "4100_[2-9:2]", "41_[7]"))
                .noneMatch(task::isCoveredBy);
    }

    @Test
    void aJobIsFoundAsTheControllerLogsItAndTasksByTheirRange() {
        for (int task = 1; task <= 4; task++) {
            String job = "JobId=4100_" + task + "(" + (5000 + task) + ")";
            log(
                    "slurmctld.log",
                    "00:00 sched: Allocate " + job + " NodeList=cn01 #CPUs=1 Partition=batch",
                    "30:00 Time limit exhausted for " + job);
        }

        assertThat(why("JobId=5002")).startsWith("Job 4100_2 ").isEqualTo(why("JobId=4100_2(5002)"));
        assertThat(why("4100_[1-3]"))
                .contains("Job 4100_1 ", "Job 4100_2 ", "Job 4100_3 ")
                .doesNotContain("4100_4");
        assertThat(why("4100_[7-9]")).contains("no kill of job 4100_[7-9]", "-j '4100_[7-9]'");
        assertThatThrownBy(() -> AskedJob.parse("4100_[3-1]")).hasMessageContaining("is no job id");
    }

    @Test
    void theRecordsFieldsSayWhetherOnlyAStepWasKilledAndTheJobRequeued() {
        KillRecord kill = Examples.cleanKill(4101, Duration.ofSeconds(1));
        kill.setTimeouts(Examples.DEFAULT_TIMEOUTS);
        kill.getTrigger().setKind(TriggerKind.time_limit);
        kill.getSequences().get(0).setStep("2");
        assertThat(why("4101", List.of(kill), List.of(), List.of()))
                .startsWith("Job 4101 hit a time limit")
                .doesNotContain("queue");

        kill.setStepsOnly(true);
        kill.setRequeued(true);

        assertThat(why("4101", List.of(kill), List.of(), List.of()))
                .startsWith("Step 2 of job 4101 hit a time limit")
                .contains("back in the queue");
    }
}
