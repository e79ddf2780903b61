package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.rules.diagnosis.HostLines;
import io.slurmcoroner.engine.rules.victim.NodeFaults;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** When jobs ended well on one node, in rows of five minutes, and when any did in the cluster. */
final class NodeGoodEnds implements NodeFaults.GoodEnds {
    private static final long ROW = Duration.ofMinutes(5).toMillis();
    private static final int MOST_IN_ROW = 300;
    private static final int MOST_WAITING = 10_000;
    private static final Comparator<GoodEnd> ORDER =
            Comparator.comparingLong(GoodEnd::at).thenComparingLong(GoodEnd::job);

    record GoodEnd(long at, long job) {}

    /** The earliest of its five minutes, in order. */
    record Ends(List<GoodEnd> all) {}

    /** The cluster's first and last in one minute. */
    record Minute(long first, long last) {
        boolean overlaps(long from, long until) {
            return first <= until && from <= last;
        }
    }

    /** A node that is a black hole if any job has ended well between two times. */
    record Waiter(String node, long from, long until) {}

    record Waiting(List<Waiter> nodes) {}

    private final CorrelateTables tables;
    private final String node;
    private final Key key;
    private final @Nullable NodeRetention used;
    private final List<Waiter> awaited = new ArrayList<>();

    NodeGoodEnds(CorrelateTables tables, String node, @Nullable NodeRetention used) {
        this.tables = tables;
        this.node = node;
        this.used = used;
        key = Key.of(node);
    }

    static void addToCluster(CorrelateTables tables, ToCorrelate.EndedWell ended) {
        long at = ended.at();
        Key key = Key.of(HostLines.minuteOf(at));
        Minute known = tables.goodMinutes.get(key);
        if (known != null && known.first() <= at && at <= known.last()) {
            return;
        }
        Minute minute = known == null
                ? new Minute(at, at)
                : new Minute(Math.min(at, known.first()), Math.max(at, known.last()));
        tables.goodMinutes.grow(key, minute, tables.expiry.ofLine());
        Waiting waiting = tables.awaitingGoodEnd.get(Key.NONE);
        List<Waiter> left = waiting == null ? new ArrayList<>() : new ArrayList<>(waiting.nodes());
        List<Waiter> woken = left.stream()
                .filter(each -> minute.overlaps(each.from(), each.until()))
                .toList();
        if (!woken.isEmpty()) {
            woken.forEach(each -> tables.markNode(each.node(), each.from()));
            left.removeAll(Set.copyOf(woken));
            tables.awaitingGoodEnd.put(Key.NONE, new Waiting(left), tables.expiry.ofLine());
        }
    }

    /** Returns whether it is news. */
    boolean file(ToCorrelate.EndedWell ended) {
        Key own = key.and(rowOf(ended.at()));
        Ends row = tables.goodEnds.get(own);
        List<GoodEnd> all = row == null ? new ArrayList<>() : new ArrayList<>(row.all());
        GoodEnd end = new GoodEnd(ended.at(), ended.job());
        int place = Collections.binarySearch(all, end, ORDER);
        if (ended.gone() != (place >= 0) || -place > MOST_IN_ROW) {
            return false;
        }
        if (ended.gone()) {
            all.remove(place);
        } else {
            all.add(-place - 1, end);
        }
        tables.goodEnds.grow(own, new Ends(all.subList(0, Math.min(all.size(), MOST_IN_ROW))), tables.expiry.ofLine());
        return true;
    }

    @Override
    public @Nullable Long firstAfter(long time) {
        fileAround(time);
        Table.Row<Ends> row = tables.goodEnds.find(
                key, rowOf(time), Long.MAX_VALUE, ends -> ends.all().stream().anyMatch(end -> end.at() > time));
        if (row == null) {
            return null;
        }
        if (used != null) {
            used.usedGoodEnds(row.key());
        }
        return row.value().all().stream()
                .map(GoodEnd::at)
                .filter(at -> at > time)
                .findFirst()
                .orElseThrow();
    }

    /** The last one from one time to before another, or else the first of those times. */
    long lastBetween(long from, long before) {
        fileAround(before);
        Table.Row<Ends> row = tables.goodEnds.find(
                key, rowOf(before), rowOf(from), ends -> ends.all().stream().anyMatch(end -> end.at() < before));
        return row == null
                ? from
                : row.value().all().stream()
                        .mapToLong(GoodEnd::at)
                        .filter(at -> at < before)
                        .reduce(from, Math::max);
    }

    @Override
    public boolean anywhere(long from, long until) {
        tables.unfiled.takeGoodEnds(tables.cluster, null, from).forEach(ended -> addToCluster(tables, ended));
        Table.Row<Minute> row = tables.goodMinutes.find(
                Key.NONE, HostLines.minuteOf(from), until, minute -> minute.overlaps(from, until));
        if (row == null) {
            awaited.add(new Waiter(node, from, until));
        } else if (used != null) {
            used.usedGoodMinute(row.key());
        }
        return row != null;
    }

    /** Asks to be evaluated again once a good end that its rules looked for in vain has come. */
    void await() {
        if (awaited.isEmpty()) {
            return;
        }
        Waiting waiting = tables.awaitingGoodEnd.get(Key.NONE);
        List<Waiter> all = waiting == null ? new ArrayList<>() : new ArrayList<>(waiting.nodes());
        all.removeIf(each ->
                each.node().equals(node) && each.from() >= awaited.get(0).from());
        all.addAll(awaited);
        tables.awaitingGoodEnd.update(
                Key.NONE,
                new Waiting(all.subList(Math.max(0, all.size() - MOST_WAITING), all.size())),
                tables.expiry.ofLine());
    }

    private void fileAround(long time) {
        tables.unfiled.takeGoodEnds(tables.cluster, node, time).forEach(this::file);
    }

    private static long rowOf(long time) {
        return time - Math.floorMod(time, ROW);
    }
}
