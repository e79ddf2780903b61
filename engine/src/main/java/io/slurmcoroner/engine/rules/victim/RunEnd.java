package io.slurmcoroner.engine.rules.victim;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Harm;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The end of a run that a node's fault may explain. One that ended well, by request or at a limit has none.
 *
 * @param job without the line of its start
 * @param line the line or the row of accounting that tells of the end
 * @param blamed the node that Slurm itself names
 * @param accounted whether accounting shows it
 */
public record RunEnd(
        JobRun job,
        @Nullable Long startedAt,
        Fact line,
        Outcome outcome,
        Harm harm,
        @Nullable String blamed,
        @Nullable Integer nodeCount,
        @Nullable Integer gpus,
        boolean accounted) {
    public static final long QUICK = 60_000;

    /** What Slurm says of the end. */
    public enum Outcome {
        /** A node failed under it. */
        NODE_FAILED,
        /** It was put back or given up before it ran, as after a failed prolog. */
        NOT_LAUNCHED,
        /** It ended with an error. */
        FAILED
    }

    public long at() {
        return line.at();
    }

    public long jobId() {
        return job.id().id();
    }

    /** Whether it ran on one node and failed at once, as every job does in a black hole. */
    public boolean isQuickFailure() {
        return outcome == Outcome.FAILED
                && Objects.equals(nodeCount, 1)
                && startedAt != null
                && at() - startedAt <= QUICK;
    }

    public boolean tellsLessThan(RunEnd other) {
        return (other.accounted && !accounted)
                || (other.job.uid() != null && job.uid() == null)
                || (other.job.ownerName() != null && job.ownerName() == null);
    }

    /** Its length on all its nodes; 0 if its start is not known. */
    public long nodeMillis() {
        return length() * requireNonNullElse(nodeCount, 1);
    }

    public long length() {
        return startedAt == null ? 0 : Math.max(0, at() - startedAt);
    }
}
