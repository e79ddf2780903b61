package io.slurmcoroner.views.incident;

import io.slurmcoroner.schemas.TimelineEntry;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A log line together with its repeats.
 *
 * @param day empty, like the clock, for a line with no time
 * @param origin who logged it, such as {@code slurmctld} or {@code cn01 slurmd}
 * @param repeats such as {@code 15 times, until 10:16:32}; empty for a line that came once
 */
public record LogRow(String day, String zone, String clock, String origin, String text, String repeats) {

    /** Steps that are signalled together repeat in turn, so a repeat is sought this many lines back. */
    private static final int REACH = 4;

    /** Folds repeats, but never across a line that is logged only once: the order of events stays true. */
    public static List<LogRow> fold(List<TimelineEntry> timeline, Times times) {
        return fold(timeline, List.of(), times);
    }

    /** The same for a record's timeline. If that is among the lists that were cut, a line may have come more often. */
    public static List<LogRow> fold(List<TimelineEntry> timeline, List<String> truncated, Times times) {
        Map<String, Integer> occurrences = new HashMap<>();
        timeline.forEach(entry -> occurrences.merge(key(entry), 1, Integer::sum));
        List<List<TimelineEntry>> folded = new ArrayList<>();
        Map<String, Integer> foldable = new HashMap<>();
        for (TimelineEntry entry : timeline) {
            String key = key(entry);
            Integer index = foldable.get(key);
            if (index != null && folded.size() - index <= REACH) {
                folded.get(index).add(entry);
                continue;
            }
            if (occurrences.getOrDefault(key, 1) == 1) {
                foldable.clear();
            }
            foldable.put(key, folded.size());
            folded.add(new ArrayList<>(List.of(entry)));
        }
        return folded.stream()
                .map(same -> of(same, truncated.contains("timeline"), times))
                .toList();
    }

    private static String key(TimelineEntry entry) {
        return entry.getSource() + "\n" + entry.getHost() + "\n" + entry.getLine();
    }

    private static LogRow of(List<TimelineEntry> same, boolean cut, Times times) {
        TimelineEntry first = same.get(0);
        Instant at = first.getAt();
        Instant lastAt = same.get(same.size() - 1).getAt();
        String source = first.getSource().replace('_', ' ');
        return new LogRow(
                at == null ? "" : times.date(at),
                at == null ? "" : times.zoneAt(at),
                at == null ? "" : times.preciseClock(at),
                first.getHost() == null || source.equals("slurmctld") ? source : first.getHost() + " " + source,
                first.getLine(),
                same.size() == 1
                        ? ""
                        : (cut ? "at least " : "") + same.size() + " times"
                                + (lastAt == null ? "" : ", until " + times.near(lastAt, at)));
    }
}
