package io.slurmcoroner.engine.state;

import java.util.Set;
import java.util.function.BiConsumer;

/** The tables of one stage in one partition, and the wall clock by which their rows expire. */
public abstract class State {
    private static final long MINUTE = 60_000;

    private long now;

    public abstract <V> Table<V> table(TableName name, String cluster, Class<V> type);

    /** The clusters that have saved rows in a table. It reads them all, so the table must be small. */
    public abstract Set<String> clustersIn(TableName name);

    /** Until this is called, the store may lack what has been put. A row that cannot be stored is reported and left out. */
    public abstract void save(BiConsumer<String, RuntimeException> refused);

    /** Deletes some of what has expired. */
    public abstract void sweep();

    /** Nothing in the engine reads a clock by itself. */
    public final void advanceTo(long wallClock) {
        now = wallClock;
    }

    public final long time() {
        return now;
    }

    /** The expiry of what is to stay this long. It is rounded up, so that asking again seldom rewrites a row. */
    public final long keepFor(long millis) {
        long step = Math.max(1, millis / 50 / MINUTE) * MINUTE;
        return ((now + millis) / step + 1) * step;
    }
}
