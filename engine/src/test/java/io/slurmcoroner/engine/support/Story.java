package io.slurmcoroner.engine.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.engine.analysis.Analysis;
import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.hop.Router;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.input.snapshot.AccountingRow;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Log lines of one cluster, written the short way: a file, a time and the text. */
public final class Story {
    public static final Instant NOW = Instant.parse("2026-12-26T00:00:00Z");
    public static final ParseOptions PARSING = parsing(Catalogue.BUILT_IN);

    private static final Path SAMPLES = Path.of(System.getProperty("coroner.root"), "samples");
    private static final Instant START = Instant.parse("2026-03-05T10:00:00Z");
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

    /** One line as a shipper would send it. */
    public record Logged(String file, String host, String line) {
        public RawLine raw() {
            return new RawLine(line, host, null, file, null, 0, -1, null, null, null, false);
        }

        /** The line as a shipper sends it. */
        public byte[] envelope(String cluster) {
            Map<String, String> envelope = Map.of("message", line, "host", host, "file", file, "cluster", cluster);
            return new ObjectMapper().valueToTree(envelope).toString().getBytes(StandardCharsets.UTF_8);
        }
    }

    private final List<Logged> lines = new ArrayList<>();
    private final List<Snapshot> snapshots = new ArrayList<>();
    private final List<OperatorNote> notes = new ArrayList<>();
    private final List<AccountingRow> accounting = new ArrayList<>();
    private Rules rules = Rules.DEFAULTS;
    private ParseOptions parsing = PARSING;

    private static ParseOptions parsing(Catalogue catalogue) {
        return new ParseOptions("lab", (cluster, host) -> ZoneOffset.UTC, Catalogue.kernelWordings(List.of(catalogue)));
    }

    public static List<String> sampleNames() {
        return list(SAMPLES).stream()
                .filter(Files::isDirectory)
                .map(path -> path.getFileName().toString())
                .toList();
    }

