package io.slurmcoroner.engine.rules.kill;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.explain.ExplainedLine;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.TriggerKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The lines that can explain a job's end and prove nothing: its clients' lines, and errors that name it. They are kept
 * apart from what runs and hangs are made of, so they reach kill records and never an incident.
 *
 * @param lines sorted
 */
public record Remarks(List<Fact> lines) {
    public static final Remarks NONE = new Remarks(List.of());

    private static final int AT_EACH_END = 12;
    /** How long before a kill an error can bear on it. */
    private static final long BEFORE_KILL = Duration.ofMinutes(10).toMillis();

    private static final List<String> CRASHES =
            List.of("Segmentation fault", "Aborted", "Bus error", "Illegal instruction", "Floating point exception");
    /** What a shell exits with after SIGINT, SIGKILL or SIGTERM. */
    private static final Set<String> CODES_OF_A_KILL = Set.of("130", "137", "143");

    private static final String EXITED = "Exited with exit code ";

    public static List<Fact> bounded(List<Fact> lines) {
        return Evidence.bounded(lines, kind -> AT_EACH_END);
    }

    /** Whether a client's line can make a kill record by itself. */
    static boolean tellsOfKill(Fact fact) {
        return switch (fact.kind()) {
            case CLIENT_NODE_FAILED, CLIENT_MEMORY_LIMIT, CLIENT_TIME_LIMIT, CLIENT_STEP_TERMINATED -> true;
            default -> taskEnded(fact, "Out Of Memory") || taskEnded(fact, "Killed");
        };
    }

    private static boolean taskEnded(Fact fact, String how) {
        return fact.is(Kind.CLIENT_TASK_ENDED)
                && requireNonNull(fact.message().text()).startsWith(how);
    }

    /** Those of one run. A line with no time goes to the last. */
    public Remarks of(Run run) {
        Fact start = run.job().start();
        Fact next = run.nextStart();
        return new Remarks(Evidence.all(
                lines,
                fact -> fact.timed()
                        ? (start == null || isFrom(start, fact)) && (next == null || !isFrom(next, fact))
                        : next == null));
    }

    private static boolean isFrom(Fact start, Fact fact) {
        return new RunStart(start.is(Kind.JOB_STARTED) ? start : null, start.is(Kind.JOB_STARTED) ? null : start)
                .precedes(fact);
    }

    /**
     * The cause as the clients saw it, where the daemons name none; else the daemons' own.
     *
     * @param killed whether the daemons' lines show a kill; if not, the result has a line only if a client tells of one
     */
    KillCause refine(KillCause cause, boolean killed) {
        Fact node = Evidence.first(lines, Kind.CLIENT_NODE_FAILED);
        if (cause.kind() == TriggerKind.node_failure && cause.detail() == null && node != null) {
            return new KillCause(cause.kind(), cause.line(), KillCause.detailOf(node));
        }
        Fact shown = killed ? cause.line() : null;
        boolean open = shown == null || shown.is(Kind.STEP_CANCELLED) || shown.is(Kind.STEP_CANCELLED_JOB_FAILED);
        if (!open) {
            return cause;
        }
        Remarks near = shown == null ? this : near(shown);
        for (Fact fact : near.lines) {
            TriggerKind kind = near.triggerIn(fact, killed);
            if (kind != null) {
                return new KillCause(kind, shown != null ? shown : fact, KillCause.detailOf(fact));
            }
        }
        // After a failed launch it is srun that kills the tasks which did start.
        Fact signalled = killed || Evidence.first(lines, Kind.CLIENT_ERROR) != null
                ? null
                : Evidence.first(lines, fact -> taskEnded(fact, "Killed"));
        return killed ? cause : new KillCause(TriggerKind.unknown, signalled, null);
    }

    private @Nullable TriggerKind triggerIn(Fact fact, boolean killed) {
        if (fact.is(Kind.CLIENT_MEMORY_LIMIT) || taskEnded(fact, "Out Of Memory")) {
            return TriggerKind.out_of_memory;
        }
        if (fact.is(Kind.CLIENT_NODE_FAILED) || fact.is(Kind.CLIENT_TIME_LIMIT)) {
            return fact.is(Kind.CLIENT_TIME_LIMIT) ? TriggerKind.time_limit : TriggerKind.node_failure;
        }
        // srun says "Terminating" when it ends the other tasks itself. Tasks also fail as a result of a kill.
        boolean bySrun = Evidence.first(lines, Kind.CLIENT_STEP_TERMINATED) != null;
        boolean crashed = CRASHES.stream().anyMatch(how -> taskEnded(fact, how));
        boolean failed = taskEnded(fact, EXITED)
                && !CODES_OF_A_KILL.contains(
                        requireNonNull(fact.message().text()).substring(EXITED.length()));
        boolean otherCause =
                Evidence.first(lines, each -> each.is(Kind.CLIENT_NODE_FAILED) || taskEnded(each, "Out Of Memory"))
                        != null;
        boolean cancelled = Evidence.first(lines, Kind.CLIENT_ALLOCATION_ENDED) != null;
        return !otherCause && (bySrun ? crashed || (failed && !cancelled) : crashed && killed && !cancelled)
                ? TriggerKind.task_failure
                : null;
    }

    private Remarks near(Fact kill) {
        return new Remarks(
                Evidence.all(lines, fact -> !fact.timed() || !kill.timed() || fact.at() >= kill.at() - BEFORE_KILL));
    }

    /** What explains the kill. Once a limit or a user has decided it, the job's other errors are beside the point. */
    List<ExplainedLine> explain(Run run, KillCause cause, Catalogue catalogue) {
        Long uid = cause.requestedBy();
        boolean decided = (uid != null && uid != 0)
                || cause.kind() == TriggerKind.time_limit
                || cause.kind() == TriggerKind.preemption;
        List<Fact> candidates = new ArrayList<>(Evidence.of(cause.line()));
        if (!decided) {
            List<Fact> near = (cause.line() == null ? this : near(cause.line())).lines;
            List<Fact> known = Evidence.all(run.allLines(), fact -> !fact.kind().isCancelLine());
            candidates.addAll(Evidence.all(Evidence.sorted(near, known), fact -> bearsOn(fact, cause.kind())));
        }
        return ExplainedLine.ofJob(candidates, catalogue);
    }

    /** How tasks ended is the kill's own doing, unless it is what set the kill off. */
    private static boolean bearsOn(Fact fact, TriggerKind trigger) {
        if (!fact.is(Kind.CLIENT_TASK_ENDED)) {
            return !fact.is(Kind.CLIENT_MEMORY_LIMIT);
        }
        return switch (trigger) {
            case out_of_memory -> taskEnded(fact, "Out Of Memory");
            case task_failure -> !taskEnded(fact, "Killed");
            case unknown, job_end -> true;
            default -> false;
        };
    }
}
