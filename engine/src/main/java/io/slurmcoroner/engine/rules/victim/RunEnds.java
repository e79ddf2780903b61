package io.slurmcoroner.engine.rules.victim;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.engine.rules.kill.Kill;
import io.slurmcoroner.engine.rules.kill.KillCause;
import io.slurmcoroner.engine.rules.kill.Run;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.Harm;
import io.slurmcoroner.schemas.TriggerKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the runs of one job that may be victims, in its lines and in its rows of accounting. */
public final class RunEnds {
    /** Accounting has whole seconds, and dates an end a moment after its line. */
    private static final long SAME_MOMENT = 5000;

    /** How long after a request, or the loss of one step, an exit is still its doing. */
    private static final long SAME_CAUSE = Duration.ofMinutes(5).toMillis();

    /** An end, and the host list of the nodes that it may be laid to. */
    public record OnNodes(String nodes, RunEnd end) {}

    /**
     * A run as the logs show it.
     *
     * @param nodes its host list, if its start is known
     * @param launchError the controller's line that a node could not launch it
     */
    public record Logged(
            Run run,
            KillCause cause,
            boolean hung,
            @Nullable String nodes,
            @Nullable Fact launchError) {}

    private record Told(
            Fact line, RunEnd.Outcome outcome, @Nullable String blamed) {}

    private RunEnds() {}

    /** The rows are the job's {@link Kind#JOB_ACCOUNTED}, sorted. */
    public static List<OnNodes> of(List<Logged> runs, List<Fact> accounted) {
        List<Fact> rows = new ArrayList<>(accounted);
        List<OnNodes> ends = new ArrayList<>();
        for (Logged logged : runs) {
            Told told = byLines(logged);
            Fact start = logged.run().job().start();
            Fact row = Evidence.first(
                    rows,
                    each -> isNear(
                                    start == null ? null : start.at(),
                                    detailsOf(each).startedAt())
                            && (told == null || isNear(told.line().at(), each.at())));
            row = row != null || told == null ? row : Evidence.nearest(rows, told.line(), SAME_MOMENT);
            // An epilog or a slow clean-up can put minutes between the two ends of one run.
            row = row != null || start == null
                    ? row
                    : Evidence.first(
                            rows, each -> isNear(start.at(), detailsOf(each).startedAt()));
            if (row != null) {
                long at = row.at();
                rows.removeIf(each -> each.at() == at);
            }
            add(ends, logged, told, row, logged.run().job(), accounted);
        }
        for (Fact row : rows) {
            add(ends, null, null, row, runs.get(runs.size() - 1).run().job(), accounted);
        }
        return ends;
    }

    private static boolean isNear(@Nullable Long one, @Nullable Long other) {
        return one != null && other != null && Math.abs(one - other) <= SAME_MOMENT;
    }

    private static Details.Accounted detailsOf(Fact row) {
        return (Details.Accounted) requireNonNull(row.message().details());
    }

    private static @Nullable Told byLines(Logged logged) {
        Run run = logged.run();
        List<Fact> lines = run.lines();
        KillCause cause = logged.cause();
        Fact exit = run.ownExit();
        Fact named = Evidence.first(
                lines,
                line -> line.message().nodes() != null
                        && switch (line.kind()) {
                            case JOB_KILLED_NODE_FAILURE, JOB_REQUEUED_NODE_FAILURE, BATCH_MISSING -> true;
                            case STEP_KILLED_NODE_FAILURE ->
                                isFailure(exit) && requireNonNull(exit).at() - line.at() <= SAME_CAUSE;
                            default -> false;
                        });
        named = named != null ? named : logged.launchError();
        if (named != null) {
            return new Told(named, RunEnd.Outcome.NODE_FAILED, named.message().nodes());
        }
        Fact line = cause.line();
        if (cause.kind() == TriggerKind.node_failure
                && line != null
                && line.kind().isControllers()
                && !line.is(Kind.STEP_KILLED_NODE_FAILURE)) {
            return new Told(line, RunEnd.Outcome.NODE_FAILED, null);
        }
        Fact unlaunched = Evidence.first(lines, Kind.JOB_PROLOG_ERROR);
        if (unlaunched == null
                && cause.kind() == TriggerKind.requeue
                && cause.requestedBy() == null
                && line != null
                && line.kind().isControllers()) {
            unlaunched = line;
        }
        if (unlaunched != null) {
            return new Told(unlaunched, RunEnd.Outcome.NOT_LAUNCHED, null);
        }
        return exit != null && isFailure(exit) && !isExcused(cause, exit)
                ? new Told(exit, RunEnd.Outcome.FAILED, null)
                : null;
    }

