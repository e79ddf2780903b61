package io.slurmcoroner.cli.why;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Coroner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What doctor and the review say of the controller itself. */
class ControllerLogTest {
    private static final String RESTARTS = """
            [2026-03-04T09:00:00.000] slurmctld version 26.05.3 started on cluster lab(7)
            [2026-03-04T09:10:00.000] error: Munge decode failed: Invalid credential
            [2026-03-05T10:00:00.000] slurmctld version 26.05.3 started on cluster lab(7)
            [2026-03-05T10:00:01.000] error: MPI: Cannot create context for mpi/pmix_v4
            [2026-03-05T10:05:00.000] error: slurm_receive_msg [192.0.2.1:4001]: Zero Bytes were transmitted or received
            [2026-03-05T10:06:00.000] error: slurm_receive_msg [192.0.2.2:4002]: Zero Bytes were transmitted or received
            """;

    @TempDir
    Path folder;

    private String run(String log, String... command) throws IOException {
        Path file = Files.writeString(folder.resolve("slurmctld.log"), log);
        return Coroner.run(Stream.concat(Stream.of(command), Stream.of("--timezone", "UTC", file.toString()))
                        .toArray())
                .out();
    }

    private static String jobs(String start) {
        return IntStream.range(1, 5)
                .mapToObj(job -> ("[2026-03-05T11:00:00.000] _slurm_rpc_submit_batch_job: JobId=# InitPrio=1 usec=9\n"
                                + start + "[2026-03-05T11:09:00.000] _job_complete: JobId=# WEXITSTATUS 0\n")
                        .replace("#", Integer.toString(job)))
                .collect(Collectors.joining());
    }

    @Test
    void doctorCountsStartsAndErrorsButNoRoutineOne() throws IOException {
        assertThat(run(RESTARTS, "doctor"))
                .contains("started 2 times")
                .containsSubsequence("2  error: slurm_receive_msg", "1  error: Munge", "different keys")
                .doesNotContain("pmix");
    }

    @Test
    void theReviewCountsThoseOfItsPeriod() throws IOException {
        assertThat(run(RESTARTS, "report", "--format", "text", "--since", "2026-03-05"))
                .contains("started once, at 2026-03-05 10:00:00")
                .containsPattern("slurm_receive_msg.* 2\n")
                .doesNotContain("Munge");
    }

    @Test
    void doctorNamesTheFlagWhereBackfillsStartsAreMissing() throws IOException {
        String start = "[2026-03-05T11:01:00.000] sched/backfill: _start_job: Started JobId=# in batch on cn01\n";

        assertThat(run(RESTARTS + jobs(""), "doctor")).contains("no start for 4 jobs", "DebugFlags=Hetjob");
        assertThat(run(RESTARTS + jobs(start), "doctor")).doesNotContain("DebugFlags");
    }
}
