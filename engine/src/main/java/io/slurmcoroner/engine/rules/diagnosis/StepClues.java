package io.slurmcoroner.engine.rules.diagnosis;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.TriggerKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells from a hang's own lines what would not die: the task, something it left behind, or the extern step. */
final class StepClues {
    private static final long ABOUT = 5000;

    private final NodeHang joined;
    private final Hang hang;
    private final List<Fact> disturbances;
    private final Rules rules;

    /** The disturbances are slurmd's restarts and the controller's losses of the node. */
    StepClues(NodeHang joined, Hang hang, List<Fact> disturbances, Rules rules) {
        this.joined = joined;
        this.hang = hang;
        this.disturbances = disturbances;
        this.rules = rules;
    }

    Optional<Clue> whatIsStuck() {
        List<String> named = Stream.concat(
                        joined.stuck().stream().map(Sequence::step),
                        joined.failures().stream()
                                .map(fact -> fact.message().step())
                                .filter(Objects::nonNull))
                .toList();
        if (!named.isEmpty() && named.stream().allMatch(Message.EXTERN::equals)) {
            return Optional.of(Clue.of(
                    Cause.extern_step,
                    "only the extern step is stuck, which holds adopted processes such as ssh logins: "
                            + Text.quote(joined.lastSign())));
        }
        List<Sequence> steps =
                joined.stuck().stream().filter(step -> !step.isExtern()).toList();
        return firstOf(steps, this::leftover)
                .or(this::endedByItself)
                .map(because -> Clue.of(Cause.leftover_process, because))
                .or(() -> firstOf(steps, this::survived).map(because -> Clue.of(Cause.task_survived_sigkill, because)));
    }

    Optional<Clue> epilog() {
        Fact epilog = Evidence.first(hang.lines(), Kind.EPILOG_SLOW);
        if (epilog == null || joined.isUnkillable()) {
            return Optional.empty();
        }
        // Slurm logs any epilog of 5 s, which is far too short to explain a resend.
        long took = 1000 * requireNonNull(epilog.message().number());
        boolean explains =
                took >= rules.killWait() / 2 && joined.stuck().stream().allMatch(step -> step.endedWithin(took));
        String steps = joined.stuck().isEmpty() ? "no step is known to be stuck" : "the steps were done sooner";
        return explains ? Optional.of(Clue.of(Cause.epilog, steps + ", and " + Text.quote(epilog))) : Optional.empty();
    }

    Optional<Clue> memory() {
        List<Fact> lines = new ArrayList<>(hang.lines());
        joined.stuck().forEach(step -> lines.addAll(step.lines()));
        return Optional.ofNullable(Evidence.first(Evidence.sorted(lines), fact -> switch (fact.kind()) {
                    case MEMORY_LIMIT_TOUCHED, MEMORY_LIMIT_KILL, OOM_KILL, TASK_OOM -> true;
                    default -> false;
                }))
                .map(line -> Clue.of(Cause.memory_pressure, Text.quote(line)));
    }

    private static Optional<String> firstOf(List<Sequence> steps, Function<Sequence, Optional<String>> test) {
        return steps.stream().map(test).flatMap(Optional::stream).findFirst();
    }

    private Optional<String> leftover(Sequence step) {
        Fact verdict = step.verdict();
        // Slurm gives up on every leftover. Where it does not, an exit is that of one task among several.
        Fact gaveUp = verdict != null ? verdict : Evidence.first(joined.failures(), failure -> true);
        Fact exit = Evidence.first(
                step.lines(),
                fact -> (fact.is(Kind.TASK_EXITED) || fact.is(Kind.TASK_KILLED))
                        && gaveUp != null
                        && fact.at() < gaveUp.at());
        if (exit != null) {
            return Optional.of("the task had ended, yet the step had not: " + Text.quote(exit));
        }
        Long wait = waitForVerdict(step);
        // With a short KillWait both delays fit, and the nearer wins.
        if (wait != null
                && isAbout(wait, rules.unkillableTimeout())
                && (wait < rules.unkillableTimeout() + rules.killWait() / 2 || !isAbout(wait, rules.patience()))) {
            return Optional.of("Slurm gave up about " + Text.duration(rules.unkillableTimeout())
                    + " after the kill: UnkillableStepTimeout without KillWait, as when the task has ended: "
                    + Text.quote(requireNonNull(verdict)));
        }
        return Optional.ofNullable(Evidence.first(step.lines(), Kind.CONTAINER_WAIT_GAVE_UP))
                .map(line -> "slurmstepd waited in vain for what the task left: " + Text.quote(line));
    }

    private Optional<String> endedByItself() {
        Fact exit = hang.cause().line();
        boolean stuck = joined.isUnkillable() || !joined.stuck().isEmpty();
        return stuck && exit != null && hang.cause().kind() == TriggerKind.job_end
                ? Optional.of("the job ended by itself, yet something of it stayed: " + Text.quote(exit))
                : Optional.empty();
    }

    private Optional<String> survived(Sequence step) {
        Fact verdict = step.verdict();
        if (verdict != null) {
            Long wait = waitForVerdict(step);
            return wait != null && isAbout(wait, rules.patience()) && verdict.is(Kind.STEP_UNKILLABLE)
                    ? Optional.of("Slurm gave up about " + Text.duration(rules.patience())
                            + " after the kill: KillWait plus "
                            + "UnkillableStepTimeout, as when the task itself outlives SIGKILL: "
                            + Text.quote(verdict))
                    : Optional.empty();
        }
        OptionalLong deadline = Hang.deadline(step, hang.cause(), rules);
        Fact done = step.done();
        boolean stillThere = deadline.isPresent()
                && (step.outlived(deadline.getAsLong())
                        || (done == null
                                && step.isFromDaemon()
                                && joined.lastSign().at() >= deadline.getAsLong()));
        // Without slurmd nobody sends the SIGKILL.
        long until = done == null ? Long.MAX_VALUE : done.at();
        boolean disturbed = Evidence.first(
                        disturbances, fact -> fact.at() >= step.firstKill().at() && fact.at() <= until)
                != null;
        return stillThere && !disturbed
                ? Optional.of(Text.step(step.step()) + " was not done " + Text.duration(rules.patience()) + " after "
                        + Text.quote(requireNonNull(step.clockStart())))
                : Optional.empty();
    }

    /** The time from the step's first kill line, on whichever node, to the verdict's own {@code AT}. */
    private @Nullable Long waitForVerdict(Sequence step) {
        Fact verdict = step.verdict();
        Fact kill = step.firstKill().kind().isVerdict()
                ? Evidence.first(
                        hang.cancels(),
                        fact -> step.step().equals(fact.message().step()))
                : step.firstKill();
        if (verdict == null || kill == null || !verdict.timed() || !kill.timed()) {
            return null;
        }
        // UnkillableStepProgram runs between AT and the line, for up to 300 s; further off, AT is in another zone.
        Long saidAt = verdict.message().saidAt();
        boolean usable = saidAt != null && Math.abs(verdict.at() - saidAt) <= 310_000;
        return (usable ? requireNonNull(saidAt) : verdict.at()) - kill.at();
    }

    private static boolean isAbout(long measured, long expected) {
        return Math.abs(measured - expected) <= ABOUT;
    }
}
