package io.slurmcoroner.input.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LineSkimmerTest {
    private static final Instant NOW = Instant.parse("2026-03-06T00:00:00Z");
    private static final ParseOptions OPTIONS = new ParseOptions("main", (cluster, host) -> ZoneId.of("Europe/Berlin"));
    private static final String STAMP = "[2026-03-05T10:15:02.201] ";
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final List<String> ODD = List.of(
            "0",
            "00",
            "007",
            "18",
            "9",
            "24",
            "29",
            "60",
            "10",
            "25",
            "4101",
            "999999999",
            "4294967294",
            "4294967291",
            "123456789012345678",
            "1234567890123456789",
            "",
            "x",
            "1 ",
            "[1-3]",
            "[3-1]",
            "[1-999999]",
            "(null)",
            "1,",
            "1:");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    slurmctld.log|_slurm_rpc_submit_batch_job: JobId=4101 InitPrio=4294901743 usec=389
                    slurmctld.log|sched: Allocate JobId=4101 NodeList=r1cn[01-02] #CPUs=2 Partition=gpu2
                    slurmctld.log|sched/backfill: _start_job: Started JobId=4100_3(4101) in batch on cn01
                    slurmctld.log|_job_complete: JobId=4100+1(4101) WEXITSTATUS 0
                    slurmctld.log|_job_complete: JobId=4101 WTERMSIG 9
                    slurmctld.log|_slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=4101 uid 1001
                    slurmd-cn01.log|Launching batch job 4101 for UID 1001
                    slurmd-cn01.log|launch task StepId=4101.0 request from UID:1001 GID:1001 HOST:10.0.0.1 PORT:4000
                    slurmd-cn01.log|[4101.2] done with job
                    slurmd-cn01.log|[4101.extern] Sent signal 15 to StepId=4101.extern
                    slurmd-cn01.log|[4101.0] error: *** STEP 4101.0 ON cn01 CANCELLED AT 2026-03-05T10:15:02 ***
                    """)
    void whateverItReadsOfAChangedLineTheParserReadsToo(String file, String example) {
        LineSkimmer<String> skimmer = new LineSkimmer<>(OPTIONS, NOW, file);
        RawLine first = raw(STAMP + example, file);
        assertThat(skimmer.wants(first, LineHead.of(first.message()), parse(first)))
                .isTrue();
        skimmer.learn(first, parse(first), "");
        Random random = new Random(1);
        int skimmed = 0;

        for (int i = 0; i < 2000; i++) {
            String line = NUMBER.matcher((STAMP + example).replace("4101", Integer.toString(random.nextInt(99_999))))
                    .replaceAll(found -> random.nextInt(8) == 0 ? ODD.get(random.nextInt(ODD.size())) : found.group());
            LineSkimmer.Skimmed<String> found = skimmer.read(line.getBytes(ISO_8859_1), 0, line.length());
            if (found != null) {
                skimmed++;
                assertThat(found.line())
                        .as(line)
                        .usingRecursiveComparison()
                        .ignoringFields("fact.line.text", "fact.message.saidAt")
                        .isEqualTo(parse(raw(line, file)));
            }
        }

        assertThat(skimmed).isGreaterThan(100);
    }

    @ParameterizedTest
    @CsvSource({"slurmd.log, 2026-03-05T10:15:02.201", "slurmd-cn01.log, 2025-10-26T02:30:00.000"})
    void aLineThatNeedsItsNeighboursForItsHostOrItsTimeIsLeftToTheParser(String file, String time) {
        RawLine line = raw("[" + time + "] [4101.2] done with job", file);

        assertThat(new LineSkimmer<String>(OPTIONS, NOW, file).wants(line, LineHead.of(line.message()), parse(line)))
                .isFalse();
    }

    private static RawLine raw(String text, String file) {
        return new RawLine(
                text, file.contains("ctld") ? null : "cn01", null, file, null, 0, 0, null, null, null, false);
    }

    private static ClusterFact parse(RawLine line) {
        Parsed parsed = new LineParser(OPTIONS).parse(line, NOW);
        assertThat(parsed).as(line.message()).isInstanceOf(Parsed.Recognised.class);
        return ((Parsed.Recognised) parsed).fact();
    }
}
