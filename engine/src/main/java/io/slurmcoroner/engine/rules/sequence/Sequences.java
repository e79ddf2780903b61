package io.slurmcoroner.engine.rules.sequence;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/** Turns the lines of one step id on one host into kill sequences: a requeued job uses the id again. */
public final class Sequences {
    /** A step's SIGKILLs are counted up to here, which Slurm reaches after about 40 minutes. */
    public static final int MAX_SIGKILLS = 256;

    private static final int SHOWN_SIGKILLS = 20;
    // Slurm waits two minutes before it starts a requeued job again.
    public static final long RUNS_APART = 60_000;
    // The host's progress is reported at the deadline and at each doubling of it, not at every line.
    private static final int DOUBLINGS = 10;

    private Sequences() {}

    /** A step's lines within the bounds on each kind. */
    public static List<Fact> bounded(List<Fact> lines) {
        return Evidence.bounded(
                lines,
                kind -> kind == Kind.SIGKILL_SENT ? MAX_SIGKILLS : keptAtEachEnd(kind),
                kind -> kind == Kind.SIGKILL_SENT ? 0 : keptAtEachEnd(kind));
    }

    private static int keptAtEachEnd(Kind kind) {
        boolean oncePerRun = kind.isCancelLine() || kind.isVerdict() || kind == Kind.STEP_DONE;
        return oncePerRun ? 50 : 8;
    }

    /**
     * The sequences in these lines.
     *
     * @param hostClock a time that the host's log has reached; asked only if a step is not done
     */
    public static List<Sequence> of(String origin, String step, List<Fact> lines, LongSupplier hostClock, Rules rules) {
        if (Evidence.first(lines, Sequence::isKillLine) == null) {
            return List.of();
        }
        List<Sequence> sequences = new ArrayList<>();
        for (List<Fact> run : splitByRun(withoutEchoes(lines))) {
            Sequence sequence = summarise(origin, step, run, 0);
            if (sequence.isKill()) {
                long seen = checkpoints(sequence, rules)
                        .filter(time -> time <= hostClock.getAsLong())
                        .max()
                        .orElse(0);
                sequences.add(seen == 0 ? sequence : summarise(origin, step, run, seen));
            }
        }
        return sequences;
    }

    /** The next time of the host's log at which this sequence would read differently. */
    public static OptionalLong nextCheckpoint(Sequence sequence, Rules rules) {
        return checkpoints(sequence, rules)
                .filter(time -> time > sequence.seenUntil())
                .min();
    }

    private static LongStream checkpoints(Sequence sequence, Rules rules) {
        Fact start = sequence.clockStart();
        if (start == null || !start.timed() || sequence.done() != null || sequence.verdict() != null) {
            return LongStream.empty();
        }
        return LongStream.range(0, DOUBLINGS).map(doubling -> start.at() + (rules.patience() << doubling));
    }

    /** slurmstepd writes its errors to the job's output as well; the daemon's copy is the better one. */
    private static List<Fact> withoutEchoes(List<Fact> lines) {
        return Evidence.all(
                lines,
                fact -> fact.line().source() != Source.JOB_OUTPUT
                        || Evidence.first(
                                        lines,
                                        other -> other.is(fact.kind())
                                                && other.line().source() == Source.SLURMD
                                                && Evidence.distance(fact, other) < RUNS_APART)
                                == null);
    }

    private static List<List<Fact>> splitByRun(List<Fact> lines) {
        List<List<Fact>> runs = new ArrayList<>();
        List<Fact> run = new ArrayList<>();
        for (Fact fact : lines) {
            if (Evidence.first(run, earlier -> fact.at() - earlier.at() > RUNS_APART && cannotFollow(earlier, fact))
                    != null) {
                runs.add(run);
                run = new ArrayList<>();
            }
            run.add(fact);
        }
        runs.add(run);
        return runs;
    }

    private static boolean cannotFollow(Fact earlier, Fact later) {
        return earlier.is(Kind.STEP_DONE)
                || (earlier.kind().isCancelLine() && later.kind().isCancelLine());
    }

    private static Sequence summarise(String origin, String step, List<Fact> run, long seenUntil) {
        List<Fact> kept = new ArrayList<>();
        int sigkills = 0;
        for (Fact fact : run) {
            sigkills += fact.is(Kind.SIGKILL_SENT) ? 1 : 0;
            if (!fact.is(Kind.SIGKILL_SENT) || sigkills <= SHOWN_SIGKILLS) {
                kept.add(fact);
            }
        }
        Fact naming = Evidence.first(run, fact -> fact.message().nodes() != null);
        String node = naming == null ? "" : requireNonNull(naming.message().nodes());
        return new Sequence(origin, node, step, kept, sigkills, seenUntil);
    }
}
