package io.slurmcoroner.engine.rules.snapshot;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that Slurm has said of one node or reservation. Only changes are stored; with the times of the polls they give
 * the snapshot at any time, so a poll that repeats what is known costs no row. One instance serves one evaluation.
 */
public final class SnapshotHistory {
    private final NavigableMap<Long, Said> changes = new TreeMap<>();
    private final PollTimes polls;
    private final Map<String, Long> awaited = new HashMap<>();

    /** The rows are in the order of their times. */
    public SnapshotHistory(List<Said> rows, PollTimes polls) {
        this.polls = polls;
        for (Said row : rows) {
            if (changes.isEmpty() || !row.repeats(changes.lastEntry().getValue())) {
                changes.put(row.at(), row);
            }
        }
    }

    public Collection<Said> changes() {
        return changes.values();
    }

    /** The first snapshot later than this time. */
    public @Nullable Said after(long time) {
        Map.Entry<Long, Said> known = changes.floorEntry(time);
        Said next = changes.tailMap(time, false).values().stream()
                .filter(said -> !said.isAbsent())
                .findFirst()
                .orElse(null);
        String series = known == null || known.getValue().isAbsent()
                ? null
                : known.getValue().series();
        Long poll = series == null ? null : nextPoll(series, time);
        Long change = changes.higherKey(time);
        return poll != null && (change == null || poll < change)
                ? requireNonNull(known).getValue().againAt(poll)
                : next;
    }

    /** The last snapshot earlier than this time. */
    public @Nullable Said before(long time) {
        long limit = time;
        for (Said said : changes.headMap(time, false).descendingMap().values()) {
            if (!said.isAbsent()) {
                Long poll = said.series() == null ? null : polls.lastBefore(said.series(), limit);
                return poll != null && poll > said.at() ? said.againAt(poll) : said;
            }
            limit = said.at();
        }
        return null;
    }

    /** The first poll after a time. If there is none yet, it is awaited. */
    public @Nullable Long nextPoll(String series, long time) {
        Long poll = polls.firstAfter(series, time);
        if (poll == null) {
            awaited.merge(series, time, Math::min);
        }
        return poll;
    }

    /** The change that holds at this time. */
    public @Nullable Said at(long time) {
        Map.Entry<Long, Said> known = changes.floorEntry(time);
        return known == null ? null : known.getValue();
    }

    /** For each series whose next poll would tell something, the earliest time that it bears on. */
    public Map<String, Long> awaited() {
        return awaited;
    }
}
