package io.slurmcoroner.connectors.ship;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.envelope.RawLine;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeOrderTest {
    private static final String START = "[2026-03-05T10:00:00.000] sched: Allocate JobId=7 NodeList=cn01";
    private static final String LAUNCH = "2026-03-05T10:00:01Z cn01 slurmd: Launching batch job 7 for UID 1001";
    private static final String UNDATED = "srun: error: cn01: task 0: Killed";
    private static final String CANCEL =
            "[2026-03-05T11:00:00.000] _slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=7 uid 1001";
    private static final String DONE = "2026-03-05T11:00:01Z cn01 slurmd: [7.0] done with job";

    @ParameterizedTest
    @ValueSource(ints = {1, 100, 1 << 20})
    void twoFilesComeOutAsOneLogAndALineWithNoTimeKeepsItsPlace(int bytesInPile) {
        List<String> sent = new ArrayList<>();
        TimeOrder order =
                new TimeOrder(bytesInPile, (key, value) -> sent.add(new String(value, StandardCharsets.UTF_8)));

        Stream.of(LAUNCH, UNDATED, DONE, START, CANCEL)
                .forEach(line -> order.add(RawLine.of(line), new byte[1], line.getBytes(StandardCharsets.UTF_8)));
        order.flush();
        order.flush();

        assertThat(sent).containsExactly(START, LAUNCH, UNDATED, CANCEL, DONE);
    }
}
