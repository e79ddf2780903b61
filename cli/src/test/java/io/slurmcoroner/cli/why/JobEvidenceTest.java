package io.slurmcoroner.cli.why;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Coroner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Answers from a job's state and from its own output. */
class JobEvidenceTest {
    private static final String TIMEOUT =
            "[Rank %d] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=88, OpType=ALLREDUCE)\n";

    @TempDir
    Path folder;

    private final List<Path> files = new ArrayList<>();

    private void file(String name, String text) throws IOException {
        files.add(Files.writeString(folder.resolve(name), text));
    }

    private String run(String... command) {
        return Coroner.run(
                        Stream.concat(Stream.concat(Stream.of(command), Stream.of("--timezone", "UTC")), files.stream())
                                .toArray())
                .out();
    }

    @Test
    void aStepOutOfMemoryUnderAJobThatTimedOutIsToldAsBoth() throws IOException {
        file("paste.txt", """
                              Start      State JobID               NodeList
                ------------------- ---------- ------------ ---------------
                2026-03-05T10:00:00    TIMEOUT 7                       cn01
                2026-03-05T10:00:00 OUT_OF_ME+ 7.0                     cn01
                2026-03-05T10:00:00  CANCELLED 7.batch                 cn01
                """);

        assertThat(run("why", "7"))
                .startsWith("According to sacct, job 7 hit its time limit.")
                .contains("Its step 0 ran out of memory on cn01", "--time", "--mem")
                .doesNotContain("Its batch step");
    }

    @Test
    void eachRunOfARequeuedJobIsTold() throws IOException {
        file("paste.txt", "JobID|State|ExitCode|FailedNode\n7|NODE_FAIL|1:0|cn02\n7|FAILED|137:0|\n");

        assertThat(run("why", "7")).containsSubsequence("failure of cn02", "exit code 137", "SIGKILL");
    }

    @Test
    void aWaitingJobsReasonIsExplained() throws IOException {
        file("paste.txt", "  40_[3-9]  batch  a  kim PD  0:00  1 (DependencyNeverSatisfied)\n");

        assertThat(run("why", "40_5")).contains("was waiting", "will never start");
        assertThat(run("why", "40_2")).doesNotContain("was waiting");
    }

    @Test
    void aRowTiesAnArrayTaskToTheIdThatItsNodeLogs() throws IOException {
        file("paste.txt", "JobID|JobIDRaw|State\n40_3|43|FAILED\n");
        file(
                "slurmd-cn01.log",
                "[2026-03-05T10:00:05.000] [43.batch] error: execve(): solve: No such file or directory\n");

        assertThat(run("why", "40_3")).contains("job 40_3 failed", "solve could not start");
    }

    @Test
    void sacctsJsonGetsTheCommandToRunInItsPlace() throws IOException {
        file("sacct.json", "{\n  \"jobs\": [\n    {\"job_id\": 7}\n  ]\n}\n");

        assertThat(run("why", "7")).contains("sacct -P --duplicates").doesNotContain("no line names it");
    }

    @Test
    void theJsonOfNodesShowsWhichAreOut() throws IOException {
        file("nodes.json", """
                {"nodes": [{"name": "cn01", "state": ["IDLE", "DRAIN"], "reason": "fan", "reason_changed_at": 1772702102},
                           {"name": "cn02", "state": ["IDLE"], "reason": ""}]}
                """);

        assertThat(run("status")).contains("cn01", "DRAIN", "fan").doesNotContain("cn02");
    }

    @Test
    void aTimeoutNamesWhoWaitedAndOpensNoIncident() throws IOException {
        file("slurm-7.out", IntStream.of(0, 1, 3).mapToObj(TIMEOUT::formatted).collect(Collectors.joining()));

        assertThat(run("analyze")).contains("job 7", "who waited, not who failed", "3 ranks logged that: 0-1, 3.");
        assertThat(run("analyze", "--format", "json")).isEmpty();
    }

