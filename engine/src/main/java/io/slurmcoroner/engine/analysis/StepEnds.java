package io.slurmcoroner.engine.analysis;

import static io.slurmcoroner.engine.analysis.SurveyedJobs.NEEDED;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.sequence.Sequences;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the killed jobs that could have hung: those with a step that was not done soon after its kill. */
final class StepEnds {

    private record Step(long job, String host, @Nullable String step) {}

    private record Lines(int row, long first, long last) {}

    private static final int LOW_BITS = 4095;

    /** How many steps are open, by the low bits of their jobs' ids. It spares nearly every step's end the map. */
    private final int[] mayBeOpen = new int[LOW_BITS + 1];

    private final SurveyedJobs jobs;
    private final Map<Step, Lines> open = new HashMap<>();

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

        int before = open.size();
        open.merge(
                stepOf(jobs.id(row), line),
                new Lines(row, line.at(), line.at()),
                (one, other) ->
                        new Lines(row, Math.min(one.first(), other.first()), Math.max(one.last(), other.last())));
        mayBeOpen[(int) jobs.id(row) & LOW_BITS] += open.size() - before;
    }

    void addDone(long job, Fact line) {
        Lines kill = mayBeOpen[(int) job & LOW_BITS] == 0 ? null : open.get(stepOf(job, line));
        if (kill != null && line.at() >= kill.last()) {
            open.remove(stepOf(job, line));
            mayBeOpen[(int) job & LOW_BITS]--;
            ended.add(kill.row(), line.at() - kill.first());
        }
    }

    private static Step stepOf(long job, Fact line) {
        return new Step(job, line.line().host(), line.message().step());
    }

    /** Marks them as needed. */
    void choose() {
        open.values().forEach(kill -> jobs.mark(kill.row(), NEEDED));
        // Lines that are further apart may be of two runs.
        long patience = Math.min(killWait + unkillable, Sequences.RUNS_APART);
        for (int i = 0; i < ended.size(); i++) {
            if (ended.get(i, 1) >= patience) {
                jobs.mark((int) ended.get(i, 0), NEEDED);
            }
        }
    }
}