    public static Story sample(String name) {
        Story story = new Story();
        for (Path file : list(SAMPLES.resolve(name))) {
            String fileName = file.getFileName().toString();
            String host = fileName.startsWith("slurmd-") ? fileName.replaceAll("^slurmd-|\\.log$", "") : "head";
            try {
                Files.readAllLines(file).forEach(line -> story.lines.add(new Logged(fileName, host, line)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return story;
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** So many seconds into the story. */
    public static Instant at(double seconds) {
        return START.plusMillis(Math.round(seconds * 1000));
    }

    public Story controller(double seconds, String text) {
        return add("slurmctld.log", "head", "[" + STAMP.format(at(seconds)) + "] " + text);
    }

    public Story node(String host, double seconds, String text) {
        return add("slurmd.log", host, "[" + STAMP.format(at(seconds)) + "] " + text);
    }

    public Story syslog(String host, double seconds, String tagAndText) {
        return add("messages", host, STAMP.format(at(seconds)) + "+00:00 " + host + " " + tagAndText);
    }

    public Story add(String file, String host, String line) {
        lines.add(new Logged(file, host, line));
        return this;
    }

    public Story start(double seconds, long job, String nodes) {
        return controller(seconds, "sched: Allocate JobId=" + job + " NodeList=" + nodes + " #CPUs=1 Partition=batch");
    }

    public Story launch(String host, double seconds, long job, long uid) {
        return node(host, seconds, "Launching batch job " + job + " for UID " + uid);
    }

    public Story request(double seconds, Object job, long uid) {
        return controller(seconds, "_slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=" + job + " uid " + uid);
    }

    public Story cancelLine(String node, double seconds, long job, String step) {
        return node(node, seconds, starred(job, step) + " ON " + node + " CANCELLED AT " + whole(seconds) + " ***");
    }

    public Story verdict(String node, double seconds, long job, String step) {
        return node(
                node,
                seconds,
                starred(job, step) + " STEPD TERMINATED ON " + node + " AT " + whole(seconds)
                        + " DUE TO JOB NOT ENDING WITH SIGNALS ***");
    }

    public Story done(String node, double seconds, long job, String step) {
        return node(node, seconds, "[" + job + "." + step + "] done with job");
    }

    public Story drain(double seconds, String node, String reason) {
        return controller(seconds, "update_node: node " + node + " reason set to: " + reason)
                .state(seconds, node, "DRAINING");
    }

    public Story state(double seconds, String node, String state) {
        return controller(seconds, "update_node: node " + node + " state set to " + state);
    }

    public Story resend(double seconds, long job, String nodes) {
        return controller(seconds, "Resending TERMINATE_JOB request JobId=" + job + " Nodelist=" + nodes);
    }

    /** A batch job that is cancelled at this time, and drains its node 90 s later. */
    public Story hang(String node, double seconds, long job, long uid) {
        return start(seconds - 600, job, node)
                .launch(node, seconds - 600, job, uid)
                .request(seconds, job, uid)
                .cancelLine(node, seconds, job, "batch")
                .verdict(node, seconds + 90, job, "batch")
                .drain(seconds + 90, node, "Kill task failed");
    }

    private static String starred(long job, String step) {
        return "[" + job + "." + step + "] error: *** "
                + (step.equals("batch") ? "JOB " + job : "STEP " + job + "." + step);
    }

    private static String whole(double seconds) {
        return STAMP.format(at(seconds)).substring(0, 19);
    }

    public Story withKillWait(int seconds) {
        rules = rules.with(rules.timeouts().orElse(seconds, null));
        return this;
    }

    public Story withCatalogue(String site) {
        rules = rules.with(Catalogue.BUILT_IN.with("site", site));
        parsing = parsing(rules.catalogue());
        return this;
    }

    public Story kernel(String host, double seconds, String text) {
        return syslog(host, seconds, "kernel: " + text);
    }

    public Story says(Snapshot snapshot) {
        snapshots.add(snapshot);
        return this;
    }

    public Story accounts(AccountingRow row) {
        accounting.add(row);
        return this;
    }

    public Story noted(OperatorNote note) {
        notes.add(note);
        return this;
    }

    /** Its lines, then its polls, then its notes. */
    public List<Consumer<Router>> routed() {
        List<Consumer<Router>> all = new ArrayList<>();
        facts().forEach(line -> all.add(router -> router.add(line)));
        snapshots.forEach(snapshot -> all.add(router -> router.add(snapshot)));
        notes.forEach(note -> all.add(router -> router.add(note)));
        return all;
    }

    public List<Snapshot> snapshots() {
        return snapshots;
    }

    public List<Logged> lines() {
        return lines;
    }

    public List<ClusterFact> facts() {
        LineParser parser = new LineParser(parsing);
        Stream<ClusterFact> logged = lines.stream()
                .map(line -> parser.parse(line.raw(), NOW))
                .filter(Parsed.Recognised.class::isInstance)
                .map(parsed -> ((Parsed.Recognised) parsed).fact());
        return Stream.concat(
                        logged,
                        accounting.stream().map(row -> new ClusterFact("lab", row.fact(false, NOW.toEpochMilli()))))
                .toList();
    }

    public Findings analyze() {
        return analyzeAs("lab");
    }

    public Findings analyzeAs(String cluster) {
        return analyze(
                facts().stream()
                        .map(line -> new ClusterFact(cluster, line.fact()))
                        .toList(),
                rules,
                this);
    }

    public static Findings analyze(List<ClusterFact> lines, Rules rules) {
        return analyze(lines, rules, new Story());
    }

    private static Findings analyze(List<ClusterFact> lines, Rules rules, Story said) {
        Analysis analysis = new Analysis(name -> rules, NOW);
        said.snapshots.forEach(analysis::accept);
        said.notes.forEach(analysis::accept);
        lines.forEach(analysis::accept);
        Findings findings = analysis.finish();
        assertThat(findings.failures()).isEmpty();
        return findings;
    }

    public List<Incident> incidents() {
        return analyze().incidents();
    }

    /** The one incident, which there must be. */
    public Incident incident() {
        List<Incident> incidents = incidents();
        assertThat(incidents).hasSize(1);
        return incidents.get(0);
    }

    public List<KillRecord> kills() {
        return analyze().kills();
    }
}
