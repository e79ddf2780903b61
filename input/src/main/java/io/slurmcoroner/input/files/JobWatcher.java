package io.slurmcoroner.input.files;

import io.slurmcoroner.input.snapshot.JobRow;
import org.jspecify.annotations.Nullable;

/** Hears what files say of jobs beyond Slurm's log lines. Of all that, the rules get only the runs that have ended. */
public interface JobWatcher {
    /** For a reader that asks about no job. */
    JobWatcher NONE = new JobWatcher() {};

    /** A job's id. No line that holds it is passed over as noise. */
    default @Nullable String sought() {
        return null;
    }

    /** A line of any kind that holds what is sought. It may come twice. */
    default void holdsSought(String line) {}

    default void row(JobRow row) {}

    /** A file begins. Until the next, {@link #programLine} and {@link #jobNamed} come in its order. */
    default void beginOutput(String file) {}

    /** A line that is none of Slurm's, and that a job's program may have printed. */
    default void programLine(String line) {}

    /** A line of srun or slurmstepd names its job; {@code begins} if nothing before it can be that job's. */
    default void jobNamed(long job, boolean begins) {}

    /** The file has ended. Returns whether its program lines said anything. */
    default boolean endOutput() {
        return false;
    }
}
