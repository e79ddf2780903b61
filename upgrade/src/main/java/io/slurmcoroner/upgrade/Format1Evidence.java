package io.slurmcoroner.upgrade;

import io.slurmcoroner.engine.analysis.LocalStages;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.hop.ToSessionize;
import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.engine.rules.pattern.Series;
import io.slurmcoroner.engine.state.ByteStore;
import io.slurmcoroner.engine.state.Stage;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Parsed;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.AvroRuntimeException;

/** Format 1 holds the evidence itself, so the upgrade files that again and lets today's rules work out the rest. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer here wraps a whole array.
final class Format1Evidence {
    private final LocalStages stages;
    private final Stage.FailureLog failures;
    private final long now;
    private final UnfinishedWork unfinished = new UnfinishedWork();
    private final LineParser parser = new LineParser(new ParseOptions("any", (cluster, host) -> ZoneOffset.UTC));

    Format1Evidence(LocalStages stages, Stage.FailureLog failures, long now) {
        this.stages = stages;
        this.failures = failures;
        this.now = now;
    }

    /** Hands each living row of a store on. One that is damaged is reported, and holds up no other. */
    void forEachRow(ByteStore store, char first, char last, Consumer<Format1.Row> work) {
        store.scan(new byte[] {(byte) first}, new byte[] {(byte) (last + 1)}, false, (key, value) -> {
            ifLiving(key, value, work);
            return true;
        });
    }

    void ifLiving(byte[] key, byte[] value, Consumer<Format1.Row> work) {
        Format1.Row row = new Format1.Row(ByteBuffer.wrap(key), ByteBuffer.wrap(value));
        isolated("the row " + HexFormat.of().formatHex(key), () -> {
            if (row.isLiving(now)) {
                work.accept(row);
            }
        });
    }

    private void isolated(String what, Runnable work) {
        try {
            work.run();
        } catch (IllegalStateException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | AvroRuntimeException e) {
            failures.failed(what + " of format 1", e);
        }
    }

    UnfinishedWork unfinished() {
        return unfinished;
    }

    void noteDirtyKeys(ByteStore dirtyKeys) {
        dirtyKeys.scan(new byte[] {'t'}, new byte[] {'u'}, false, (key, value) -> {
            isolated(
                    "the dirty key " + HexFormat.of().formatHex(key),
                    () -> unfinished.add(Format1.decode(value, 0, "dirty_keys", Format1.DirtyKey.class)));
            return true;
        });
    }

    void fileSessions(ByteStore sessions) {
        forEachRow(sessions, 'A', 'z', row -> {
            switch (row.letter()) {
                case 's' ->
                    add(
                            row.cluster(),
                            row.read("sessionize_steps", Format1.Session.class).lines());
                case 'p', 'k' ->
                    add(
                            row.cluster(),
                            row.read("sessionize_pids", Format1.Lines.class).facts());
                case 'c' ->
                    hostReached(
                            row.cluster(),
                            row.name(1),
                            row.read("sessionize_clocks", Format1.Clock.class).at());
                default -> throw new IllegalStateException("no table has the letter " + row.letter());
            }
        });
    }

    void fileFacts(ByteStore facts) {
        forEachRow(facts, 'A', 'z', row -> {
            String cluster = row.cluster();
            switch (row.letter()) {
                case 'j' ->
                    add(
                            cluster,
                            row.read("correlate_jobs", Format1.Session.class).lines());
                case 'l', 'r', 'k' ->
                    add(
                            cluster,
                            row.read("correlate_requests", Format1.Lines.class).facts());
                case 'n' -> add(cluster, List.of(row.read("correlate_nodeLines", Fact.class)));
                case 's' -> add(cluster, row.read("correlate_steps", Format1.AboutStep.class));
                case 'b' -> addStart(cluster, row.name(1), row.read("correlate_starts", Starts.Start.class));
                // Format 1 let a line that was dated ahead set this clock.
                case 'c' -> {
                    long at = row.read("correlate_clock", Format1.Clock.class).at();
                    stages.add(cluster, new ToCorrelate.LogProgress(at <= now ? at : 0, false, false));
                }
                // These two can outlast the job that they came from.
                case 'C' ->
                    stages.add(
                            cluster, new ToCorrelate.CancelFound(row.read("correlate_cancels", Series.Cancel.class)));
                case 'H' -> {
                    Hang hang = row.read("correlate_hangs", Hang.class);
                    byte[] job =
                            facts.get(Format1.keyOfJob(cluster, hang.job().id().id()));
                    if (job == null || !new Format1.Row(row.key(), ByteBuffer.wrap(job)).isLiving(now)) {
                        stages.add(cluster, new ToCorrelate.HangFound(hang.place(stages.rulesOf(cluster)), hang));
                    }
                }
                // The other tables hold what the rules made of the evidence.
                default -> {}
            }
        });
    }

    /** A record that was on its way from one stage to the next when the old release stopped. */
    void fileParcel(String hop, byte[] record) {
        isolated("a record on the hop " + hop, () -> {
            for (ByteBuffer item :
                    Format1.decode(record, 0, "parcels", Format1.Parcel.class).items()) {
                if (hop.equals("node-lines")) {
                    ClusterFact line = Format1.decode(item.array(), 0, "node_lines", ClusterFact.class);
                    unfinished.add(line.cluster(), line.fact().at());
                    add(line.cluster(), List.of(line.fact()));
                } else {
                    Format1.ClusterReport report =
                            Format1.decode(item.array(), 0, "reports", Format1.ClusterReport.class);
                    linesOf(report.report()).forEach(fact -> unfinished.add(report.cluster(), fact.at()));
                    add(report.cluster(), report.report());
                }
            }
        });
    }

    private void add(String cluster, Format1.Report report) {
        add(cluster, linesOf(report));
        if (report instanceof Format1.AboutStep step) {
            step.sequences().forEach(sequence -> hostReached(cluster, step.origin(), sequence.seenUntil()));
        }
    }

    private static List<Fact> linesOf(Format1.Report report) {
        if (report instanceof Format1.FromController line) {
            return List.of(line.fact());
        } else if (report instanceof Format1.AboutJob line) {
            return List.of(line.fact());
        } else if (report instanceof Format1.AboutHost host) {
            return host.lines();
        } else if (report instanceof Format1.AboutStep step) {
            return step.sequences().stream()
                    .flatMap(sequence -> sequence.lines().stream())
                    .toList();
        }
        throw new IllegalStateException("the report is empty");
    }

    private void add(String cluster, List<Fact> facts) {
        for (Fact fact : facts) {
            stages.add(new ClusterFact(cluster, withNodes(new Fact(fact.line().storedBy(now), fact.message()))));
        }
    }

    /** Format 1 kept the nodes of a job's start only in its text, where a long list is cut off. */
    private Fact withNodes(Fact fact) {
        String text = fact.line().text();
        if (!fact.is(Kind.JOB_STARTED) || fact.message().nodes() != null || text.length() >= Line.MAX_TEXT) {
            return fact;
        }
        return parser.parse(RawLine.of(text), Instant.ofEpochMilli(now)) instanceof Parsed.Recognised again
                ? fact.about(again.fact().fact().message().nodes())
                : fact;
    }

    private void addStart(String cluster, String node, Starts.Start start) {
        stages.add(
                cluster,
                new ToCorrelate.JobStart(
                        node,
                        new Starts.Start(
                                start.at(),
                                start.job(),
                                start.historical(),
                                Line.minutesAhead(start.at(), now),
                                false)));
    }

    private void hostReached(String cluster, String origin, long at) {
        if (at <= now) {
            stages.add(cluster, new ToSessionize.HostTime(origin, at));
        }
    }
}
