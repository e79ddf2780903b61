package io.slurmcoroner.input.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a job's program prints stays with the reader of the file. */
class ProgramLinesTest {
    private static final ReadOptions EVERY_LINE =
            ReadOptions.of(host -> ZoneOffset.UTC, Instant.parse("2026-03-06T00:00:00Z"));

    @Test
    void ofAJobsOutputOnlySlurmsLinesGoOnToBeShipped() {
        String output = """
                api_key=hunter2
                2026-03-05T10:00:00+00:00 trainer error: hunter2 was refused
                RuntimeError: CUDA error: hunter2
                hunter2 9%| [00:06<00:38, 10.19it/s]srun: error: cn01: task 0: Aborted
                hunter2slurmstepd: error: *** JOB 7 ON cn01 CANCELLED AT 2026-03-05T10:00:01 ***
                """;
        List<String> lines = new ArrayList<>();

        new LogReader(EVERY_LINE)
                .read(
                        new ByteArrayInputStream(output.getBytes(StandardCharsets.UTF_8)),
                        "slurm-7.out",
                        line -> lines.add(line.message()));

        assertThat(lines)
                .containsExactly(
                        "srun: error: cn01: task 0: Aborted",
                        "slurmstepd: error: *** JOB 7 ON cn01 CANCELLED AT 2026-03-05T10:00:01 ***");
    }
}
