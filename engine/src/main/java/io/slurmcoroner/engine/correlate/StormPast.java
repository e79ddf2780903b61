package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.rules.pattern.Slot;
import io.slurmcoroner.engine.rules.pattern.StormOdds;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The slots of one family by which its last chain was judged, kept on the heap. The next chain has nearly the same past,
 * and to read all of it for each would cost the square of the rate of failures.
 */
final class StormPast {
    /** Those of the families that were judged last. */
    static final class Recent {
        private static final int MOST_FAMILIES = 16;

        private final Map<List<String>, StormPast> families = new LinkedHashMap<>(MOST_FAMILIES, 0.75f, true);

        StormOdds oddsAt(CorrelateTables tables, String family, long start) {
            StormPast past = families.computeIfAbsent(List.of(tables.cluster, family), key -> new StormPast(family));
            if (families.size() > MOST_FAMILIES) {
                families.remove(families.keySet().iterator().next());
            }
            return past.oddsAt(tables, start);
        }

        /** Must follow every write of a slot. */
        void slotChanged(CorrelateTables tables, String family, long start) {
            StormPast past = families.get(List.of(tables.cluster, family));
            if (past != null && past.from <= start && start < past.before) {
                past.drop(past.slots.subMap(start, true, start, true));
                Table.Row<Slot> row = tables.slots.row(past.family.and(start));
                if (row != null) {
                    past.add(row);
                }
            }
        }
    }

    private final Key family;
    private final NavigableMap<Long, Slot> slots = new TreeMap<>();
    private final StormOdds.Failures failures = new StormOdds.Failures();
    private long from;
    private long before;
    private long firstExpiry = Table.FOR_EVER;

    private StormPast(String family) {
        this.family = Key.of(family);
    }

    private StormOdds oddsAt(CorrelateTables tables, long start) {
        if (tables.time() > firstExpiry) {
            drop(slots);
            before = from;
            firstExpiry = Table.FOR_EVER;
        }
        long newFrom = start - tables.rules.storms().past();
        List<Table.Row<Slot>> earlier = tables.slots.between(family, newFrom, Math.min(from, start) - 1);
        List<Table.Row<Slot>> later = tables.slots.between(family, Math.max(before, newFrom), start - 1);
        drop(slots.headMap(newFrom, false));
        drop(slots.tailMap(start, true));
        earlier.forEach(this::add);
        later.forEach(this::add);
        from = newFrom;
        before = start;
        return StormOdds.of(failures, start, tables.rules);
    }

    private void add(Table.Row<Slot> row) {
        slots.put(row.value().start(), row.value());
        failures.add(row.value());
        firstExpiry = Math.min(firstExpiry, row.until());
    }

    private void drop(Map<Long, Slot> some) {
        some.values().forEach(failures::remove);
        some.clear();
    }
}
