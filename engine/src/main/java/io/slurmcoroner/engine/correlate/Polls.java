package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.rules.snapshot.PollTimes;
import io.slurmcoroner.engine.rules.snapshot.SnapshotHistory;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** When a cluster was polled, in a row for each hour, and what waits for the next poll. */
final class Polls implements PollTimes {
    private static final long HOUR = Duration.ofHours(1).toMillis();

    /**
     * The times of one hour's polls.
     *
     * @param drifts how much each gap differs from the one before: polls are regular, so this takes about a byte
     */
    record Hour(long start, List<Integer> drifts) {
        static Hour of(long start, NavigableSet<Long> times) {
            List<Integer> drifts = new ArrayList<>();
            long last = start;
            long gap = 0;
            for (long at : times) {
                drifts.add((int) (at - last - gap));
                gap = at - last;
                last = at;
            }
            return new Hour(start, drifts);
        }

        NavigableSet<Long> times() {
            NavigableSet<Long> times = new TreeSet<>();
            long at = start;
            long gap = 0;
            for (int drift : drifts) {
                gap += drift;
                at += gap;
                times.add(at);
            }
            return times;
        }
    }

    private final CorrelateTables tables;

    Polls(CorrelateTables tables) {
        this.tables = tables;
    }

    /** Returns whether the time is news. Wakes what waited for it. */
    boolean add(String series, long at, BiConsumer<String, Long> wake) {
        long start = at - Math.floorMod(at, HOUR);
        Key key = Key.of(series).and(start);
        Hour hour = tables.pollHours.get(key);
        NavigableSet<Long> times = hour == null ? new TreeSet<>() : hour.times();
        if (!times.add(at)) {
            return false;
        }
        tables.pollHours.put(key, Hour.of(start, times), tables.expiry.ofIncident(false));
        for (Table.Row<DirtyKeys.Dirty> waiting : tables.awaitingPoll.under(Key.of(series))) {
            tables.awaitingPoll.delete(waiting.key());
            wake.accept(waiting.value().id().name(), waiting.value().from());
        }
        return true;
    }

    /** Even a poll that changes nothing can tell that a line was the last word, or that it was not. */
    void await(DirtyKeys.Id id, SnapshotHistory history) {
        history.awaited().forEach((series, from) -> {
            Key key = Key.of(series).and(id.name());
            DirtyKeys.Dirty old = tables.awaitingPoll.get(key);
            if (old == null || from < old.from()) {
                tables.awaitingPoll.put(key, new DirtyKeys.Dirty(id, from, 0), tables.expiry.ofIncident(false));
            }
        });
    }

    @Override
    public @Nullable Long firstAfter(String series, long time) {
        return nearest(series, time, Long.MAX_VALUE);
    }

    @Override
    public @Nullable Long lastBefore(String series, long time) {
        return nearest(series, time, Long.MIN_VALUE);
    }

    private @Nullable Long nearest(String series, long time, long towards) {
        Function<Hour, @Nullable Long> beyond = hour ->
                towards > time ? hour.times().higher(time) : hour.times().lower(time);
        Table.Row<Hour> row = tables.pollHours.find(
                Key.of(series), time - Math.floorMod(time, HOUR), towards, hour -> beyond.apply(hour) != null);
        return row == null ? null : beyond.apply(row.value());
    }
}
