package io.slurmcoroner.engine.state;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.format.StoredFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rows as bytes in a store: the minute of their expiry, then Avro. The latest stay at hand as objects, so a batch costs each of its rows one write, and seldom a read.
 *
 * <p>Rows expire by the time of their arrival, never by a line's own time. An expired row reads as absent at once, so
 * that the evidence of an incident goes all together, and a sweep deletes it later.
 */
public final class EncodedState extends State {
    /** A row goes to its changelog as one record, and this is under what brokers take by default. */
    public static final int MAX_ROW_BYTES = 900 << 10;

    /** As stored; as objects they take some times that. */
    private static final int MOST_BYTES_AT_HAND = 2 << 20;

    private static final int BYTES_OF_ANY_ROW = 64;
    private static final int MOST_TABLES = 10_000;
    private static final long MINUTE = 60_000;
    private static final int SWEEP_STRETCH = 2000;
    private static final int MOST_STRETCHES = 50;
    private static final byte[] FIRST_KEY = {0};
    private static final byte[] PAST_LAST_KEY = {(byte) 0xff};

    private final ByteStore store;
    private final Map<Key, EncodedTable<?>> tables = new HashMap<>();
    private final Set<EncodedTable<?>> inUse = new LinkedHashSet<>();

    private final Map<String, RuntimeException> refusals = new LinkedHashMap<>();
    private long bytesAtHand;
    private byte[] sweptTo = FIRST_KEY;

    public EncodedState(ByteStore store) {
        this.store = store;
    }

    @Override
    @SuppressWarnings("unchecked") // A table's name fixes its type.
    public <V> Table<V> table(TableName name, String cluster, Class<V> type) {
        return (Table<V>) tables.computeIfAbsent(name.key().and(cluster), prefix -> new EncodedTable<>(prefix, type));
    }

    @Override
    public Set<String> clustersIn(TableName name) {
        Set<String> clusters = new TreeSet<>();
        store.scan(name.key().bytes(), name.key().past().bytes(), false, (key, value) -> {
            clusters.add(new Key(Arrays.copyOfRange(key, 1, key.length)).firstName());
            return true;
        });
        return clusters;
    }

    @Override
    public void save(BiConsumer<String, RuntimeException> refused) {
        inUse.forEach(EncodedTable::write);
        // The names of clusters come from the input, so their tables need a bound too.
        if (bytesAtHand > MOST_BYTES_AT_HAND || tables.size() > MOST_TABLES || !refusals.isEmpty()) {
            inUse.forEach(table -> table.atHand.clear());
            inUse.clear();
            tables.clear();
            bytesAtHand = 0;
        }

        refusals.forEach(refused);
        refusals.clear();
    }

    /** Goes on round the store, and further while a tenth of what it meets has expired. So about that share is dead. */
    @Override
    public void sweep() {
        int stretches = 1;
        while (sweepStretch() >= SWEEP_STRETCH / 10 && stretches < MOST_STRETCHES) {
            stretches++;
        }
    }

    private int sweepStretch() {
        List<byte[]> expired = new ArrayList<>();
        int[] seen = {0};
        byte[] from = sweptTo;
        sweptTo = FIRST_KEY;
        store.scan(from, PAST_LAST_KEY, false, (key, value) -> {
            if (++seen[0] > SWEEP_STRETCH) {
                sweptTo = key;
                return false;
            }
            if (expiryOf(value) < time()) {
                expired.add(key);
            }
            return true;
        });
        expired.forEach(key -> store.put(key, null));
        return expired.size();
    }

    private static long expiryOf(byte[] value) {
        int minute = ByteBuffer.wrap(value).getInt();
        return minute == Integer.MAX_VALUE ? Table.FOR_EVER : minute * MINUTE;
    }

    private final class EncodedTable<V> implements Table<V> {
        private final Key prefix;
        private final Class<V> type;
        private final Map<Key, Optional<Row<V>>> atHand = new HashMap<>();
        private Set<Key> unsaved = new HashSet<>();

        EncodedTable(Key prefix, Class<V> type) {
            this.prefix = prefix;
            this.type = type;
        }

        @Override
        public @Nullable Row<V> row(Key key) {
            Optional<Row<V>> known = atHand.get(key);
            if (known == null) {
                byte[] stored = store.get(prefix.and(key).bytes());
                known = Optional.ofNullable(living(key, stored));
                bytesAtHand += BYTES_OF_ANY_ROW + (stored == null ? 0 : stored.length);
                hold(key, known);
            }
            return living(known);
        }

        @Override
        public void put(Key key, V value, long until) {
            hold(key, Optional.of(new Row<>(key, value, until)));
            unsaved.add(key);
        }

        @Override
        public void delete(Key key) {
            hold(key, Optional.empty());
            unsaved.add(key);
        }

        @Override
        public void scan(Key first, Key last, boolean descending, Predicate<Row<V>> visitor) {
            write();
            store.scan(prefix.and(first).bytes(), prefix.and(last).past().bytes(), descending, (whole, stored) -> {
                Key key = new Key(Arrays.copyOfRange(whole, prefix.bytes().length, whole.length));
                Optional<Row<V>> known = atHand.get(key);
                Row<V> row = known == null ? living(key, stored) : living(known);
                return row == null || visitor.test(row);
            });
        }

        private void hold(Key key, Optional<Row<V>> row) {
            if (atHand.isEmpty()) {
                inUse.add(this);
            }
            atHand.put(key, row);
        }

        private @Nullable Row<V> living(Optional<Row<V>> row) {
            return row.isPresent() && row.get().until() >= time() ? row.get() : null;
        }

        private @Nullable Row<V> living(Key key, byte @Nullable [] stored) {
            return stored == null || expiryOf(stored) < time()
                    ? null
                    : new Row<>(key, StoredFormat.of(type).decode(stored, Integer.BYTES), expiryOf(stored));
        }

        private void write() {
            if (unsaved.isEmpty()) {
                return;
            }
            for (Key key : unsaved) {
                byte[] bytes = requireNonNull(atHand.get(key)).map(this::encode).orElse(null);
                if (bytes == null || bytes.length <= MAX_ROW_BYTES) {
                    store.put(prefix.and(key).bytes(), bytes);
                    bytesAtHand += BYTES_OF_ANY_ROW + (bytes == null ? 0 : bytes.length);
                } else {
                    refusals.put(
                            type.getSimpleName() + " " + prefix.and(key),
                            new IllegalStateException("it has grown past " + MAX_ROW_BYTES + " bytes"));
                }
            }
            unsaved = new HashSet<>();
        }

        private byte[] encode(Row<V> row) {
            byte[] bytes = StoredFormat.of(type).encode(row.value(), Integer.BYTES);
            ByteBuffer.wrap(bytes).putInt((int) Math.min(Integer.MAX_VALUE, (row.until() - 1) / MINUTE + 1));
            return bytes;
        }
    }
}
