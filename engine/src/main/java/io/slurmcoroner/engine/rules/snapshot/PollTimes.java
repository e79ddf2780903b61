package io.slurmcoroner.engine.rules.snapshot;

import org.jspecify.annotations.Nullable;

/** When a cluster was polled. */
public interface PollTimes {
    @Nullable
    Long firstAfter(String series, long time);

    @Nullable
    Long lastBefore(String series, long time);
}
