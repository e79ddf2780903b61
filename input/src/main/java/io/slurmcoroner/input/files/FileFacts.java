package io.slurmcoroner.input.files;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.facts.Timing;
import io.slurmcoroner.input.files.FileWorkers.Handover;
import io.slurmcoroner.input.parse.DropReason;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.LineSkimmer;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.input.snapshot.NodeEvent;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.snapshot.read.EventListener;
import io.slurmcoroner.input.summary.LoggedPeriod;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one stored file into facts, on a worker's thread. All that other files share, it reaches by its handover. */
final class FileFacts implements LineSink {
    static final int MOST_CLUSTERS = 20;
    private static final int NOTED_AT_ONCE = 256;

    /**
     * Who hears what is found, on the thread that asked for the reading.
     *
     * @param leftOut hears the lines that say something, but lack the job or the host that the rules need
     */
    record Listeners(
            Consumer<ClusterFact> facts,
            Consumer<ClusterFact> leftOut,
            Consumer<Snapshot> snapshots,
            SavedAccounting accounting,
            JobWatcher watcher,
            Consumer<String> warnings) {}

    final long[] dropped = new long[DropReason.values().length];
    final Set<String> clusters = new LinkedHashSet<>();

    /** One for each file inside. */
    final List<WaitingLines> waiting = new ArrayList<>();

    LoggedPeriod controller = LoggedPeriod.NONE;
    LoggedPeriod nodes = LoggedPeriod.NONE;

    private final Listeners listeners;
    private final Handover handover;
    private final FirstPass firstPass;
    private final ParseOptions parsing;
    private final Instant now;
    private final LineParser parser;
    private final OutputFinder output;
    private final JobFinder jobs;
    private final BorrowedTimes times = new BorrowedTimes(this::pass);
    private final HandedWatcher watcher;
    private final @Nullable String sought;
    private final @Nullable ProgramLines programs;
    private final List<Fact> unnoted = new ArrayList<>();
    private WaitingLines waitingInFile = new WaitingLines();
    private LineSkimmer<Optional<String>> skimmer;
    private boolean fileGaveFact;

    FileFacts(ParseOptions parsing, Instant now, FirstPass firstPass, Listeners listeners, Handover handover) {
        this.listeners = listeners;
        this.handover = handover;
        this.firstPass = firstPass;
        this.now = now;
        this.parsing = parsing;
        parser = new LineParser(parsing);
        skimmer = new LineSkimmer<>(parsing, now, "");
        watcher = new HandedWatcher(listeners.watcher(), handover);
        sought = listeners.watcher().sought();
        programs = listeners.watcher() == JobWatcher.NONE ? null : new ProgramLines(parser, now, watcher);
        jobs = new JobFinder(times, this::leaveWithoutJob);
        output = new OutputFinder(
                parsing,
                snapshot -> handover.pass(() -> listeners.snapshots().accept(snapshot)),
                row -> {
                    watcher.row(row);
                    handover.pass(() -> listeners.accounting().job(row));
                },
                new EventListener() {
                    @Override
                    public void row(@Nullable String cluster, @Nullable NodeEvent event) {
                        handover.pass(() -> listeners.accounting().row(cluster, event));
                    }

                    @Override
                    public void covers(long from, long to) {
                        handover.pass(() -> listeners.accounting().covers(from, to));
                    }
                },
                warning -> handover.pass(() -> listeners.warnings().accept(warning)));
    }

    @Override
    public void beginFile(String name) {
        fileGaveFact = false;
        waitingInFile = new WaitingLines();
        waiting.add(waitingInFile);
        skimmer = new LineSkimmer<>(parsing, now, name);
        output.beginFile(name);
        jobs.beginFile(name);
        if (programs != null) {
            programs.beginFile(name);
        }
    }

    @Override
    public void savedText(String text, long number) {
        lookForSought(text);
        if (!output.line(text, number) && programs != null) {
            programs.line(text);
        }
    }

