package io.slurmcoroner.input.facts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What only a few kinds of fact have to add. */
public sealed interface Details {
    /** From a job completion record. */
    record Account(
            @Nullable String userName,
            @Nullable String account,
            @Nullable String jobName) implements Details {}

    /** From the probe; the stack has its innermost frame first. */
    record Probed(
            long pid,
            String state,
            String command,
            @Nullable String wchan,
            List<String> stack) implements Details {}

    /**
     * From the snapshots of a node.
     *
     * @param seenAt the time of the word itself
     * @param firstPoll whether it is the first that was heard of the cluster
     */
    @StoredAs("Word")
    record NodeState(
            boolean down,
            boolean drain,
            boolean fail,
            boolean rebooting,
            @Nullable String reasonBy,
            boolean reasonCut,
            boolean stateGuessed,
            long seenAt,
            boolean firstPoll)
            implements Details {}

    /** A reservation's times, in epoch milliseconds. */
    record Reserved(long start, long end) implements Details {}

    /**
     * From accounting's row for a run that has ended. What the output does not show is null.
     *
     * @param cancelledBy a uid
     */
    record Accounted(
            RunState state,
            @Nullable Long startedAt,
            @Nullable Integer exitCode,
            @Nullable Integer signal,
            @Nullable Long cancelledBy,
            @Nullable String failedNode,
            @Nullable Integer nodeCount,
            @Nullable Integer gpus,
            Account owner)
            implements Details {}

    /**
     * From a row of accounting's events.
     *
     * @param state its {@code seenAt} is the last time at which the row shows the node out
     * @param closed whether the row ends at that time
     * @param powerSaving whether only power saving wrote it, so that it can prolong an outage and never begins one
     */
    record Event(NodeState state, boolean closed, boolean powerSaving) implements Details {}
}
