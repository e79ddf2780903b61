package io.slurmcoroner.cli.why;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Coroner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which node killed this job? */
class BlamedNodeTest {
    private static final String RUN = """
            [2026-03-05T09:00:00.000] sched: Allocate JobId=7 NodeList=gpu[1-4] #CPUs=8 Partition=batch
            [2026-03-05T10:00:00.000] _job_complete: JobId=7 WEXITSTATUS 1
            """;
    private static final String XID_79 =
            "2026-03-05T09:55:00+00:00 %s kernel: NVRM: Xid (PCI:0000:9a:00): 79, pid=0, GPU has fallen off the bus.\n";

    @TempDir
    Path folder;

    private String why(long job, String controller, String kernel) throws IOException {
        Files.writeString(folder.resolve("slurmctld.log"), controller);
        Files.writeString(folder.resolve("kern.log"), kernel);
        return Coroner.run("why", Long.toString(job), "--timezone", "UTC", folder)
                .out();
    }

    @Test
    void theNodeAndThePartLeadAndANodeInServiceIsToBeExcluded() throws IOException {
        assertThat(why(7, RUN, XID_79.formatted("gpu3")))
                .startsWith(
                        "Job 7 failed at 2026-03-05 10:00:00 UTC, probably because node gpu3 had a GPU fault (0000:9a:00).")
                .contains("sbatch --exclude=gpu3")
                .doesNotContain("ended by itself");
    }

    @Test
    void aFaultOnAnotherNodeIsNotBlamed() throws IOException {
        assertThat(why(7, RUN, XID_79.formatted("gpu9")))
                .startsWith("Job 7 ended by itself")
                .doesNotContain("gpu9");
    }

    @Test
    void whatSlurmItselfSaysIsNotCalledProbable() throws IOException {
        String lost = RUN.lines().findFirst().orElseThrow() + """

                [2026-03-05T10:00:00.000] Killing JobId=7 on failed node gpu2
                [2026-03-05T10:00:00.000] error: Nodes gpu2 not responding, setting DOWN
                """;
        assertThat(why(7, lost, ""))
                .startsWith("Job 7 was killed at 2026-03-05 10:00:00 UTC because node gpu2 went out of service.")
                .doesNotContain("probably", "--exclude");
    }

    @Test
    void aVictimBeyondTheHundredThatAnIncidentListsStillLearnsOfTheNode() throws IOException {
        String many = IntStream.rangeClosed(1, 150)
                .mapToObj(job -> RUN.replace("JobId=7", "JobId=" + job))
                .collect(Collectors.joining());
        assertThat(why(150, many, XID_79.formatted("gpu3")))
                .startsWith("Job 150 may have ended because node gpu3 had a GPU fault")
                .contains("lists only 100 of its 150 victims");
    }
}
