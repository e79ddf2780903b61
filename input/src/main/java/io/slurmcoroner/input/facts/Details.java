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
}
