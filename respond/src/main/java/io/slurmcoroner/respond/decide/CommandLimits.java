package io.slurmcoroner.respond.decide;

import java.time.Duration;

/**
 * The figures of the guards.
 *
 * @param stale how far from now an incident's newest evidence may be
 * @param retryInterval how long a command that said "not yet" rests
 * @param retryLimit how often it is then started again at most
 */
public record CommandLimits(
        boolean dryRun, Duration stale, Cap perNode, Cap perCluster, Duration retryInterval, int retryLimit) {

    /** At most so many runs of one action within the window. */
    public record Cap(int count, Duration window) {}
}
