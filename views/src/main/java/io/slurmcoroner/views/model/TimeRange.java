package io.slurmcoroner.views.model;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Incident;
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

    /** Whether some of the incident falls in it. What has no time to judge it by is never left out. */
    public boolean touches(Incident incident) {
        Instant first = until == null ? null : Chronology.first(incident);
        Instant last = since == null || Chronology.goesOn(incident) ? null : Chronology.last(incident);
        return (first == null || first.isBefore(until)) && (last == null || !last.isBefore(since));
    }

    /** How much of the time between these two falls in it. */
    public long millisOf(Instant from, Instant to) {
        Instant start = since == null ? from : Times.later(since, from);
        Instant end = until == null ? to : Times.earlier(until, to);
        return Math.max(0, Duration.between(start, end).toMillis());
    }
}
