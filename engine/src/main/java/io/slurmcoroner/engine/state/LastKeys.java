package io.slurmcoroner.engine.state;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A store that knows the last key of each table, and does not ask for what lies past it. Most that is asked for is not
 * there: a new job's row, or a node's rows in a table that is empty. Nothing else may write to the store.
 */
public final class LastKeys implements ByteStore {
    /** The names of clusters come from the input. */
    private static final int MOST_TABLES = 10_000;

    private static final byte[] NO_KEY = {};

    private final ByteStore store;

    /** By a table's byte and its cluster. A key that was deleted may still stand here. */
    private final Map<Key, byte[]> lastKeys = new HashMap<>();

    public LastKeys(ByteStore store) {
        this.store = store;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        Key table = tableOf(key);
        return table != null && isPastLast(table, key) ? null : store.get(key);
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        store.put(key, value);
        Key table = tableOf(key);
        if (table != null) {
            lastKeys.computeIfPresent(table, (same, last) -> Arrays.compareUnsigned(key, last) > 0 ? key : last);
        }
    }

    @Override
    public void scan(byte[] from, byte[] to, boolean descending, BiPredicate<byte[], byte[]> visitor) {
        Key table = tableOf(from);
        if (table == null || !Objects.equals(table, tableOf(to)) || !isPastLast(table, from)) {
            store.scan(from, to, descending, visitor);
        }
    }

    private boolean isPastLast(Key table, byte[] key) {
        byte[] last = lastKeys.get(table);
        if (last == null) {
            byte[][] found = {NO_KEY};
            store.scan(table.bytes(), table.past().bytes(), true, (greatest, value) -> {
                found[0] = greatest;
                return false;
            });
            last = found[0];
            if (lastKeys.size() >= MOST_TABLES) {
                lastKeys.clear();
            }
            lastKeys.put(table, last);
        }
        return Arrays.compareUnsigned(key, last) > 0;
    }

    /** Null for the bound of a scan over several tables. */
    private static @Nullable Key tableOf(byte[] key) {
        for (int at = 1; at < key.length; at++) {
            if (key[at] == 0) {
                return new Key(Arrays.copyOf(key, at + 1));
            }
        }
        return null;
    }
}
