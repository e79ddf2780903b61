package io.slurmcoroner.input.files;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.parse.DropReason;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.summary.InputSummary;
import io.slurmcoroner.input.summary.LogZone;
import io.slurmcoroner.input.summary.LoggedPeriod;
import io.slurmcoroner.input.summary.UnreadFile;
import io.slurmcoroner.input.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads files into facts and a snapshot, and keeps the account of what was read and what was left out. */
public final class FactReader implements LineSink {
    private static final int MOST_CLUSTERS = 20;

    private final LogReader reader;
    private final LineParser parser;
    private final OutputFinder output;
    private final SavedAccounting accounting;
    private final JobFinder jobs;
    private final BorrowedTimes times = new BorrowedTimes(this::pass);
    private final Instant now;
    private final Consumer<ClusterFact> facts;
    private final Consumer<String> warnings;
    private final long[] dropped = new long[DropReason.values().length];
    private final Set<String> clusters = new TreeSet<>();
    private final Set<String> clustersOfOutput = new HashSet<>();
    private LoggedPeriod controller = LoggedPeriod.NONE;
    private LoggedPeriod nodes = LoggedPeriod.NONE;
    private LoggedPeriod states = LoggedPeriod.NONE;
    private Consumer<ClusterFact> leftOut = line -> {};
    private JobWatcher watcher = JobWatcher.NONE;
    private @Nullable ProgramLines programs;
    private boolean fileGaveFact;
    private boolean hasAccounting;

    /** Warnings may quote file names, which are untrusted text. */
    public FactReader(
            ReadOptions reading,
            ParseOptions parsing,
            Consumer<ClusterFact> facts,
            Consumer<Snapshot> snapshots,
            Consumer<String> warnings) {
        this.accounting = new SavedAccounting((cluster, row) -> {
            hasAccounting = true;
            facts.accept(new ClusterFact(
                    requireNonNullElse(cluster, parsing.defaultCluster()),
                    row.fact(false, reading.now().toEpochMilli())));
        });
        this.output = new OutputFinder(
                parsing,
                snapshot -> {
                    states = snapshot.isAboutNodes() ? states.with(snapshot) : states;
                    if (clustersOfOutput.size() < 2) {
                        clustersOfOutput.add(snapshot.cluster());
                    }
                    snapshots.accept(snapshot);
                },
                row -> {
                    watcher.row(row);
                    accounting.job(row);
                },
                accounting,
                warnings);
        this.reader = new LogReader(reading.sieved(parsing.kernel().sieve()));
        this.parser = new LineParser(parsing);
        this.now = reading.now();
        this.facts = facts;
        this.warnings = warnings;
        this.jobs = new JobFinder(times, this::leaveWithoutJob);
    }

    /** Also hands over the lines that say something, but lack the job or the host that the rules need. */
    public FactReader tellingOfLeftOut(Consumer<ClusterFact> lines) {
        leftOut = lines;
        return this;
    }

    /** Also hands over what the files say of jobs beyond Slurm's log lines. */
    public FactReader tellingOfJobs(JobWatcher jobWatcher) {
        watcher = jobWatcher;
        programs = jobWatcher == JobWatcher.NONE ? null : new ProgramLines(parser, now, jobWatcher);
        return this;
    }

    /**
     * Reads the files that these paths stand for.
     *
     * @throws Failure if one that is named is of no use, or nothing at all can be read
     */
    public InputSummary read(List<Path> paths) {
        List<UnreadFile> unread = new ArrayList<>();
        int files = 0;
        long lines = 0;
        for (Path file : LogFiles.expand(paths, unread::add)) {
            ReadCounts counts = reader.read(file, this);
            UnreadFile refusal = counts.refusal();
            if (refusal != null && paths.contains(file)) {
                throw Failure.usage(refusal.asRefusal());
            }
            files += counts.files();
            lines += counts.lines();
            unread.addAll(counts.unread());
            counts.warnings().forEach(warnings);
        }
        accounting.finish();
        unread.sort(UnreadFile.LOGS_FIRST);
        UnreadFile.firstFew(unread).forEach(warnings);
        if (files == 0) {
            throw Failure.usage("no log files can be read there");
        }
        warnOfGaps();
        return new InputSummary(
                files,
                lines,
                controller,
                nodes,
                states,
                accounting.covered(),
                List.copyOf(unread),
                LogZone.KNOWN,
                clustersOfOutput.size() > 1 || accounting.namesSeveralClusters());
    }

    /** The first few clusters that lines named themselves. */
    public Set<String> namedClusters() {
        return clusters;
    }

    @Override
    public void beginFile(String name) {
        fileGaveFact = false;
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
        return watcher.sought();
    }

    private void lookForSought(String text) {
        String sought = watcher.sought();
        if (sought != null && text.contains(sought)) {
            watcher.holdsSought(text);
        }
    }

    @Override
    public void line(RawLine line) {
        // The rows of an export are no saved text.
        lookForSought(line.message());
        Parsed parsed = parser.parse(line, now);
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
                leftOut.accept(partial);
            }
        }
    }

    private void pass(ClusterFact line) {
        Fact fact = line.fact();
        if (fact.kind().isControllers() || fact.line().source() == Source.SLURMCTLD) {
            controller = controller.with(fact);
        } else if (fact.line().source() != Source.SLURM && fact.kind().subject() != Kind.Subject.CLIENT) {
            nodes = nodes.with(fact);
        }
        fileGaveFact = true;
        facts.accept(line);
    }

    private void leaveWithoutJob(ClusterFact line) {
        dropped[index(DropReason.NO_JOB)]++;
        leftOut.accept(line);
    }

    @Override
    public boolean endFile() {
        jobs.endFile();
        times.endFile();
        boolean wasOutput = watcher.endOutput();
        return output.endFile() || fileGaveFact || wasOutput;
    }

    @SuppressWarnings("EnumOrdinal") // A map of boxed counts would cost every line.
    private static int index(DropReason reason) {
        return reason.ordinal();
    }

    /** No incident must never look like good news when the input could not have shown one. */
    private void warnOfGaps() {
        for (DropReason reason : DropReason.values()) {
            String why = switch (reason) {
                case NOISE, NOT_NEEDED -> null;
                case NO_HOST -> "nothing says which node wrote them; pass --node, or name the file slurmd-NODE.log";
                case NO_JOB -> "they name no job, and have neither a step prefix nor a syslog pid";
                case WRONG_DAEMON -> "their file or tag is another program's, so a user may have written them";
                case INCONSISTENT -> "they name another step than their prefix, so a user may have written them";
                case TOO_LONG -> "they are too long";
                case BAD_HOST_LIST -> "their node name or host list is malformed, cut off or too large";
            };
            if (why != null && dropped[index(reason)] > 0) {
                warnings.accept(Text.count(dropped[index(reason)], "line") + " left out: " + why);
            }
        }
        if (states.lines() + accounting.covered().lines() > 0) {
            return;
        }
        if (controller.lines() + nodes.lines() == 0 && !hasAccounting) {
            warnings.accept(
                    "no line is a known line of slurmd or slurmctld; `coroner doctor` on the same files says more");
        } else if (controller.lines() == 0) {
            warnings.accept("there is no controller log, so drains and returns cannot be seen");
        }
    }
}
