package io.slurmcoroner.input.summary;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Some lines: how many, and from when to when they were logged.
 *
 * @param silences the stretches of over {@link #LONGEST_PAUSE} between two of them, oldest first
 */
public record LoggedPeriod(long lines, long firstMillis, long lastMillis, List<Stretch> silences) {
    public static final LoggedPeriod NONE = new LoggedPeriod(0, Long.MAX_VALUE, Long.MIN_VALUE);
    public static final Duration LONGEST_PAUSE = Duration.ofHours(24);

    /** Beyond it the shortest are forgotten. */
    private static final int MOST_SILENCES = 500;

    /** The time between two moments. */
    public record Stretch(long fromMillis, long toMillis) {
        long millis() {
            return toMillis - fromMillis;
        }
    }

    /** With no silence. */
    public LoggedPeriod(long lines, long firstMillis, long lastMillis) {
        this(lines, firstMillis, lastMillis, List.of());
    }

    public LoggedPeriod with(Fact fact) {
        return fact.timed() ? with(fact.at(), fact.at()) : withUndated();
    }

    /** Counts a piece of a snapshot as one line. */
    public LoggedPeriod with(Snapshot snapshot) {
        return snapshot.at() == Snapshot.UNDATED ? withUndated() : with(snapshot.at(), snapshot.at());
    }

    /** Counts one line that speaks for all the time between these two. Lines may come in any order. */
    public LoggedPeriod with(long from, long to) {
        return new LoggedPeriod(
                lines + 1, Math.min(firstMillis, from), Math.max(lastMillis, to), silencesWith(from, to));
    }

    /** Both together: silent only where both are. */
    public LoggedPeriod with(LoggedPeriod other) {
        LoggedPeriod both = this;
        long from = other.firstMillis;
        for (Stretch silence : other.silences) {
            both = both.with(from, silence.fromMillis);
            from = silence.toMillis;
        }
        both = from <= other.lastMillis ? both.with(from, other.lastMillis) : both;
        return new LoggedPeriod(lines + other.lines, both.firstMillis, both.lastMillis, both.silences);
    }

    private LoggedPeriod withUndated() {
        return new LoggedPeriod(lines + 1, firstMillis, lastMillis, silences);
    }

    private List<Stretch> silencesWith(long from, long to) {
        long pause = LONGEST_PAUSE.toMillis();
        boolean apart = firstMillis <= lastMillis && (to < firstMillis - pause || from > lastMillis + pause);
        if (!apart && !breaksSilence(from, to)) {
            return silences;
        }
        List<Stretch> left = new ArrayList<>(List.of(new Stretch(to, firstMillis)));
        for (Stretch silence : silences) {
            left.add(new Stretch(silence.fromMillis, Math.min(silence.toMillis, from)));
            left.add(new Stretch(Math.max(silence.fromMillis, to), silence.toMillis));
        }
        left.add(new Stretch(lastMillis, from));
        left.removeIf(each -> each.millis() <= pause);
        if (left.size() > MOST_SILENCES) {
            left.remove(Collections.min(left, Comparator.comparingLong(Stretch::millis)));
        }
        return List.copyOf(left);
    }

    /** From the newest back, since most lines come after every silence. */
    private boolean breaksSilence(long from, long to) {
        for (int i = silences.size() - 1; i >= 0 && silences.get(i).toMillis > from; i--) {
            if (silences.get(i).fromMillis < to) {
                return true;
            }
        }
        return false;
    }

    /** Empty if no line has a time. */
    public Optional<Instant> first() {
        return firstMillis <= lastMillis ? Optional.of(Instant.ofEpochMilli(firstMillis)) : Optional.empty();
    }

    public Optional<Instant> last() {
        return firstMillis <= lastMillis ? Optional.of(Instant.ofEpochMilli(lastMillis)) : Optional.empty();
    }
}