    @Override
    public void savedJson(InputStream text) throws IOException {
        output.json(text);
    }

    @Override
    public @Nullable String sought() {
        return sought;
    }

    private void lookForSought(String text) {
        if (sought != null && text.contains(sought)) {
            watcher.holdsSought(text);
        }
    }

    @Override
    public void line(RawLine line) {
        // The rows of an export are no saved text.
        lookForSought(line.message());
        take(line, parser.parse(line, now));
    }

    @Override
    public void verbatimLine(RawLine line, LineHead head) {
        Parsed parsed = parser.parse(line, head, now);
        String host = head.host() == null ? line.host() : null;
        // Only a line that means the same without its neighbours can be read again by itself.
        if (parsed instanceof Parsed.Recognised known
                && head.time() != null
                && line.timezone() == null
                && known.fact().fact().line().timing() == Timing.EXACT
                && waits(known.fact(), line.offset(), line.message().length(), host)) {
            if (skimmer.wants(line, head, known.fact())) {
                skimmer.learn(line, known.fact(), Optional.ofNullable(host));
            }
        } else {
            take(line, parsed);
        }
    }

    @Override
    public boolean skim(byte[] bytes, int from, int to, long offset) {
        LineSkimmer.Skimmed<Optional<String>> found = skimmer.read(bytes, from, to);
        return found != null
                && waits(found.line(), offset, to - from, found.alike().orElse(null));
    }

    private boolean waits(ClusterFact parsed, long offset, int length, @Nullable String host) {
        Fact fact = parsed.fact();
        long group = firstPass.groupToWaitIn(parsed);
        if (group == FirstPass.NOW) {
            return false;
        }
        jobs.pass(fact);
        times.passOwnTime(fact);
        count(fact);
        waitingInFile.add(offset, length, group, host);
        unnoted.add(fact);
        if (unnoted.size() == NOTED_AT_ONCE) {
            note();
        }
        return true;
    }

    private void note() {
        firstPass.noteWaiting(unnoted);
        unnoted.clear();
    }

    private void take(RawLine line, Parsed parsed) {
        if (parsed instanceof Parsed.Recognised recognised) {
            jobs.pass(recognised.fact().fact());
            if (line.cluster() != null && clusters.size() < MOST_CLUSTERS) {
                clusters.add(line.cluster());
            }
            times.accept(recognised.fact());
        } else if (parsed instanceof Parsed.Dropped left) {
            ClusterFact partial = left.partial();
            fileGaveFact |= partial != null;
            if (partial != null && left.reason() == DropReason.NO_JOB && JobFinder.mayPlace(partial.fact())) {
                jobs.hold(partial);
                return;
            }
            dropped[index(left.reason())]++;
            if (partial != null) {
                handover.pass(() -> listeners.leftOut().accept(partial));
            }
        }
    }

    private void pass(ClusterFact line) {
        count(line.fact());
        handover.pass(() -> listeners.facts().accept(line));
    }

    private void count(Fact fact) {
        if (fact.kind().isControllers() || fact.line().source() == Source.SLURMCTLD) {
            controller = controller.with(fact);
        } else if (fact.line().source() != Source.SLURM && fact.kind().subject() != Kind.Subject.CLIENT) {
            nodes = nodes.with(fact);
        }
        fileGaveFact = true;
    }

    private void leaveWithoutJob(ClusterFact line) {
        dropped[index(DropReason.NO_JOB)]++;
        handover.pass(() -> listeners.leftOut().accept(line));
    }

    @Override
    public boolean endFile() {
        jobs.endFile();
        times.endFile();
        note();
        waitingInFile.finish();
        return watcher.endOutput(output.endFile() || fileGaveFact);
    }

    @SuppressWarnings("EnumOrdinal") // A map of boxed counts would cost every line.
    static int index(DropReason reason) {
        return reason.ordinal();
    }
}
