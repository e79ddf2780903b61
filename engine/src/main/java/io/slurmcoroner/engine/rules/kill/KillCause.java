package io.slurmcoroner.engine.rules.kill;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.text.Triggers;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.TriggerKind;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What set a run's kill off.
 *
 * @param line the line that shows it; for a cancel, the request if there is one
 */
public record KillCause(
        TriggerKind kind, @Nullable Fact line, @Nullable String detail) {
    private static final List<TriggerKind> RANKED = List.of(
            TriggerKind.preemption,
            TriggerKind.node_failure,
            TriggerKind.time_limit,
            TriggerKind.out_of_memory,
            TriggerKind.requeue,
            TriggerKind.task_failure);
    // More than sites set KillWait and UnkillableStepTimeout to.
    private static final long LONGEST_KILL = 30 * 60_000;

    private static final long BY_SLURM_WITHIN = 5000;

    public @Nullable Long requestedBy() {
        return line != null && line.is(Kind.KILL_REQUESTED) ? line.message().uid() : null;
    }

    /** The node that the line names as the one that failed. */
    public @Nullable String failedNode() {
        return line == null
                ? null
                : switch (line.kind()) {
                    case JOB_KILLED_NODE_FAILURE,
                            STEP_KILLED_NODE_FAILURE,
                            JOB_REQUEUED_NODE_FAILURE,
                            CLIENT_NODE_FAILED -> line.message().nodes();
                    default -> null;
                };
    }

    public static KillCause of(Run run, Rules rules) {
        List<Fact> lines = run.allLines();
        Fact told = Evidence.first(lines, Kind.STEP_CANCEL_DETAIL);
        String detail = told == null ? null : told.message().text();
        for (TriggerKind kind : RANKED) {
            // The controller's line says more, and no user can forge it.
            Fact own = Evidence.first(
                    lines, fact -> named(fact, run) == kind && fact.kind().isControllers());
            Fact first = Evidence.first(lines, fact -> named(fact, run) == kind);
            // Requeuing is logged only after the clean-up, long after the kill.
            Fact line = own == null || own.is(Kind.JOB_REQUEUED) ? first : own;
            if (line != null) {
                return new KillCause(kind, line, detail != null ? detail : detailOf(line));
            }
        }
        return unnamed(run, lines, detail, rules);
    }

    private static KillCause unnamed(Run run, List<Fact> lines, @Nullable String detail, Rules rules) {
        Fact cancel = Evidence.first(lines, Kind.STEP_CANCELLED);
        Fact aborted = Evidence.first(lines, Kind.JOB_ABORTED);
        if (aborted != null
                && Evidence.first(lines, fact -> fact.is(Kind.KILL_REQUESTED) && fact.at() < aborted.at()) == null) {
            return new KillCause(TriggerKind.unknown, aborted, detailOf(aborted));
        }
        // A run that has been cleared away can no longer be cancelled.
        Fact cleared = Evidence.first(lines, Kind.COMPLETING_SLOW);
        List<Fact> requests = Evidence.all(
                lines,
                fact -> fact.is(Kind.KILL_REQUESTED)
                        && (cleared == null || !cleared.timed() || fact.at() <= cleared.at()));
        Fact prolog = Evidence.first(lines, Kind.JOB_PROLOG_ERROR);
        if (prolog != null && Evidence.first(requests, fact -> isBySlurmAfter(prolog, fact)) != null) {
            return new KillCause(TriggerKind.cancel, prolog, detailOf(prolog));
        }
        Fact exit = run.ownExit();
        if (exit != null) {
            if (cancel == null || (exit.timed() == cancel.timed() && exit.at() <= cancel.at())) {
                return new KillCause(TriggerKind.job_end, exit, detail != null ? detail : detailOf(exit));
            }
            // One step was cancelled and the job ran on; a request long before or after was something else.
            Fact request = Evidence.nearest(requests, cancel, rules.join());
            return new KillCause(TriggerKind.cancel, request != null ? request : cancel, detail);
        }
        Fact shown = cancel != null ? cancel : Evidence.first(lines, KillCause::controllerCancelled);
        if (!requests.isEmpty()) {
            return new KillCause(TriggerKind.cancel, effective(requests, shown, lines), detail);
        }
        if (shown != null) {
            return new KillCause(TriggerKind.cancel, shown, detail != null ? detail : detailOf(shown));
        }
        Fact failed = Evidence.first(lines, Kind.STEP_CANCELLED_JOB_FAILED);
        if (failed != null) {
            return new KillCause(TriggerKind.job_end, failed, detail);
        }
        Fact gone = Evidence.first(lines, Kind.JOB_KILLED_PARTITION_GONE);
        return new KillCause(TriggerKind.unknown, gone, gone == null ? detail : detailOf(gone));
    }

    /** slurmd cancels a job that cannot be requeued, and asks as root. */
    private static boolean isBySlurmAfter(Fact failure, Fact request) {
        return Objects.equals(request.message().uid(), 0L) && Evidence.distance(failure, request) <= BY_SLURM_WITHIN;
    }

    private static boolean controllerCancelled(Fact fact) {
        return fact.is(Kind.JOB_CANCELLED_INTERACTIVE)
                || (fact.is(Kind.JOB_SIGNALLED) && fact.message().numberIs(9));
    }

    /** A mere signal is logged like a cancel, so of several requests the one nearest to the kill did it. */
    private static Fact effective(List<Fact> requests, @Nullable Fact shown, List<Fact> lines) {
        Fact cleanup = Evidence.first(lines, Kind.COMPLETING_SLOW);
        Fact stuck = Evidence.first(lines, fact -> fact.is(Kind.TERMINATE_RESENT) || fact.isKillFailure());
        long killedAt = requests.get(0).at();
        if (cleanup != null && cleanup.timed()) {
            killedAt = cleanup.at() - 1000 * requireNonNull(cleanup.message().number());
        } else if (shown != null && shown.timed() == requests.get(0).timed()) {
            killedAt = shown.at();
        } else if (stuck != null) {
            // Those who see a job hang cancel it again, so it was the first of the recent requests.
            Fact recent =
                    Evidence.first(requests, fact -> fact.at() <= stuck.at() && stuck.at() - fact.at() <= LONGEST_KILL);
            killedAt = recent != null ? recent.at() : killedAt;
        }
        long time = killedAt;
        return Collections.min(requests, Comparator.comparingLong(request -> Math.abs(request.at() - time)));
    }

    private static @Nullable TriggerKind named(Fact fact, Run run) {
        return switch (fact.kind()) {
            case STEP_CANCELLED_PREEMPTION, JOB_PREEMPTED, JOB_PREEMPT_GRACE_ENDED -> TriggerKind.preemption;
            case STEP_CANCELLED_NODE_FAILURE,
                    JOB_KILLED_NODE_FAILURE,
                    STEP_KILLED_NODE_FAILURE,
                    JOB_REQUEUED_NODE_FAILURE,
                    JOB_CANCELLED_NODE_FAILURE,
                    BATCH_MISSING -> TriggerKind.node_failure;
            case STEP_CANCELLED_TIME_LIMIT,
                    JOB_TIME_LIMIT,
                    STEP_TIME_LIMIT,
                    JOB_INACTIVE_LIMIT,
                    JOB_RESERVATION_ENDED,
                    JOB_USAGE_LIMIT,
                    JOB_DEADLINE_MISSED -> TriggerKind.time_limit;
            case MEMORY_LIMIT_KILL, OOM_KILL, TASK_OOM, JOB_OOM -> TriggerKind.out_of_memory;
            case STEP_CANCELLED_REQUEUE -> TriggerKind.requeue;
            // A job that exits and is requeued for its exit code was not killed.
            case JOB_REQUEUED, JOB_REQUEUE_DECIDED -> {
                if (run.ownExit() != null && run.ownExit().at() <= fact.at()) {
                    yield null;
                }
                yield fact.line().text().contains("due to node") ? TriggerKind.node_failure : TriggerKind.requeue;
            }
            case STEP_CANCELLED_TASK_FAILURE -> TriggerKind.task_failure;
            default -> null;
        };
    }

    static @Nullable String detailOf(Fact line) {
        return switch (line.kind()) {
            case STEP_TIME_LIMIT -> "a step's own time limit";
            case JOB_INACTIVE_LIMIT -> "InactiveLimit";
            case JOB_RESERVATION_ENDED -> "its reservation ended";
            case JOB_USAGE_LIMIT -> "a QOS or association usage limit";
            case JOB_DEADLINE_MISSED -> "it could not meet its deadline";
            case JOB_KILLED_PARTITION_GONE -> "its partition was removed";
            case JOB_CANCELLED_INTERACTIVE -> "srun or salloc was interrupted";
            case JOB_KILLED_NODE_FAILURE, STEP_KILLED_NODE_FAILURE, JOB_REQUEUED_NODE_FAILURE, CLIENT_NODE_FAILED ->
                line.message().nodes() == null
                        ? null
                        : Triggers.nodeFailed(line.message().nodes());
            case JOB_EXIT -> "exit code " + line.message().number();
            case JOB_EXIT_SIGNAL -> "signal " + line.message().number();
            case JOB_PROLOG_ERROR -> "by Slurm itself, as its prolog failed";
            case JOB_ABORTED ->
                requireNonNullElse(line.message().text(), line.line().text());
            case BATCH_MISSING -> "its batch script was missing from the node";
            default -> null;
        };
    }
}
