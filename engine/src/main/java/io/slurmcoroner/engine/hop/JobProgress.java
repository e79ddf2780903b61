package io.slurmcoroner.engine.hop;

import io.slurmcoroner.input.facts.Fact;

/**
 * What decides how long a job's lines are kept, so that nobody need decode them for that.
 *
 * @param announced whether a line shows that it was submitted, started or launched
 */
public record JobProgress(long lastStart, long lastExit, boolean announced) {
    public static final JobProgress UNKNOWN = new JobProgress(-1, -1, false);

    public JobProgress with(Fact fact) {
        return switch (fact.kind()) {
            case JOB_STARTED -> new JobProgress(Math.max(lastStart, fact.at()), lastExit, true);
            case JOB_EXIT, JOB_EXIT_SIGNAL, JOB_OOM ->
                new JobProgress(lastStart, Math.max(lastExit, fact.at()), announced);
            case JOB_SUBMITTED, JOB_QUEUED, BATCH_LAUNCHED, STEP_LAUNCHED -> new JobProgress(lastStart, lastExit, true);
            default -> this;
        };
    }

    public JobProgress and(JobProgress other) {
        return new JobProgress(
                Math.max(lastStart, other.lastStart), Math.max(lastExit, other.lastExit), announced || other.announced);
    }

    /** As it is once its latest run has been killed. */
    public JobProgress ended() {
        return new JobProgress(lastStart, Math.max(0, Math.max(lastStart, lastExit)), announced);
    }

    /** The exit is on the controller's clock, so a launch counts only where there is no start to compare it with. */
    public boolean isRunning() {
        return lastStart >= 0 ? lastExit < lastStart : announced && lastExit < 0;
    }
}
