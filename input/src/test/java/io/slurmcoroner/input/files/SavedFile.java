package io.slurmcoroner.input.files;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Timing;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.input.parse.Sieve;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** What a file gives when it is read and parsed in Berlin. */
record SavedFile(List<Fact> facts, ReadCounts counts) {
    static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    static final Instant NOW = Instant.parse("2026-11-01T12:00:00Z");
    static final ReadOptions OPTIONS = ReadOptions.of(host -> BERLIN, NOW);

    static final String CONTROLLER = """
            [2026-03-05T10:10:00.100] sched: Allocate JobId=7352 NodeList=gx[11-12] #CPUs=8 Partition=overnight
            [2026-03-05T10:12:00.000] debug:  sched: Running job scheduler
            [2026-03-05T10:13:31.900] _slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=7352 uid 220417
            [2026-03-05T10:15:02.010] update_node: node gx11 reason set to: Kill task failed (JobId=7352 StepId=batch)
            [2026-03-05T10:15:02.010] update_node: node gx11 state set to DRAINING
            [2026-03-05T10:20:00.000] update_node: node gx12 reason set to: Lüfter defekt, swap it before the next window
            [2026-03-05T10:30:00.000] error: Nodes gx[12-19,31] not responding, setting DOWN
            """;
    static final String NODE = """
            [2026-03-05T10:10:00.200] Launching batch job 7352 for UID 220417
            [2026-03-05T10:10:00.300] [7352.batch] debug:  Handling REQUEST_STATE
            [2026-03-05T10:10:00.400] [7352.batch] debug:  Handling REQUEST_STATE
            [2026-03-05T10:13:32.000] [7352.batch] error: *** JOB 7352 ON gx11 CANCELLED AT 2026-03-05T10:13:32 ***
            [2026-03-05T10:14:02.000] [7352.batch] Sent SIGKILL signal to StepId=7352.batch
            [2026-03-05T10:15:02.000] [7352.batch] error: *** JOB 7352 STEPD TERMINATED ON gx11 AT 2026-03-05T10:15:01 DUE TO JOB NOT ENDING WITH SIGNALS ***
            [2026-03-05T10:15:02.100] [7352.batch] done with job
            """;
    static final String BOTH = CONTROLLER + NODE;

    /** Reads as analyze does and as ship does, which must agree. */
    static SavedFile read(String file, byte[] bytes, ReadOptions options) {
        SavedFile sieved = readOnce(file, bytes, options.sieved(Sieve::mayMatter));
        SavedFile whole = readOnce(file, bytes, options);
        if (!comparable(sieved).equals(comparable(whole))) {
            throw new AssertionError("the sieve changed " + whole.facts() + " to " + sieved.facts());
        }
        return sieved;
    }

    /** An error whose own time is garbled borrows that of the line before, which the sieve may have left out. */
    private static List<Object> comparable(SavedFile file) {
        return file.facts().stream()
                .<Object>map(fact -> fact.is(Kind.ERROR) && fact.line().timing() == Timing.APPROXIMATE
                        ? fact.line().text()
                        : fact)
                .toList();
    }

    static SavedFile read(String file, String text) {
        return read(file, text.getBytes(StandardCharsets.UTF_8), OPTIONS);
    }

    static SavedFile paste(String text) {
        return read("paste.txt", text);
    }

    static String eachLine(String text, UnaryOperator<String> change) {
        return text.lines().map(change).collect(Collectors.joining("\n", "", "\n"));
    }

    List<String> hosts() {
        return facts.stream().map(fact -> fact.line().host()).toList();
    }

    List<String> times() {
        return facts.stream()
                .map(fact -> Instant.ofEpochMilli(fact.at()).toString())
                .toList();
    }

    String warnings() {
        return String.join("\n", counts.warnings()) + counts.unread();
    }

    private static SavedFile readOnce(String file, byte[] bytes, ReadOptions options) {
        LineParser parser = new LineParser(new ParseOptions("main", (cluster, host) -> BERLIN));
        List<Fact> facts = new ArrayList<>();
        ReadCounts counts = new LogReader(options).read(new ByteArrayInputStream(bytes), file, line -> {
            if (parser.parse(line, NOW) instanceof Parsed.Recognised recognised) {
                facts.add(recognised.fact().fact());
            }
        });
        return new SavedFile(facts, counts);
    }
}
