package io.slurmcoroner.views.model;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.text.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** From one time up to, and without, another. Null leaves that side open. */
public record TimeRange(@Nullable Instant since, @Nullable Instant until) {
    public static final TimeRange ALWAYS = new TimeRange(null, null);

    public TimeRange {
        if (since != null && until != null && !since.isBefore(until)) {
            throw Failure.usage("since must be before until; for one month write since 2026-11 and until 2026-12");
        }
    }

    /** What has no time is only in the range that has no bounds. */
    public boolean contains(@Nullable Instant time) {
        if (time == null) {
            return equals(ALWAYS);
        }
        return (since == null || !time.isBefore(since)) && (until == null || time.isBefore(until));
    }

    /** Whether some of the incident falls in it. */
    public boolean overlaps(Incident incident) {
        return equals(ALWAYS)
                || overlaps(
                        Chronology.first(incident),
                        incident.getStatus() == Status.open ? null : Chronology.last(incident));
    }

    /** Whether some of the time between these two falls in it. What has no time to judge it by is never left out. */
    public boolean overlaps(@Nullable Instant first, @Nullable Instant last) {
        return (first == null || until == null || first.isBefore(until))
                && (last == null || since == null || !last.isBefore(since));
    }

    /** Such as {@code from 2026-03-05 10:15 UTC}; empty if it has no bounds. */
    public String describe(Times times) {
        if (since == null) {
            return until == null ? "" : "before " + times.minuteWithZone(until);
        }
        return until == null ? "from " + times.minuteWithZone(since) : times.range(since, until);
    }

    /** How much of the time between these two falls in it. */
    public long millisOf(Instant from, Instant to) {
        Instant start = since == null ? from : Times.later(since, from);
        Instant end = until == null ? to : Times.earlier(until, to);
        return Math.max(0, Duration.between(start, end).toMillis());
    }
}