    @Test
    void aCauseIsToldBeforeWhatFollowedFromItAndOnlyItsLineIsQuoted() throws IOException {
        file(
                "slurm-7.out",
                "token=hunter2\n 9%|#  | 39/434 [00:06<00:38, 10.19it/s]RuntimeError: CUDA error: uncorrectable ECC error encountered\n"
                        + TIMEOUT.formatted(1)
                        + "torch.distributed.elastic.multiprocessing.errors.ChildFailedError: hunter2\n");

        assertThat(run("why", "7"))
                .contains("fault of the GPU", "job output  RuntimeError: CUDA error")
                .doesNotContain("hunter2", "it/s", "Watchdog");
    }

    @Test
    void pythonsLastExceptionIsToldAndAWarningIsNot() throws IOException {
        file("train_4101.log", "UserWarning: CUDA out of memory, falling back\nKeyError: 'a'\nValueError: no rows\n");

        assertThat(run("why", "4101"))
                .startsWith("From the output of job 4101")
                .contains("ValueError: no rows")
                .doesNotContain("KeyError", "GPU");
        assertThat(run("why", "4102")).doesNotContain("ValueError");
    }

    @Test
    void anErrorThatTheProgramOutlivedIsNotCalledItsEnd() throws IOException {
        file("slurm-7.out", "OSError: [Errno 116] Stale file handle\n" + "step done\n".repeat(3000));

        assertThat(run("why", "7")).contains("may not be what ended the job");
    }

    @Test
    void inAPasteLinesWithNoTimeOrIdGoWithTheJobThatFollowsThem() throws IOException {
        file("paste.txt", """
                slurmstepd: error: *** STEP 7.0 ON cn01 CANCELLED AT 2026-03-02T10:00:00 DUE TO TIME LIMIT ***
                OSError: [Errno 122] Disk quota exceeded
                loading 9%| [00:06<00:38, 10.19it/s]srun: error: cn04: task 1: Bus error
                srun: Terminating StepId=8.0
                slurmstepd: error: *** STEP 8.0 ON cn02 CANCELLED AT 2026-03-02T14:30:00 ***
                """);

        assertThat(run("why", "8")).contains("a task failed", "crashed on cn04", "disk quota");
        assertThat(run("why", "7")).doesNotContain("cn04", "quota");
        assertThat(run("analyze")).containsSubsequence("Job 7 hit a time limit", "job 8 was killed");
    }

    @Test
    void analyzeTellsOfNoJobWhereThereAreMany() throws IOException {
        file(
                "paste.txt",
                "JobID|State\n"
                        + IntStream.range(1, 9)
                                .mapToObj(job -> job + "|FAILED\n")
                                .collect(Collectors.joining()));

        assertThat(run("analyze")).doesNotContain("According to sacct");
    }

    @Test
    void allTheNodesThatRefusedAreNamed() throws IOException {
        file(
                "paste.txt",
                IntStream.range(100, 400)
                        .mapToObj(node -> "srun: error: Task launch for StepId=7.0 failed on node cn" + node
                                + ": Invalid job credential\n")
                        .collect(Collectors.joining()));

        assertThat(run("why", "7")).contains("300 nodes", "cn[100-399]", "munge key");
    }

    @Test
    void aRebootThatACompletingJobWouldHoldBackComesAfterADown() throws IOException {
        file("slurmctld.log", """
                [2026-03-05T08:00:00.000] sched: Allocate JobId=7 NodeList=cn01 #CPUs=4 Partition=batch
                [2026-03-05T09:01:31.100] update_node: node cn01 reason set to: Kill task failed (JobId=7 StepId=batch)
                [2026-03-05T09:01:31.100] update_node: node cn01 state set to DRAINING
                [2026-03-05T09:02:40.000] Resending TERMINATE_JOB request JobId=7 Nodelist=cn01
                """);

        assertThat(run("analyze")).containsSubsequence("State=DOWN", "scontrol reboot");
    }

