package io.slurmcoroner.engine.analysis;

import static io.slurmcoroner.engine.analysis.SurveyedJobs.NEEDED;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.sequence.Sequences;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the killed jobs that could have hung: those with a step that was not done soon after its kill. */
final class StepEnds {

    private record Step(int row, String host, @Nullable String step) {}

    private record Lines(long first, long last) {}

    private final SurveyedJobs jobs;
    private final Map<Step, Lines> open = new HashMap<>();
    private final BitSet everKilled = new BitSet();

    /** A job's row, and how long one of its steps took. */
    private final LongRows ended = new LongRows(2);

    private long killWait;
    private long unkillable;

    StepEnds(SurveyedJobs jobs, Rules.Timeouts timeouts) {
        this.jobs = jobs;
        killWait = timeouts.killWait();
        unkillable = timeouts.unkillable();
    }

    /** Slurm may state shorter timeouts than those assumed. */
    void add(SlurmConfig config) {
        killWait = least(killWait, config.killWait());
        unkillable = least(unkillable, config.unkillableStepTimeout());
    }

    private static long least(long millis, @Nullable Integer seconds) {
        return seconds == null ? millis : Math.min(millis, 1000L * seconds);
    }

    void addKill(int row, Fact line) {
        everKilled.set(row);
        open.merge(
                stepOf(row, line),
                new Lines(line.at(), line.at()),
                (one, other) -> new Lines(Math.min(one.first(), other.first()), Math.max(one.last(), other.last())));
    }

    void addDone(int row, Fact line) {
        Lines kill = everKilled.get(row) ? open.get(stepOf(row, line)) : null;
        if (kill != null && line.at() >= kill.last()) {
            open.remove(stepOf(row, line));
            ended.add(row, line.at() - kill.first());
        }
    }

    private static Step stepOf(int row, Fact line) {
        return new Step(row, line.line().host(), line.message().step());
    }

    /** Marks them as needed. */
    void choose() {
        open.keySet().forEach(step -> jobs.mark(step.row(), NEEDED));
        // Lines that are further apart may be of two runs.
        long patience = Math.min(killWait + unkillable, Sequences.RUNS_APART);
        for (int i = 0; i < ended.size(); i++) {
            if (ended.get(i, 1) >= patience) {
                jobs.mark((int) ended.get(i, 0), NEEDED);
            }
        }
    }
}
