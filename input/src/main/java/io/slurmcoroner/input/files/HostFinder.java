package io.slurmcoroner.input.files;

import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.files.ReadCounter.Warning;
import io.slurmcoroner.input.files.unpack.Unpacker;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.Level;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.ShapeMatch;
import io.slurmcoroner.input.parse.Sieve;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each node line a host: the operator's, its header's, its file's, or that of the {@code ***} lines around it. */
final class HostFinder implements LineStage {
    private static final int MAX_JOBS = 10_000;

    private final @Nullable String givenNode;
    private final Supplier<Optional<String>> firstNodeOfFile;
    private final ReadCounter counter;
    private final LineStage next;
    private final HeldLines held = new HeldLines();
    private final Map<Long, String> nodeOfJob = new HashMap<>();
    private @Nullable Sign last;
    private boolean lookedAhead;

    /** A line that names the node that logged it. */
    private record Sign(String node, long job, long number) {}

    HostFinder(
            @Nullable String givenNode,
            Supplier<Optional<String>> firstNodeOfFile,
            ReadCounter counter,
            LineStage next) {
        this.givenNode = givenNode;
        this.firstNodeOfFile = firstNodeOfFile;
        this.counter = counter;
        this.next = next;
    }

    @Override
    public void accept(SavedLine saved) {
        SavedLine entry = givenNode == null || saved.isControllers() ? saved : on(givenNode, saved);
        if (entry.head.host() != null) {
            entry.host = entry.head.host();
        } else if (entry.host == null) {
            entry.host = entry.name.node() != null ? entry.name.node() : entry.head.node();
        }
        ShapeMatch starred = entry.host == null ? entry.starred() : null;
        if (starred != null && starred.loggedOn() != null) {
            entry.host = starred.loggedOn();
            Sign sign = new Sign(entry.host, starred.job(), entry.number);
            release(sign);
            remember(sign);
        }
        if (held.isEmpty() && !lacksHost(entry)) {
            next.accept(entry);
            return;
        }
        held.add(entry);
        if (held.isFull()) {
            if (last == null && !lookedAhead) {
                lookedAhead = true;
                last = firstNodeOfFile.get().map(node -> new Sign(node, -1, 0)).orElse(null);
            }
            release(null);
        }
    }

    @Override
    public boolean passAll() {
        return held.isEmpty() && next.passAll();
    }

    @Override
    public void finish() {
        release(null);
        next.finish();
    }

    /** The parser believes a header before an envelope, so the header has to change too. */
    private SavedLine on(String node, SavedLine entry) {
        warnOfOtherNode(node, entry);
        String headerHost = entry.head.host();
        SavedLine moved = entry;
        if (headerHost != null && !headerHost.equals(node)) {
            String line = entry.text().replaceFirst(" (\\{name=)?\\Q" + headerHost + "\\E}? ", " " + node + " ");
            moved = entry.with(LineHead.of(line), 0);
        }
        moved.host = node;
        return moved;
    }

    private void warnOfOtherNode(String given, SavedLine entry) {
        ShapeMatch starred = entry.starred();
        String own =
                entry.head.host() != null ? entry.head.host() : entry.host != null ? entry.host : entry.name.node();
        own = own == null && starred != null ? starred.loggedOn() : own;
        if (own != null && !own.equals(given) && !own.startsWith(given + ".")) {
            counter.warn(Warning.OTHER_NODE, entry.number, own, given);
        }
    }

    /** Reads a file a second time, when its first {@code ***} line is further down than lines can be held. */
    static Optional<String> firstNodeIn(Path path) {
        if (!Files.isRegularFile(path)) {
            return Optional.empty();
        }
        List<String> found = new ArrayList<>();
        LineSplitter splitter = new LineSplitter(Sieve::mayMatter, new ReadCounter(), (line, offset, number, form) -> {
            ShapeMatch shape = found.isEmpty() && line.contains("*** ")
                    ? ShapeMatch.of(LineCleaner.clean(line).head())
                    : null;
            if (shape != null && shape.loggedOn() != null) {
                found.add(shape.loggedOn());
            }
        });
        try (InputStream stored = Files.newInputStream(path)) {
            new Unpacker((name, in) -> splitter.split(TextFiles.asUtf8(in), found::isEmpty))
                    .unpack(path.toString(), stored, bytes -> {});
        } catch (IOException reportedByTheFirstReading) {
            return Optional.empty();
        }
        return found.stream().findFirst();
    }

    private static boolean lacksHost(SavedLine entry) {
        return entry.host == null && !entry.isControllers();
    }

    private void remember(Sign sign) {
        if (nodeOfJob.size() == MAX_JOBS) {
            nodeOfJob.clear();
        }
        nodeOfJob.put(sign.job(), sign.node());
        last = sign;
    }

    private void release(@Nullable Sign coming) {
        for (SavedLine entry : held.release()) {
            if (lacksHost(entry)) {
                if (entry.exported) {
                    warnIfItCounts(entry, Warning.ROW_WITHOUT_HOST);
                }
                entry.host = isJobOutput(entry) ? byJob(entry, coming) : choose(entry, coming);
            }
            next.accept(entry);
        }
    }

    /** A job's output gathers the lines of all its nodes, and a paste those of several jobs. */
    private static boolean isJobOutput(SavedLine entry) {
        return entry.name.daemon() == Daemon.JOB
                || (entry.head.daemon() == Daemon.SLURMSTEPD && entry.head.step() == null && entry.head.pid() == 0);
    }

    private @Nullable String choose(SavedLine entry, @Nullable Sign coming) {
        Sign before = last;
        if (before == null || coming == null || before.node().equals(coming.node())) {
            Sign only = before != null ? before : coming;
            if (only == null) {
                warnIfItCounts(entry, Warning.NO_HOST);
                return null;
            }
            // With one node on both sides, another one further up can still be the job's.
            String known = entry.head.step() == null || coming != null
                    ? null
                    : nodeOfJob.get(entry.head.step().job());
            return known != null ? known : only.node();
        }
        String node = byJob(entry, coming);
        if (node != null) {
            return node;
        }
        warnIfItCounts(entry, Warning.SEVERAL_NODES);
        return nearer(entry, before, coming).node();
    }

    private @Nullable String byJob(SavedLine entry, @Nullable Sign coming) {
        ShapeMatch shape = entry.shape();
        long job = entry.head.step() != null ? entry.head.step().job() : shape == null ? -1 : shape.job();
        if (job < 0) {
            return null;
        }
        if (coming == null || coming.job() != job) {
            return nodeOfJob.get(job);
        }
        if (last == null || last.job() != job) {
            return nodeOfJob.getOrDefault(job, coming.node());
        }
        // One job on two nodes: a launch leads up to a kill line, and all else follows one.
        Kind kind = shape == null ? null : shape.kind();
        return kind == Kind.BATCH_LAUNCHED || kind == Kind.STEP_LAUNCHED
                ? coming.node()
                : kind == Kind.STEP_DONE
                        ? last.node()
                        : nearer(entry, last, coming).node();
    }

    private static Sign nearer(SavedLine entry, Sign before, Sign coming) {
        return entry.number - before.number() <= coming.number() - entry.number ? before : coming;
    }

    private void warnIfItCounts(SavedLine entry, Warning warning) {
        ShapeMatch shape = entry.shape();
        // What a job's output says about a step counts without a host.
        boolean daemons = entry.head.step() != null || entry.head.pid() > 0 || entry.head.level() != Level.ERROR;
        if (shape != null && shape.kind().subject() == Kind.Subject.STEP && daemons) {
            counter.warn(warning, entry.number);
        }
    }
}