    @Test
    void whyHasTheExplanationsThatDoNotEndAJobToo() throws IOException {
        file("slurmd-cn01.log", "[2026-03-05T10:00:05.000] [7.0] error: Munge decode failed: Invalid credential\n");

        assertThat(run("why", "7")).contains("different keys");
    }

    @Test
    void aMemoryKillIsFoundByTheJobsSluid() throws IOException {
        file(
                "slurmctld.log",
                "[2026-03-05T10:00:00.000] sched: Allocate JobId=7 SLUID=s5K1KKYAYG5D00 NodeList=cn01 #CPUs=1 Partition=p\n");
        file(
                "kern.log",
                "2026-03-05T10:05:00+00:00 cn01 kernel: oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),"
                        + "task_memcg=/system.slice/slurmstepd.scope/s5K1KKYAYG5D00/step_0/user,task=solve,pid=77,uid=1001\n");

        assertThat(run("why", "7")).contains("oom-kill:constraint");
    }

    @Test
    void whyNeverSaysThatNothingNamesAJobWhoseIdWasRead() throws IOException {
        String time = "[2026-03-05T10:00:00.000] ";
        List<String> forms = List.of(
                time + "debug2: _slurm_rpc_epilog_complete: JobId=# Node=cn01 usec=12",
                time + "backfill: Failed to start JobId=# in batch: Requested nodes are busy",
                time + "[#.extern] task/cgroup: _memcg_initialize: alloc=4096MB",
                time + "error: unable to remove /scratch/#/tmp: Device or resource busy",
                time + "error: JobId=1 depends on afterok:#",
                time + "job_submit/lua: moved job # to partition long",
                time + "_slurm_rpc_submit_batch_job: JobId=# InitPrio=1 usec=99",
                time + "_slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=#_[1-3] uid 1001",
                time + "_job_complete: JobId=# WEXITSTATUS 3",
                "Mar  5 10:00:00 cn01 slurmd[9]: task/affinity: batch_bind: job # CPU input mask for node: 0x3",
                "slurmstepd: error: execve(): /var/spool/slurmd/job0#/slurm_script: Permission denied",
                "slurmstepd: error: container_g_join(#) failed",
                "srun: error: Unable to confirm allocation for job #: Invalid job id specified",
                "scancel: error: Kill job error on job id #: Access/permission denied",
                "Submitted batch job #",
                "tail: cannot open 'slurm-#.out'",
                "Job ID: #",
                "Slurm Job_id=# Name=a Invalid dependency",
                "Slurm Array Summary Job_id=#_* (#) Name=a Failed, Mixed, ExitCode [0-1]",
                "#|solve|FAILED|1:0",
                "#.batch     batch   lab   1     FAILED      1:0",
                "JobID|Elapsed\n#|00:01:00",
                "JobId=# JobName=cut",
                "  #  batch  a  kim  R  0:05  1 cn01");
        String noise = time + "debug:  sched: Running job scheduler for default depth.\n";
        Random random = new Random(21);
        for (int round = 0; round < 3 * forms.size(); round++) {
            String id = Integer.toString(2 + random.nextInt((int) Math.pow(10, 1 + random.nextInt(8))));
            String form = forms.get(round % forms.size());
            String text =
                    noise.repeat(random.nextInt(3)) + form.replace("#", id) + "\n" + noise.repeat(random.nextInt(3));
            files.clear();
            file(
                    List.of("paste.txt", "slurmctld.log", "slurmd-cn01.log", "slurm-1.out")
                            .get(random.nextInt(4)),
                    text);

            assertThat(run("why", id))
                    .as(files + text)
                    .isNotBlank()
                    .doesNotContain("no line names it", "none of the lines");
        }
        assertThat(run("why", "999999999")).contains("no line names it");
    }
}
