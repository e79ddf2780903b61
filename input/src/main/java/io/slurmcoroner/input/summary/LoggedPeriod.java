package io.slurmcoroner.input.summary;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.time.Instant;
import java.util.Optional;

/** Some lines: how many, and from when to when they were logged. */
public record LoggedPeriod(long lines, long firstMillis, long lastMillis) {
    public static final LoggedPeriod NONE = new LoggedPeriod(0, Long.MAX_VALUE, Long.MIN_VALUE);

    public LoggedPeriod with(Fact fact) {
        return fact.timed()
                ? new LoggedPeriod(lines + 1, Math.min(firstMillis, fact.at()), Math.max(lastMillis, fact.at()))
                : new LoggedPeriod(lines + 1, firstMillis, lastMillis);
    }

    /** Counts a piece of a snapshot as one line. */
    public LoggedPeriod with(Snapshot snapshot) {
        return snapshot.at() == Snapshot.UNDATED
                ? new LoggedPeriod(lines + 1, firstMillis, lastMillis)
                : new LoggedPeriod(
                        lines + 1, Math.min(firstMillis, snapshot.at()), Math.max(lastMillis, snapshot.at()));
    }

    /** Empty if no line has a time. */
    public Optional<Instant> first() {
        return firstMillis <= lastMillis ? Optional.of(Instant.ofEpochMilli(firstMillis)) : Optional.empty();
    }

    public Optional<Instant> last() {
        return firstMillis <= lastMillis ? Optional.of(Instant.ofEpochMilli(lastMillis)) : Optional.empty();
    }
}
