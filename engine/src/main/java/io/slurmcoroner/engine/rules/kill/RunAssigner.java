package io.slurmcoroner.engine.rules.kill;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Says which run a line belongs to: the last that began before it.
 *
 * <p>But a node that is set DOWN releases its job, which can then start elsewhere before Slurm gives up on the old
 * step. That verdict, and the drain that follows it, stay with the run that was killed.
 */
final class RunAssigner {
    private final List<RunStart> starts;
    private final int first;
    private final List<Sequence> sequences;
    private final Rules rules;
    private final List<LateVerdict> late = new ArrayList<>();

    private record LateVerdict(Sequence sequence, Fact line, int run) {}

    /** Runs are numbered like their starts; the first is -1 if there was one before any known start. */
    RunAssigner(List<RunStart> starts, int first, List<Sequence> sequences, Rules rules) {
        this.starts = starts;
        this.first = first;
        this.sequences = sequences;
        this.rules = rules;
        for (Sequence sequence : sequences) {
            Fact verdict = sequence.verdict();
            int killed = runAt(sequence.firstKill());
            if (verdict != null
                    && runAt(verdict) > killed
                    && starts.subList(killed + 1, runAt(verdict) + 1).stream()
                            .noneMatch(start -> start.launchOnHostOf(verdict) != null)) {
                late.add(new LateVerdict(sequence, verdict, killed));
            }
        }
    }

    /** For a line outside the sequences. A notification casts doubt on a verdict of any run. */
    boolean belongsTo(int run, Fact fact) {
        if (fact.isKillFailure()) {
            for (LateVerdict verdict : late) {
                if (verdict.sequence().node().equals(fact.message().nodes())
                        && Evidence.distance(verdict.line(), fact) <= rules.join()) {
                    return verdict.run() == run;
                }
            }
        }
        return fact.is(Kind.JOB_NOTIFIED) || runAt(fact) == run;
    }

    /** Where a {@code done} is missing, one sequence can hold the kills of two runs; each gets its part. */
    List<Sequence> sequencesOf(int run) {
        return sequences.stream()
                .map(sequence -> sequence.without(fact -> runOf(fact, sequence) != run))
                .filter(Sequence::isKill)
                .toList();
    }

    private int runOf(Fact fact, Sequence sequence) {
        int run = runAt(fact);
        for (LateVerdict verdict : late) {
            if (run > verdict.run()
                    && run <= runAt(verdict.line())
                    && verdict.sequence().equals(sequence)) {
                return verdict.run();
            }
        }
        return run;
    }

    private int runAt(Fact fact) {
        int run = starts.size() - 1;
        while (run > first && !starts.get(run).precedes(fact)) {
            run--;
        }
        return run;
    }
}
