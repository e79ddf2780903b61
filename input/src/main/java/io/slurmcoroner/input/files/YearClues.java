package io.slurmcoroner.input.files;

import io.slurmcoroner.input.parse.Stamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the year of lines that state none. By itself a line takes the latest year that does not put it in the future.
 * That tears last year's log in two at today's date, and puts its first half after its second.
 */
final class YearClues {
    /** Logs that leave out so many days in a row are not of a whole year, and end where those days begin. */
    private static final int LEAST_GAP_DAYS = 60;

    private static final int MOST_FILES = 100_000;

    /** The days of a file's first and last line. */
    private record Span(LocalDate first, LocalDate last) {}

    private final Instant now;
    private final TreeSet<LocalDate> days = new TreeSet<>();
    private final Set<Span> spans = new HashSet<>();
    private @Nullable Span file;

    YearClues(Instant now) {
        this.now = now;
    }

    void add(Stamp stamp) {
        LocalDate day = stamp.inYearOf(now, ZoneOffset.UTC).local().toLocalDate();
        days.add(day);
        file = new Span(file == null ? day : file.first(), day);
    }

    void endFile() {
        if (file != null && spans.size() < MOST_FILES) {
            spans.add(file);
        }
        file = null;
    }

    /** The time to infer years from: now, or a time in the longest gap if the logs run on across today's date. */
    Instant latest() {
        if (days.isEmpty()) {
            return now;
        }
        long longest = Math.max(between(days.last(), days.first().plusYears(1)), LEAST_GAP_DAYS);
        LocalDate end = null;
        for (LocalDate day : days.headSet(days.last())) {
            long gap = between(day, days.ceiling(day.plusDays(1)));
            if (gap > longest) {
                longest = gap;
                end = day;
            }
        }
        if (end == null) {
            return now;
        }
        LocalDate middle = end.plusDays(longest / 2);
        // A file that runs forward through the gap shows that it was only a silence.
        boolean crossed = spans.stream()
                .anyMatch(span -> span.first().isBefore(middle) && span.last().isAfter(middle));
        return crossed ? now : middle.atStartOfDay().toInstant(ZoneOffset.UTC);
    }

    private static long between(LocalDate from, @Nullable LocalDate to) {
        return to == null ? 0 : to.toEpochDay() - from.toEpochDay();
    }
}
