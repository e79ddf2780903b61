package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.snapshot.NodeEvent;
import org.jspecify.annotations.Nullable;

/** Hears what the tables of {@code sacctmgr show event} hold. */
public interface EventListener {
    /** For a reader that has no use for them. */
    EventListener NONE = (cluster, event) -> {};

    /** The cluster is as the row shows it, so a name that is cut short ends in a plus. The event is null if it is none. */
    void row(@Nullable String cluster, @Nullable NodeEvent event);

    /** A table has ended, and lists every outage between these times. */
    default void covers(long from, long to) {}
}
