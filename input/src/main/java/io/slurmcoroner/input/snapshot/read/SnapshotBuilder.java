package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.JobOwner;
import io.slurmcoroner.input.snapshot.NodeGroups;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.Reservation;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.snapshot.UserName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers all that stands under one date into one word. Of two statements on a node, the later holds. */
final class SnapshotBuilder {
    /** Of each kind of thing. What is over is refused. */
    private static final int MOST = HostList.MAX_NAMES;

    private final String cluster;
    private final long at;
    private final Map<String, NodeSnapshot> nodes = new HashMap<>();
    /** Outages that later output in the same paste has ended or renamed, by the time of their reason. */
    private final Map<Long, Map<String, NodeSnapshot>> earlier = new TreeMap<>();

    private final Map<String, Reservation> reservations = new LinkedHashMap<>();
    private final Set<UserName> users = new LinkedHashSet<>();
    private final Set<JobOwner> owners = new LinkedHashSet<>();
    private long statements;
    private long reserved;
    private boolean allReservations;
    private boolean table;
    private SlurmConfig config = SlurmConfig.UNKNOWN;

    SnapshotBuilder(String cluster, long at) {
        this.cluster = cluster;
        this.at = at;
    }

    long at() {
        return at;
    }

    /** False if there are too many. sinfo names a node once for each of its partitions. */
    boolean add(NodeSnapshot snapshot) {
        long size = HostList.size(snapshot.nodes());
        if (size > MOST - nodes.size() || statements + size > 10L * MOST) {
            return false;
        }
        statements += size;
        for (String node : HostList.expand(snapshot.nodes())) {
            nodes.merge(node, snapshot.about(""), (before, now) -> later(node, before, now));
        }
        return true;
    }

    boolean add(Reservation reservation) {
        long size = HostList.size(reservation.nodes());
        if (reserved + size > MOST) {
            return false;
        }
        reserved += size;
        reservations.put(reservation.name(), reservation);
        return true;
    }

    boolean add(UserName user) {
        return users.size() < MOST && (users.add(user) || users.contains(user));
    }

    boolean add(JobOwner owner) {
        return owners.size() < MOST && (owners.add(owner) || owners.contains(owner));
    }

    /** A table of sinfo is a word even with no row, as on a cluster where nothing is out. */
    void sawTable() {
        table = true;
    }

    void noReservations() {
        reservations.clear();
        allReservations = true;
    }

    /** Returns whether the line sets a timeout. */
    boolean takeConfig(String line) {
        SlurmConfig read = ConfigLine.read(line, config);
        config = read == null ? config : read;
        return read != null;
    }

    void finish(Consumer<Snapshot> snapshots) {
        earlier.forEach((time, out) -> snapshots.accept(new Snapshot(
                cluster, time, null, NodeGroups.of(out), List.of(), false, SlurmConfig.UNKNOWN, List.of())));
        boolean empty = nodes.isEmpty() && reservations.isEmpty() && users.isEmpty() && owners.isEmpty();
        if (!empty || table || allReservations || !config.equals(SlurmConfig.UNKNOWN)) {
            snapshots.accept(new Snapshot(
                    cluster,
                    at,
                    null,
                    NodeGroups.of(nodes),
                    List.copyOf(reservations.values()),
                    allReservations,
                    config,
                    List.copyOf(users),
                    List.copyOf(owners)));
        }
    }

    private NodeSnapshot later(String node, NodeSnapshot before, NodeSnapshot now) {
        Integer gpus = now.gpus() != null ? now.gpus() : before.gpus();
        if (before.isOut() && now.isOut() && sameReason(before, now)) {
            NodeSnapshot state = now.stateGuessed() ? before : now;
            NodeSnapshot text = length(now.reason()) > length(before.reason()) ? now : before;
            NodeSnapshot author = length(now.reasonBy()) > length(before.reasonBy()) ? now : before;
            Long since = now.reasonAt() != null ? now.reasonAt() : before.reasonAt();
            return new NodeSnapshot(
                    "",
                    state.down(),
                    state.drain(),
                    state.fail(),
                    state.rebooting(),
                    text.reason(),
                    author.reasonBy(),
                    since,
                    text.reasonCut()
                            && (before.reasonCut() || before.reason() == null)
                            && (now.reasonCut() || now.reason() == null),
                    gpus,
                    state.stateGuessed(),
                    state.completing(),
                    state.draining(),
                    state.unreachable());
        }
        Long since = before.reasonAt();
        if (since != null && since < at) {
            earlier.computeIfAbsent(since, first -> new HashMap<>()).put(node, before);
        }
        return now;
    }

    /** sinfo and scontrol show different parts of one reason. */
    private static boolean sameReason(NodeSnapshot one, NodeSnapshot other) {
        String first = Objects.requireNonNullElse(one.reason(), "");
        String second = Objects.requireNonNullElse(other.reason(), "");
        return (first.startsWith(second) || second.startsWith(first))
                && (one.reasonAt() == null
                        || other.reasonAt() == null
                        || one.reasonAt().equals(other.reasonAt()));
    }

    private static int length(@Nullable String text) {
        return text == null ? 0 : text.length();
    }
}
