package io.slurmcoroner.engine.rules.sequence;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.Source;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one step of one run logged on one node, from its first kill line to {@code done}.
 *
 * @param origin the node that its host stands for, which its own lines may contradict
 * @param node the node that its own {@code ***} line names, or empty
 * @param lines sorted, with the lines around the kill that diagnosis needs; SIGKILL lines are thinned out
 * @param sigkills the number of SIGKILL lines before that
 * @param seenUntil a time that the host's log is known to have passed, if the step is not done
 */
public record Sequence(String origin, String node, String step, List<Fact> lines, int sigkills, long seenUntil) {
    private static final int SIGKILL = 9;
    private static final int SIGTERM = 15;

    /** Whether a line that names a step is that step's own, and not slurmd's or the controller's about it. */
    public static boolean isStepLine(Fact fact) {
        return fact.kind().subject() == Kind.Subject.STEP
                && !fact.is(Kind.BATCH_LAUNCHED)
                && !fact.is(Kind.STEP_LAUNCHED)
                && !fact.is(Kind.JOB_NOTIFIED);
    }

    public static boolean isKillLine(Fact fact) {
        return switch (fact.kind()) {
            case SIGKILL_SENT, MEMORY_LIMIT_KILL, OOM_KILL, TASK_OOM -> true;
            case SIGNAL_SENT ->
                fact.message().numberIs(SIGTERM) || fact.message().numberIs(SIGKILL);
            default -> fact.kind().isCancelLine() || fact.kind().isVerdict();
        };
    }

    /** Whether anything was killed. The extern step gets SIGTERM at the end of every job. */
    public boolean isKill() {
        return Evidence.first(lines, fact -> isKillLine(fact) && !(isExtern() && fact.is(Kind.SIGNAL_SENT))) != null;
    }

    public boolean isExtern() {
        return step.equals(Message.EXTERN);
    }

    public Fact firstKill() {
        return requireNonNull(Evidence.first(lines, Sequence::isKillLine));
    }

    public @Nullable Fact cancelLine() {
        return Evidence.first(lines, fact -> fact.kind().isCancelLine());
    }

    public @Nullable Fact verdict() {
        return Evidence.first(lines, fact -> fact.kind().isVerdict());
    }

    /** The line from which Slurm's patience is counted: the cancel line, else the first SIGKILL. */
    public @Nullable Fact clockStart() {
        Fact cancel = cancelLine();
        return cancel != null ? cancel : Evidence.first(lines, Kind.SIGKILL_SENT);
    }

    public @Nullable Fact done() {
        Fact verdict = verdict();
        long after = (verdict != null ? verdict : firstKill()).at();
        return Evidence.first(lines, fact -> fact.is(Kind.STEP_DONE) && fact.at() >= after);
    }

    /** Whether a missing {@code done} means anything: a job's own stderr never has one. */
    public boolean isFromDaemon() {
        return Evidence.first(lines, fact -> fact.line().source() == Source.SLURMD) != null;
    }

    public boolean hasSignalLines() {
        return sigkills > 0 || Evidence.first(lines, Kind.SIGNAL_SENT) != null;
    }

    /** Whether the logs show that the step was still there at this time. */
    public boolean outlived(long time) {
        Fact done = done();
        return isFromDaemon() && (done == null ? seenUntil >= time : done.at() > time);
    }

    /** The time from the first kill line to the verdict, else to {@code done}; null while neither is there. */
    public @Nullable Long millisToEnd() {
        Fact end = verdict() != null ? verdict() : done();
        return end == null ? null : end.at() - firstKill().at();
    }

    /** Whether the step was done within the time, and Slurm did not give up on it. */
    public boolean endedWithin(long millis) {
        Long took = millisToEnd();
        return verdict() == null && took != null && took <= millis;
    }

    public Sequence without(Predicate<Fact> test) {
        return new Sequence(origin, node, step, Evidence.all(lines, test.negate()), sigkills, seenUntil);
    }

    public Sequence on(String otherNode) {
        return new Sequence(origin, otherNode, step, lines, sigkills, seenUntil);
    }
}
