package io.slurmcoroner.input.summary;

import java.util.List;

/**
 * What a command read. It belongs in the result: no incident is good news only as far as the input goes.
 *
 * @param files how many were read; each file in an archive counts
 * @param lines all their lines, known or not
 * @param controller the known lines of slurmctld
 * @param nodes the other known lines
 * @param states the pieces of Slurm's saved output that show nodes
 * @param events the time for which the tables of sacctmgr list every outage
 * @param unread the files that may hold what the result lacks. There can be thousands
 * @param severalClusters whether Slurm's saved output is of more than one cluster
 */
public record InputSummary(
        int files,
        long lines,
        LoggedPeriod controller,
        LoggedPeriod nodes,
        LoggedPeriod states,
        LoggedPeriod events,
        List<UnreadFile> unread,
        LogZone zone,
        boolean severalClusters) {

    /** Of logs alone. */
    public InputSummary(int files, long lines, LoggedPeriod controller, LoggedPeriod nodes, List<UnreadFile> unread) {
        this(files, lines, controller, nodes, LoggedPeriod.NONE, LoggedPeriod.NONE, unread, LogZone.KNOWN, false);
    }

    public InputSummary readIn(LogZone other) {
        return new InputSummary(files, lines, controller, nodes, states, events, unread, other, severalClusters);
    }
}
