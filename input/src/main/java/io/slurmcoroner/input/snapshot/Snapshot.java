package io.slurmcoroner.input.snapshot;

import io.slurmcoroner.input.facts.ClusterInput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Slurm itself said at one time: one record of {@code coroner poll}, or one piece of saved output. It says nothing
 * of a node that it does not name.
 *
 * @param at epoch milliseconds, or {@link #UNDATED}
 * @param series names the records of a poller that follow each other and speak of the same nodes, so that only their
 *     differences need work; null for saved output
 * @param reservations those that it lists
 * @param listsAllReservations whether one that it does not list is gone
 * @param allNodes every node of a whole poll as a host list, so that one that it lacks is gone; null for saved output,
 *     which may be filtered. Of a poll's records only the last has it, and no nodes
 */
public record Snapshot(
        String cluster,
        long at,
        @Nullable String series,
        List<NodeSnapshot> nodes,
        List<Reservation> reservations,
        boolean listsAllReservations,
        SlurmConfig config,
        List<UserName> users,
        List<JobOwner> owners,
        @Nullable String allNodes)
        implements ClusterInput {
    /** Saved output with no date counts as newer than every line given with it. */
    public static final long UNDATED = Long.MAX_VALUE;

    /** The cluster of a poller that was given no name, for which a reader puts its own. */
    public static final String UNNAMED = "";

    /** A snapshot that may lack nodes. */
    public Snapshot(
            String cluster,
            long at,
            @Nullable String series,
            List<NodeSnapshot> nodes,
            List<Reservation> reservations,
            boolean listsAllReservations,
            SlurmConfig config,
            List<UserName> users,
            List<JobOwner> owners) {
        this(cluster, at, series, nodes, reservations, listsAllReservations, config, users, owners, null);
    }

    /** One that names no job either. */
    public Snapshot(
            String cluster,
            long at,
            @Nullable String series,
            List<NodeSnapshot> nodes,
            List<Reservation> reservations,
            boolean listsAllReservations,
            SlurmConfig config,
            List<UserName> users) {
        this(cluster, at, series, nodes, reservations, listsAllReservations, config, users, List.of());
    }

    public Snapshot withAllNodes(@Nullable String all) {
        return new Snapshot(cluster, at, series, nodes, reservations, listsAllReservations, config, users, owners, all);
    }

    public Snapshot datedAt(long time) {
        return new Snapshot(
                cluster, time, series, nodes, reservations, listsAllReservations, config, users, owners, allNodes);
    }

    /** As saved output of this cluster. */
    public Snapshot savedIn(String name) {
        return new Snapshot(name, at, null, nodes, reservations, listsAllReservations, config, users, owners);
    }

    /** A snapshot with nothing in it is an {@code sinfo -R} that lists no node. */
    public boolean isAboutNodes() {
        return !nodes.isEmpty()
                || (reservations.isEmpty()
                        && allNodes == null
                        && !listsAllReservations
                        && config.equals(SlurmConfig.UNKNOWN)
                        && users.isEmpty()
                        && owners.isEmpty());
    }
}
