package io.slurmcoroner.input.snapshot;

import io.slurmcoroner.input.facts.HostList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Splits a snapshot into records that each stand alone, and names the series of those that follow each other. */
public final class PollRecords {
    /** Far below Kafka's default of 1 MiB, and short enough for a line of a file. */
    public static final int MAX_BYTES = 100_000;

    /** The series of the records that name no node. */
    private static final String NO_NODES = "cluster";

    private final boolean inSeries;

    private PollRecords(boolean inSeries) {
        this.inSeries = inSeries;
    }

    /** For one poller's snapshots, in their order. */
    public static PollRecords ofPoller() {
        return new PollRecords(true);
    }

    public static PollRecords ofSavedOutput() {
        return new PollRecords(false);
    }

    /** The snapshot must be dated. The timeouts and reservations come first, as they bear on how an outage is judged. */
    public List<byte[]> write(Snapshot snapshot) {
        String other = inSeries ? NO_NODES : null;
        List<Snapshot> parts = new ArrayList<>(settings(snapshot, other));
        halve(snapshot.users(), users -> part(snapshot, other, List.of(), List.of(), users), parts);
        List<Snapshot> ofNodes = new ArrayList<>();
        halve(
                eachNode(snapshot),
                nodes -> part(
                        snapshot,
                        null,
                        NodeGroups.of(nodes.stream().collect(Collectors.toMap(NodeSnapshot::nodes, node -> node))),
                        List.of(),
                        List.of()),
                ofNodes);
        parts.addAll(inSeries ? named(ofNodes) : ofNodes);
        // A list that does not fit one record is left out, and the poll then ends no outage by absence.
        Snapshot all = part(snapshot, other, List.of(), List.of(), List.of()).withAllNodes(snapshot.allNodes());
        if (inSeries && all.allNodes() != null && fits(all)) {
            parts.add(all);
        }
        return parts.stream().map(PollJson::write).toList();
    }

    private static List<Snapshot> settings(Snapshot snapshot, @Nullable String series) {
        if (snapshot.reservations().isEmpty()
                && !snapshot.listsAllReservations()
                && snapshot.config().equals(SlurmConfig.UNKNOWN)) {
            return List.of();
        }
        List<Reservation> maintenance = snapshot.reservations().stream()
                .filter(Reservation::maintenance)
                .toList();
        // One that is not for maintenance excuses no outage, just like one that is gone.
        for (List<Reservation> listed : List.of(snapshot.reservations(), maintenance, List.<Reservation>of())) {
            boolean all = listed.size() >= maintenance.size();
            Snapshot first = new Snapshot(
                    snapshot.cluster(),
                    snapshot.at(),
                    series,
                    List.of(),
                    listed,
                    all && snapshot.listsAllReservations(),
                    snapshot.config(),
                    List.of());
            if (fits(first)) {
                List<Snapshot> parts = new ArrayList<>(List.of(first));
                halve(all ? List.of() : maintenance, some -> part(snapshot, series, List.of(), some, List.of()), parts);
                return parts;
            }
        }
        throw new IllegalStateException("a record with only the timeouts always fits");
    }

    /** The names never change, not even at a restart: a node in a new series costs its reader a row. */
    private static List<Snapshot> named(List<Snapshot> parts) {
        List<Snapshot> named = new ArrayList<>();
        for (Snapshot part : parts) {
            named.add(part(part, "nodes/" + (named.size() + 1), part.nodes(), List.of(), List.of()));
        }
        return named;
    }

    private static List<NodeSnapshot> eachNode(Snapshot snapshot) {
        return snapshot.nodes().stream()
                .flatMap(alike -> HostList.expand(alike.nodes()).stream().map(alike::about))
                .sorted(Comparator.comparing(NodeSnapshot::nodes, HostList.NATURAL_ORDER))
                .toList();
    }

    private static <T> void halve(List<T> items, Function<List<T>, Snapshot> record, List<Snapshot> parts) {
        if (items.isEmpty()) {
            return;
        }
        Snapshot whole = record.apply(items);
        if (items.size() == 1 || fits(whole)) {
            parts.add(whole);
        } else {
            halve(items.subList(0, items.size() / 2), record, parts);
            halve(items.subList(items.size() / 2, items.size()), record, parts);
        }
    }

    private static boolean fits(Snapshot snapshot) {
        long reserved = snapshot.reservations().stream()
                .map(Reservation::nodes)
                .mapToLong(HostList::size)
                .sum();
        // With room for the name of a series.
        return reserved <= HostList.MAX_NAMES && PollJson.write(snapshot).length <= MAX_BYTES - PollJson.MAX_NAME;
    }

    private static Snapshot part(
            Snapshot of,
            @Nullable String series,
            List<NodeSnapshot> nodes,
            List<Reservation> reservations,
            List<UserName> users) {
        return new Snapshot(of.cluster(), of.at(), series, nodes, reservations, false, SlurmConfig.UNKNOWN, users);
    }
}