    public static boolean isFailure(@Nullable Fact exit) {
        return exit != null
                && (exit.is(Kind.JOB_EXIT_SIGNAL)
                        || (exit.is(Kind.JOB_EXIT) && !exit.message().numberIs(0)));
    }

    /** A step's own cancel line is no request: srun logs it when one of the tasks has died. */
    private static boolean isExcused(KillCause cause, Fact exit) {
        return switch (cause.kind()) {
            case time_limit, out_of_memory, preemption, requeue -> true;
            case cancel ->
                cause.requestedBy() != null && Evidence.distance(requireNonNull(cause.line()), exit) <= SAME_CAUSE;
            case node_failure, task_failure, job_end, unknown -> false;
        };
    }

    /** Accounting outranks the lines, unless they know more: which node it was, or that the job never ran. */
    private static @Nullable Told withRow(@Nullable Told told, Fact row) {
        Details.Accounted said = detailsOf(row);
        if (told != null
                && told.outcome() != RunEnd.Outcome.FAILED
                && (told.blamed() != null || said.failedNode() == null)) {
            return told;
        }
        Fact line = told == null ? row : told.line();
        return switch (said.state()) {
            case NODE_FAIL, BOOT_FAIL -> new Told(line, RunEnd.Outcome.NODE_FAILED, said.failedNode());
            case REQUEUED, REQUEUE_HOLD -> told != null ? told : new Told(line, RunEnd.Outcome.NOT_LAUNCHED, null);
            case FAILED -> new Told(line, RunEnd.Outcome.FAILED, null);
            // With no "by", a signal ended the script, and nobody asked for it.
            case CANCELLED -> said.cancelledBy() == null ? told : null;
            default -> null;
        };
    }

    private static void add(
            List<OnNodes> ends,
            @Nullable Logged logged,
            @Nullable Told byLines,
            @Nullable Fact row,
            JobRun job,
            List<Fact> allRows) {
        Told told = row == null ? byLines : withRow(byLines, row);
        if (told != null
                && told.outcome() == RunEnd.Outcome.FAILED
                && logged != null
                && isExcused(logged.cause(), told.line())) {
            // Accounting has FAILED for a script that outlives a step which was cancelled or ran out of memory.
            return;
        }
        if (told == null
                || !told.line().timed()
                || (logged != null && logged.hung() && told.outcome() == RunEnd.Outcome.FAILED)) {
            return;
        }
        Details.Accounted said = row == null ? null : detailsOf(row);
        Fact start = logged == null ? null : logged.run().job().start();
        String nodes = logged != null && logged.nodes() != null
                ? logged.nodes()
                : row == null ? null : row.message().nodes();
        String place = told.blamed() != null ? told.blamed() : nodes;
        if (place == null) {
            return;
        }
        Integer counted = nodes == null ? null : (int) HostList.size(nodes);
        boolean requeued = (logged != null && Kill.showsRequeue(logged.run().lines()))
                || (said != null && said.state().name().startsWith("REQUEUE"))
                || Evidence.first(allRows, later -> later.at() > told.line().at() + SAME_MOMENT) != null;
        ends.add(new OnNodes(
                place,
                new RunEnd(
                        ownerOf(job, row),
                        start != null && start.timed()
                                ? Long.valueOf(start.at())
                                : said == null ? null : said.startedAt(),
                        told.line().about(null),
                        told.outcome(),
                        requeued ? Harm.requeued : told.outcome() == RunEnd.Outcome.FAILED ? Harm.failed : Harm.killed,
                        told.blamed(),
                        said != null && said.nodeCount() != null ? said.nodeCount() : counted,
                        said == null ? null : said.gpus(),
                        row != null)));
    }

    private static JobRun ownerOf(JobRun job, @Nullable Fact row) {
        Details.Account owner = row == null ? null : detailsOf(row).owner();
        return new JobRun(
                job.id(),
                job.uid() != null || row == null ? job.uid() : row.message().uid(),
                job.partition() != null || row == null
                        ? job.partition()
                        : row.message().text(),
                null,
                owner == null || owner.userName() == null ? job.account() : owner,
                null);
    }
}
