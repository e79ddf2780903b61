package io.slurmcoroner.input.files;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.parse.DropReason;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.summary.InputSummary;
import io.slurmcoroner.input.summary.LogZone;
import io.slurmcoroner.input.summary.LoggedPeriod;
import io.slurmcoroner.input.summary.UnreadFile;
import io.slurmcoroner.input.text.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/**
 * Reads files into facts and snapshots on all cores, and keeps the account of what was read and what was left out. Its
 * listeners are called by the thread that calls it, in the order of the files.
 */
public final class FactReader {
    private static final int MOST_FINDINGS_AHEAD = 100_000;

    private final ReadOptions reading;
    private final ParseOptions parsing;
    private final SavedAccounting accounting;
    private final Consumer<ClusterFact> facts;
    private final Consumer<Snapshot> snapshots;
    private final Consumer<String> warnings;
    private final long[] dropped = new long[DropReason.values().length];
    private final Set<String> clusters = new TreeSet<>();
    private final Set<String> clustersOfOutput = new HashSet<>();
    private final List<UnreadFile> unread = new ArrayList<>();
    private final List<SecondPass.Stored> waiting = new ArrayList<>();
    private LoggedPeriod controller = LoggedPeriod.NONE;
    private LoggedPeriod nodes = LoggedPeriod.NONE;
    private LoggedPeriod states = LoggedPeriod.NONE;
    private Consumer<ClusterFact> leftOut = line -> {};
    private JobWatcher watcher = JobWatcher.NONE;
    private FirstPass firstPass = FirstPass.ONLY;
    private boolean hasAccounting;
    private int files;
    private long lines;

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
        this.reading = reading;
        this.parsing = parsing;
        this.facts = facts;
        this.snapshots = snapshots;
        this.warnings = warnings;
    }

    /** Also hands over the lines that say something, but lack the job or the host that the rules need. */
    public FactReader tellingOfLeftOut(Consumer<ClusterFact> listener) {
        leftOut = listener;
        return this;
    }

    /** Also hands over what the files say of jobs beyond Slurm's log lines. */
    public FactReader tellingOfJobs(JobWatcher jobWatcher) {
        watcher = jobWatcher;
        return this;
    }

    /** Keeps some lines back for {@link #readWaiting}. None of a pipe waits, since that can be read only once. */
    public FactReader inTwoPasses(FirstPass first) {
        firstPass = first;
        return this;
    }

    /**
     * Reads the files that these paths stand for.
     *
     * @throws Failure if one that is named is of no use, or nothing at all can be read
     */
    public InputSummary read(List<Path> paths) {
        LogReader reader = new LogReader(reading.sieved(parsing.kernel().sieve()));
        FileFacts.Listeners listeners =
                new FileFacts.Listeners(facts, leftOut, this::add, accounting, watcher, warnings);
        FileWorkers.run(LogFiles.expand(paths, unread::add), MOST_FINDINGS_AHEAD, (path, handover) -> {
            boolean stays = !path.equals(LogFiles.STANDARD_INPUT) && Files.isRegularFile(path);
            FileFacts file =
                    new FileFacts(parsing, reading.now(), stays ? firstPass : FirstPass.ONLY, listeners, handover);
            ReadCounts counts = reader.read(path, file);
            handover.pass(() -> {
                UnreadFile refusal = counts.refusal();
                if (refusal != null && paths.contains(path)) {
                    throw Failure.usage(refusal.asRefusal());
                }
                add(path, file, counts);
            });
        });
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

    private void add(Snapshot snapshot) {
        states = snapshot.isAboutNodes() ? states.with(snapshot) : states;
        if (clustersOfOutput.size() < 2) {
            clustersOfOutput.add(snapshot.cluster());
        }
        snapshots.accept(snapshot);
    }

    private void add(Path path, FileFacts file, ReadCounts counts) {
        files += counts.files();
        lines += counts.lines();
        unread.addAll(counts.unread());
        counts.warnings().forEach(warnings);
        controller = controller.with(file.controller);
        nodes = nodes.with(file.nodes);
        Arrays.setAll(dropped, reason -> dropped[reason] + file.dropped[reason]);
        file.clusters.stream()
                .takeWhile(name -> clusters.size() < FileFacts.MOST_CLUSTERS)
                .forEach(clusters::add);
        waiting.add(new SecondPass.Stored(path, file.waiting, !counts.unread().isEmpty()));
    }

    /**
     * The second pass: hands over these groups of the lines that have waited. Several threads ask which they are.
     *
     * @throws Failure if a file no longer holds what it did
     */
    public void readWaiting(LongPredicate groups, Consumer<ClusterFact> listener) {
        FileWorkers.run(
                waiting,
                MOST_FINDINGS_AHEAD,
                (file, handover) -> new SecondPass(
                                reading, parsing, firstPass, line -> handover.pass(() -> listener.accept(line)))
                        .read(file, groups));
        waiting.clear();
    }

    /** The first few clusters that lines named themselves. */
    public Set<String> namedClusters() {
        return clusters;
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
            if (why != null && dropped[FileFacts.index(reason)] > 0) {
                warnings.accept(Text.count(dropped[FileFacts.index(reason)], "line") + " left out: " + why);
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
