package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The controller's starts of jobs on one node. A row holds a quarter of an hour, and the first start of each second. */
final class NodeStarts implements Starts {
    private static final long QUARTER = Duration.ofMinutes(15).toMillis();
    // A line with no time has its byte offset in place of one, and no file is as long as this.
    private static final long LAST_OFFSET = 100_000_000_000L;
    private static final Comparator<Start> ORDER =
            Comparator.comparingLong(Start::at).thenComparingLong(Start::job);

    record Quarter(List<Start> starts) {}

    private final CorrelateTables tables;
    private final String name;
    private final Key node;

    NodeStarts(CorrelateTables tables, String node) {
        this.tables = tables;
        this.name = node;
        this.node = Key.of(node);
    }

    /** Returns whether it is news. */
    boolean add(Start start) {
        Key key = node.and(quarterOf(start.at()));
        Quarter row = tables.starts.get(key);
        List<Start> starts = row == null ? new ArrayList<>() : new ArrayList<>(row.starts());
        int place = -Collections.binarySearch(starts, start, ORDER) - 1;
        if (place < 0 || (place > 0 && isSameSecond(starts.get(place - 1), start))) {
            return false;
        }
        if (place < starts.size() && isSameSecond(starts.get(place), start)) {
            starts.remove(place);
        }
        starts.add(place, start);
        tables.starts.grow(key, new Quarter(starts), tables.expiry.ofLine());
        return true;
    }

    @Override
    public @Nullable Start firstBetween(Fact after, long delay, long before) {
        long from = after.at() + delay + 1;
        fileAround(from);
        long to = Math.min(before - 1, after.timed() ? Long.MAX_VALUE : LAST_OFFSET);
        Predicate<Start> proves =
                start -> start.at() >= from && start.at() <= to && after.line().canBeEndedBy(start.minutesAhead());
        Table.Row<Quarter> row = from > to
                ? null
                : tables.starts.find(
                        node,
                        quarterOf(from),
                        to,
                        quarter -> quarter.starts().stream().anyMatch(proves));
        return row == null
                ? null
                : row.value().starts().stream().filter(proves).findFirst().orElseThrow();
    }

    @Nullable
    Start lastBy(long time) {
        fileAround(time);
        Table.Row<Quarter> row = tables.starts.find(
                node, time, Long.MIN_VALUE, quarter -> quarter.starts().get(0).at() <= time);
        return row == null
                ? null
                : row.value().starts().stream()
                        .filter(start -> start.at() <= time)
                        .max(ORDER)
                        .orElseThrow();
    }

    private void fileAround(long time) {
        tables.unfiled.takeStarts(tables.cluster, name, time).forEach(this::add);
    }

    /** For a start that has proved something. */
    void keep(@Nullable Start start, long until) {
        if (start != null) {
            tables.starts.keep(tables.starts.row(node.and(quarterOf(start.at()))), until);
        }
    }

    private static boolean isSameSecond(Start one, Start other) {
        return one.at() / 1000 == other.at() / 1000;
    }

    private static long quarterOf(long time) {
        return time - Math.floorMod(time, QUARTER);
    }
}
