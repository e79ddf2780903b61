package io.slurmcoroner.engine.rules.kill;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job: a requeued job keeps its id and has several.
 *
 * @param lines the controller's lines, the requests that were granted, and the nodes' lines outside sequences
 * @param sequences its kill sequences, without verdicts that may be forged and without checkpoint warnings
 * @param doubted the sequences whose verdict may be forged, with that verdict
 * @param ownExit the line of the job's end, if it ended by itself
 */
public record Run(
        JobRun job,
        List<Fact> lines,
        List<Sequence> sequences,
        List<Sequence> doubted,
        @Nullable Fact ownExit,
        @Nullable Fact nextStart) {

    /** A job's notifications are kept up to twice this number. */
    public static final int NOTIFICATIONS = 100;

    private static final long FORGERY_WINDOW = 1000;
    private static final long DIED_OF_REQUEST = 5000;

    static Run of(JobRun job, List<Fact> lines, List<Sequence> logged, @Nullable Fact nextStart) {
        Fact ownExit = ownExit(lines);
        List<Fact> notifications = Evidence.all(lines, fact -> fact.is(Kind.JOB_NOTIFIED));
        List<Sequence> sequences = new ArrayList<>();
        List<Sequence> doubted = new ArrayList<>();
        for (Sequence sequence : logged) {
            Sequence trusted = sequence.without(fact -> fact.kind().isVerdict() && mayBeForged(fact, notifications));
            if (sequence.verdict() != null && trusted.verdict() == null) {
                doubted.add(sequence);
            }
            if (ownExit != null && isCheckpointWarning(trusted, ownExit)) {
                trusted = trusted.without(fact -> fact.is(Kind.STEP_CANCELLED) || fact.is(Kind.SIGNAL_SENT));
            }
            if (trusted.isKill()) {
                sequences.add(trusted);
            }
        }
        return new Run(job, lines, sequences, doubted, ownExit, nextStart);
    }

    private static @Nullable Fact ownExit(List<Fact> lines) {
        Fact exit = Evidence.first(lines, fact -> fact.is(Kind.JOB_EXIT) || fact.is(Kind.JOB_EXIT_SIGNAL));
        if (exit == null) {
            return null;
        }
        Fact killed = Evidence.first(
                lines,
                fact -> fact.is(Kind.JOB_CANCELLED_INTERACTIVE)
                        || fact.is(Kind.JOB_ABORTED)
                        || fact.is(Kind.JOB_CANCELLED_NODE_FAILURE)
                        || (exit.is(Kind.JOB_EXIT_SIGNAL)
                                && fact.is(Kind.KILL_REQUESTED)
                                && fact.at() <= exit.at()
                                && exit.at() - fact.at() <= DIED_OF_REQUEST));
        return killed == null ? exit : null;
    }

    /** {@code scontrol notify} lets a job's owner make slurmstepd log any text, and slurmd logs that it did. */
    private static boolean mayBeForged(Fact verdict, List<Fact> notifications) {
        // A flood of notifications would otherwise push the telling one out of the bounded list.
        boolean flooded = notifications.size() >= 2 * NOTIFICATIONS
                && verdict.at() >= notifications.get(0).at()
                && verdict.at() <= notifications.get(notifications.size() - 1).at();
        return flooded || Evidence.nearest(notifications, verdict, FORGERY_WINDOW) != null;
    }

    /** SIGTERM to the batch step logs a cancel line even if the script traps it and runs on. */
    private static boolean isCheckpointWarning(Sequence sequence, Fact exit) {
        // A leftover delays the exit line, so a script that died of the signal no longer shows by its time.
        return sequence.step().equals(Message.BATCH)
                && (sequence.verdict() == null || exit.is(Kind.JOB_EXIT))
                && Evidence.first(sequence.lines(), Kind.STEP_CANCELLED) != null;
    }

    /** Whether it may still be running: a request, or the kill of one step, need not end a job. */
    public boolean mayGoOn() {
        Fact end = Evidence.first(lines, fact -> switch (fact.kind()) {
            case JOB_STARTED, JOB_SUBMITTED, JOB_QUEUED, JOB_LOST_NODE, STEP_TIME_LIMIT, STEP_KILLED_NODE_FAILURE ->
                false;
            case JOB_SIGNALLED -> fact.message().numberIs(9);
            default -> fact.kind().subject() == Kind.Subject.JOB;
        });
        boolean requested = Evidence.first(lines, Kind.KILL_REQUESTED) != null;
        boolean stepsEnded = sequences.stream()
                .anyMatch(sequence ->
                        sequence.done() != null && (requested || sequence.step().equals(Message.BATCH)));
        return job.start() != null && end == null && !stepsEnded;
    }

    /** The controller's and the nodes' lines together. */
    public List<Fact> allLines() {
        return Evidence.sorted(
                lines,
                sequences.stream()
                        .flatMap(sequence -> sequence.lines().stream())
                        .toList());
    }

    /** The same run, with more known of its job. */
    public Run of(JobRun known) {
        return new Run(known, lines, sequences, doubted, ownExit, nextStart);
    }
}
