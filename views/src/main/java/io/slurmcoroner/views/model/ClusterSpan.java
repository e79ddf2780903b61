package io.slurmcoroner.views.model;

import io.slurmcoroner.input.summary.LoggedPeriod;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The times in a cluster's records.
 *
 * @param historical whether the newest came by backfill
 */
public record ClusterSpan(LoggedPeriod dated, boolean historical) {
    static final ClusterSpan NONE = new ClusterSpan(LoggedPeriod.NONE, true);

    ClusterSpan with(@Nullable Instant time, boolean byBackfill) {
        return with(new ClusterSpan(
                time == null ? LoggedPeriod.NONE : new LoggedPeriod(1, time.toEpochMilli(), time.toEpochMilli()),
                byBackfill));
    }

    ClusterSpan with(ClusterSpan other) {
        return new ClusterSpan(
                dated.with(other.dated),
                other.dated.lastMillis() >= dated.lastMillis() ? other.historical : historical);
    }

    @Nullable
    Instant last() {
        return dated.last().orElse(null);
    }
}
