package io.slurmcoroner.engine.rules.kill;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.explain.ExplainedLine;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.schemas.TriggerKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * One killed run of a job.
 *
 * @param at the time of the line that dates its id
 * @param sequences slowest first
 * @param lines the lines outside the sequences that tell the story
 * @param remarks the clients' lines and the errors that name this run
 */
public record Kill(
        String id,
        long at,
        JobRun job,
        KillCause cause,
        List<Sequence> sequences,
        List<Fact> lines,
        Remarks remarks,
        List<ExplainedLine> explained) {
    private static final Set<Kind> OF_HEALTHY_JOBS = EnumSet.of(
            Kind.JOB_SUBMITTED,
            Kind.JOB_QUEUED,
            Kind.JOB_STARTED,
            Kind.JOB_EXIT,
            Kind.JOB_EXIT_SIGNAL,
            Kind.JOB_DONE,
            Kind.JOB_RECORD,
            Kind.JOB_ACCOUNTED);
    private static final Comparator<Sequence> SLOWEST_FIRST = Comparator.comparingLong(
                    (Sequence sequence) -> -Objects.requireNonNullElse(sequence.millisToEnd(), Long.MAX_VALUE))
            .thenComparing(Sequence::node)
            .thenComparing(Sequence::step);

    /** Whether a job with this line may have been killed or have hung. A job with no such line is never evaluated. */
    public static boolean isHintedAtBy(Fact fact) {
        return switch (fact.kind().subject()) {
            // The extern step gets SIGTERM at the end of every job.
            case STEP ->
                fact.is(Kind.EPILOG_SLOW)
                        || fact.is(Kind.EPILOG_FAILED)
                        || (Sequence.isKillLine(fact)
                                && !(fact.is(Kind.SIGNAL_SENT)
                                        && Message.EXTERN.equals(fact.message().step())));
            case JOB -> !OF_HEALTHY_JOBS.contains(fact.kind());
            case REQUEST -> true;
            case NODE -> fact.isKillFailure();
            case CLIENT -> Remarks.tellsOfKill(fact);
            case HOST, CONTROLLER, ERROR, NOTHING -> false;
        };
    }

    /** The kills of a run: its own, and that of the job while it waited after a requeue. */
    public static List<Kill> in(Run run, KillCause logged, Remarks remarks, Ids ids, Rules rules) {
        List<Kill> kills = new ArrayList<>();
        String job = Long.toString(run.job().id().id());
        boolean killed = wasKilled(run, logged, rules);
        KillCause cause = remarks.refine(logged, killed);
        if (killed || cause.line() != null) {
            List<Fact> lines = Evidence.all(run.lines(), fact -> tellsStory(fact) || fact.equals(logged.line()));
            Fact dating = killed ? logged.line() : cause.line();
            Fact first = dating != null ? dating : Evidence.earliest(endLines(run));
            List<Sequence> sequences =
                    run.sequences().stream().sorted(SLOWEST_FIRST).toList();
            kills.add(new Kill(
                    ids.kill(job, first.at()),
                    first.at(),
                    run.job(),
                    cause,
                    sequences,
                    lines,
                    remarks,
                    remarks.explain(run, cause, rules.catalogue())));
        }
        Fact requeued = Evidence.first(run.lines(), Kind.JOB_REQUEUED);
        Fact request = requeued == null || run.nextStart() != null
                ? null
                : Evidence.first(run.lines(), fact -> fact.is(Kind.KILL_REQUESTED) && fact.at() > requeued.at());
        // Not every start is logged: a later exit shows that the job was running again, and only got a signal.
        if (request != null && (run.ownExit() == null || run.ownExit().at() < request.at())) {
            JobRun ran = run.job();
            JobRun waiting = new JobRun(ran.id(), ran.uid(), ran.partition(), null, ran.account());
            kills.add(ofRequest(ids.kill(job, request.at()), waiting, request));
        }
        return kills;
    }

    /** The kill of a job that is not known to have run. */
    public static Kill ofRequest(String id, JobRun job, Fact request) {
        return new Kill(
                id,
                request.at(),
                job,
                new KillCause(TriggerKind.cancel, request, null),
                List.of(),
                List.of(request),
                Remarks.NONE,
                List.of());
    }

    private static boolean wasKilled(Run run, KillCause cause, Rules rules) {
        boolean failed = Evidence.first(run.lines(), Fact::isKillFailure) != null;
        return switch (cause.kind()) {
            case job_end ->
                failed
                        || heldItsNodes(run, rules)
                        || run.sequences().stream().anyMatch(sequence -> wasSlow(sequence, rules));
            case unknown ->
                failed
                        || cause.line() != null
                        // The extern step is signalled at the end of every job.
                        || run.sequences().stream()
                                .anyMatch(sequence -> !sequence.isExtern() || wasSlow(sequence, rules));
            default -> true;
        };
    }

    private static boolean heldItsNodes(Run run, Rules rules) {
        Fact cleanup = Evidence.first(run.lines(), Kind.COMPLETING_SLOW);
        return cleanup != null && 1000 * requireNonNull(cleanup.message().number()) > rules.killWait();
    }

    private static boolean wasSlow(Sequence sequence, Rules rules) {
        return sequence.verdict() != null
                || sequence.outlived(sequence.firstKill().at() + rules.killWait());
    }

    private static List<Fact> endLines(Run run) {
        return Evidence.all(run.allLines(), fact -> Sequence.isKillLine(fact) || fact.isKillFailure());
    }

    private static boolean tellsStory(Fact fact) {
        return switch (fact.kind()) {
            case JOB_NOTIFIED, STEP_LAUNCHED, JOB_RECORD, TERMINATE_RESENT, EPILOG_SLOW -> false;
            default -> true;
        };
    }

    /** Whether a request is all there is. */
    public boolean isPending() {
        return job.start() == null
                && !lines.isEmpty()
                && sequences.isEmpty()
                && lines.stream().allMatch(fact -> fact.is(Kind.KILL_REQUESTED) || fact.is(Kind.JOB_SIGNALLED));
    }

    /** Whether steps were killed, and no line shows that the job was. */
    public boolean isOfStepsOnly() {
        Fact line = cause.line();
        boolean ranOn = Evidence.first(lines, Kind.JOB_EXIT) != null;
        boolean ofJob = switch (cause.kind()) {
            case preemption, requeue, job_end -> true;
            case node_failure -> line == null || !line.is(Kind.STEP_KILLED_NODE_FAILURE);
            case cancel ->
                !ranOn
                        && (line == null
                                || !line.is(Kind.STEP_CANCELLED)
                                || Evidence.first(remarks.lines(), Kind.CLIENT_ALLOCATION_ENDED) != null);
            // A job's time limit is logged by its steps in the words of their own.
            case time_limit -> line == null || !line.is(Kind.STEP_TIME_LIMIT);
            case out_of_memory, task_failure, unknown ->
                line == null
                        || line.kind().isControllers()
                        || (line.kind().subject() == Kind.Subject.STEP
                                && line.message().step() == null);
        };
        return !ofJob
                && (!sequences.isEmpty() || cause.kind() != TriggerKind.cancel)
                && sequences.stream()
                        .allMatch(each -> each.isExtern()
                                ? sequences.size() > 1 && ranOn
                                : Character.isDigit(each.step().charAt(0)));
    }

    /** Whether Slurm put the job back in the queue after this run. */
    public boolean wasRequeued() {
        return showsRequeue(lines) || cause.kind() == TriggerKind.requeue;
    }

    public static boolean showsRequeue(List<Fact> lines) {
        return Evidence.first(
                        lines,
                        fact -> fact.is(Kind.JOB_REQUEUED)
                                || fact.is(Kind.JOB_REQUEUE_DECIDED)
                                || fact.is(Kind.JOB_REQUEUED_NODE_FAILURE))
                != null;
    }

    /** Whether a step is still to log its end. */
    public boolean isOpen() {
        return Evidence.first(lines, fact -> fact.is(Kind.COMPLETING_SLOW) || fact.is(Kind.JOB_REQUEUED)) == null
                && sequences.stream().anyMatch(sequence -> sequence.isFromDaemon() && sequence.millisToEnd() == null);
    }
}
