package io.slurmcoroner.engine.state;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Rows as objects, for {@code analyze}: all its lines arrive at once, so nothing expires and nothing is saved. */
public final class HeapState extends State {
    private final Map<String, Table<?>> tables = new HashMap<>();

    @Override
    @SuppressWarnings("unchecked") // A table's name fixes its type.
    public <V> Table<V> table(TableName name, String cluster, Class<V> type) {
        return (Table<V>) tables.computeIfAbsent(name + " " + cluster, unused -> new HeapTable<V>());
    }

    @Override
    public void save(BiConsumer<String, RuntimeException> refused) {}

    @Override
    public void sweep() {}

    @Override
    public Set<String> clustersIn(TableName name) {
        return Set.of();
    }

    private static final class HeapTable<V> implements Table<V> {
        // Sorted only once it is scanned, which the largest tables never are.
        private Map<Key, Row<V>> rows = new HashMap<>();

        @Override
        public @Nullable Row<V> row(Key key) {
            return rows.get(key);
        }

        @Override
        public void put(Key key, V value, long until) {
            rows.put(key, new Row<>(key, value, until));
        }

        @Override
        public void delete(Key key) {
            rows.remove(key);
        }

        @Override
        public void scan(Key first, Key last, boolean descending, Predicate<Row<V>> visitor) {
            NavigableMap<Key, Row<V>> sorted =
                    rows instanceof NavigableMap<Key, Row<V>> already ? already : new TreeMap<>(rows);
            rows = sorted;
            NavigableMap<Key, Row<V>> range = sorted.subMap(first, true, last.past(), false);
            for (Row<V> row : (descending ? range.descendingMap() : range).values()) {
                if (!visitor.test(row)) {
                    return;
                }
            }
        }
    }
}
