package io.slurmcoroner.input.snapshot;

import io.slurmcoroner.input.facts.RunState;
import org.jspecify.annotations.Nullable;

/**
 * What one of Slurm's commands, or its mail, said of one run of a job or of one step. A field that the output does not
 * show is null. It holds no name, comment or path, which are a user's text.
 *
 * @param cluster as the output names it
 * @param job as {@code squeue} shows it: {@code 4711}, {@code 4711_3}, {@code 4711_[1-9]} or {@code 4711+1}
 * @param rawId the plain id that nodes log
 * @param step {@code batch}, {@code extern}, {@code interactive} or a number; empty for a step whose name is not shown
 * @param reason why it waits, or why it ended
 * @param startedAt epoch milliseconds, like {@code endedAt}. For a run that goes on, Slurm's estimates are left out
 * @param nodes a whole host list, or as much of a cut one as is whole
 */
public record JobRow(
        Origin origin,
        @Nullable String cluster,
        String job,
        @Nullable Long rawId,
        @Nullable String step,
        @Nullable RunState state,
        @Nullable Long cancelledBy,
        @Nullable Integer exitCode,
        @Nullable Integer signal,
        @Nullable String reason,
        boolean reasonCut,
        @Nullable Long startedAt,
        @Nullable Long endedAt,
        @Nullable Long elapsedSeconds,
        @Nullable Long limitSeconds,
        @Nullable String nodes,
        boolean nodesCut,
        @Nullable String failedNode,
        @Nullable Integer nodeCount,
        @Nullable Integer gpus,
        @Nullable String user,
        @Nullable Long uid,
        @Nullable String account,
        @Nullable String partition,
        @Nullable String memoryAsked,
        @Nullable String memoryUsed) {

    /** Who printed it. */
    public enum Origin {
        SACCT,
        SCONTROL,
        SQUEUE,
        MAIL
    }
}
