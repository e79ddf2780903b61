package io.slurmcoroner.engine.rules.hang;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.engine.rules.kill.KillCause;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Timing;
import io.slurmcoroner.schemas.TriggerKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of one job that will not end on one node, as the job's own lines show it.
 *
 * @param node empty if no line names it
 * @param sequences its slowest sequences on this node
 * @param doubted sequences whose verdict counts only if the controller confirms it
 * @param lines the controller's lines about the run and this node, and the node's lines outside sequences
 * @param cancels the cancel lines of its stuck steps, which only a step's first node logs
 * @param timeouts those of its day, which outrank the ones in any rules that it is given
 */
public record Hang(
        String id,
        String node,
        JobRun job,
        KillCause cause,
        List<Sequence> sequences,
        List<Sequence> doubted,
        List<Fact> lines,
        List<Fact> cancels,
        @Nullable Fact nextStart,
        Rules.Timeouts timeouts) {

    // SIGKILL follows KillWait, and a resend comes no sooner than 20 s after that.
    private static final long SLOW_AFTER_KILL_WAIT = 15_000;

    /**
     * Where a hang is filed.
     *
     * @param from the earliest time that bears on it
     * @param lastSign the time of the last line that makes it a hang
     */
    public record Place(String node, long from, long lastSign, String id) {}

    public Place place(Rules rules) {
        List<Fact> signs = signs(rules);
        return new Place(node, from(rules), signs.get(signs.size() - 1).at(), id);
    }

    /** The names that its hosts go by, which need not be the node's. */
    public List<String> origins() {
        return Stream.concat(sequences.stream(), doubted.stream())
                .map(Sequence::origin)
                .distinct()
                .toList();
    }

    public List<Fact> failures() {
        return Evidence.all(lines, Fact::isKillFailure);
    }

    public List<Fact> resends() {
        return Evidence.all(lines, fact -> fact.is(Kind.TERMINATE_RESENT));
    }

    public List<Fact> verdicts() {
        return verdictsIn(sequences);
    }

    static List<Fact> verdictsIn(List<Sequence> sequences) {
        return Evidence.sorted(sequences.stream()
                .map(Sequence::verdict)
                .filter(Objects::nonNull)
                .toList());
    }

    /** The time by which a sequence should have been done, if it has one. */
    public static OptionalLong deadline(Sequence sequence, KillCause cause, Rules rules) {
        Fact start = sequence.clockStart();
        if (start == null || !start.timed()) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(realKill(start, cause).at() + rules.patience());
    }

    /** A step logs one cancel line. If that was a warning signal, the kill came when the controller says. */
    public static Fact realKill(Fact start, KillCause cause) {
        Fact later = cause.line();
        return start.is(Kind.STEP_CANCELLED)
                        && later != null
                        && later.kind().subject() == Kind.Subject.JOB
                        && !later.is(Kind.JOB_REQUEUED)
                        && cause.kind() != TriggerKind.cancel
                        && later.at() > start.at()
                ? later
                : start;
    }

    public static boolean isOverdue(Sequence sequence, KillCause cause, Rules rules) {
        OptionalLong deadline = deadline(sequence, cause, rules);
        return deadline.isPresent() && sequence.outlived(deadline.getAsLong());
    }

    /** The steps that would not end: those that Slurm gave up on, else those that took too long. */
    public List<Sequence> stuck(Rules general) {
        Rules rules = general.with(timeouts);
        Set<String> named = new HashSet<>();
        failures().forEach(failure -> named.add(String.valueOf(failure.message().step())));
        List<Sequence> stuck = sequences.stream()
                .filter(sequence -> sequence.verdict() != null || named.contains(sequence.step()))
                .toList();
        if (!stuck.isEmpty()) {
            return stuck;
        }
        boolean reported = !resends().isEmpty() || !failures().isEmpty();
        stuck = sequences.stream()
                .filter(sequence -> reported
                        ? sequence.clockStart() != null && !endedPromptly(sequence, rules)
                        : isOverdue(sequence, cause, rules))
                .toList();
        // The extern step waits for the others, so it is stuck only if they are not.
        List<Sequence> others =
                stuck.stream().filter(sequence -> !sequence.isExtern()).toList();
        return others.isEmpty() ? stuck : others;
    }

    private static boolean endedPromptly(Sequence sequence, Rules rules) {
        // Where done has no time of its own, how long it took is unknown.
        Fact done = sequence.done();
        return sequence.endedWithin(rules.killWait() + SLOW_AFTER_KILL_WAIT)
                && requireNonNull(done).line().timing() != Timing.APPROXIMATE;
    }

    /** The lines that make it a hang: the kills of its stuck steps, and what the controller says. */
    public List<Fact> signs(Rules rules) {
        List<Fact> kills = stuck(rules).stream().map(Sequence::firstKill).toList();
        return Evidence.sorted(kills, verdicts(), verdictsIn(doubted), failures(), resends());
    }

    /** The earliest time that bears on it. */
    public long from(Rules rules) {
        long first = signs(rules).get(0).at();
        first = Math.min(first, requireNonNullElse(completingSince(), first));
        return cause.line() == null ? first : Math.min(first, cause.line().at());
    }

    /** Where no line shows the kill, its time by the controller's figure for the clean-up. */
    public @Nullable Long completingSince() {
        Fact cleanup = Evidence.first(lines, Kind.COMPLETING_SLOW);
        boolean killShown =
                !sequences.isEmpty() || (cause.line() != null && !cause.line().is(Kind.JOB_REQUEUED));
        return killShown || cleanup == null || !cleanup.timed()
                ? null
                : cleanup.at() - 1000 * requireNonNull(cleanup.message().number());
    }

    /** The same hang with its doubted verdicts taken as true. */
    Hang believed() {
        List<Sequence> all = new ArrayList<>(doubted);
        sequences.stream()
                .filter(sequence ->
                        doubted.stream().noneMatch(other -> other.step().equals(sequence.step())))
                .forEach(all::add);
        return new Hang(id, node, job, cause, all, List.of(), lines, cancels, nextStart, timeouts);
    }

    /** The same with only those kill failures and resends that lie after one time, and no later than another. */
    Hang between(long after, long until) {
        List<Fact> own = Evidence.all(
                lines,
                fact -> !(fact.isKillFailure() || fact.is(Kind.TERMINATE_RESENT))
                        || (fact.at() > after && fact.at() <= until));
        return new Hang(id, node, job, cause, sequences, doubted, own, cancels, nextStart, timeouts);
    }

    Hang named(String newId) {
        return new Hang(newId, node, job, cause, sequences, doubted, lines, cancels, nextStart, timeouts);
    }
}
