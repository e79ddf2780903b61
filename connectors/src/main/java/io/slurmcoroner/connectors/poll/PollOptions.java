package io.slurmcoroner.connectors.poll;

import java.time.Duration;
import java.time.ZoneId;

/**
 * How Slurm is asked.
 *
 * @param cluster {@link io.slurmcoroner.input.snapshot.Snapshot#UNNAMED} leaves the name to the service
 * @param zone for an {@code scontrol} that prints local times whatever it is asked for
 * @param timeout for each command
 * @param users whether the names of uids are sent
 * @param accounting whether sacct and sacctmgr are asked too
 */
public record PollOptions(
        String cluster,
        ZoneId zone,
        String scontrol,
        Duration interval,
        Duration timeout,
        boolean users,
        boolean accounting) {
    public PollOptions forCluster(String name) {
        return new PollOptions(name, zone, scontrol, interval, timeout, users, accounting);
    }
}
