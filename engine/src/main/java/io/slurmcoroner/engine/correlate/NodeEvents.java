package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.rules.outage.EventRows;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The rows of accounting's events about one node. Readings of a row meet under its start. */
record NodeEvents(CorrelateTables tables, String node) {
    /** Returns whether it is news. */
    boolean add(Fact reading) {
        Key key = Key.of(node).and(reading.at());
        Fact known = tables.events.get(key);
        Fact row = known == null ? reading : EventRows.merged(known, reading);
        if (row.equals(known)) {
            return false;
        }
        tables.events.grow(key, row, tables.expiry.ofIncident(false));
        return true;
    }

    /** The rows from this time on, and those before it that reach into it without a gap. */
    List<Table.Row<Fact>> from(long time) {
        List<Table.Row<Fact>> rows = new ArrayList<>();
        tables.events.scan(Key.of(node), Key.of(node), true, row -> {
            long next = rows.isEmpty()
                    ? time
                    : Math.min(time, rows.get(rows.size() - 1).value().at());
            return EventRows.reach(row.value()) >= next && rows.add(row);
        });
        Collections.reverse(rows);
        return rows;
    }

    /** Keeps the rows that were read for as long as the incidents that they are evidence for. */
    void keep(List<Table.Row<Fact>> rows, long ownFrom, long openFrom) {
        for (Table.Row<Fact> row : rows) {
            // A row is dated at the start of its second, and its outage may be by a line in that second.
            long reach = EventRows.reach(row.value()) + tables.rules.neighbour();
            if (reach >= ownFrom) {
                tables.events.keep(row, tables.expiry.ofIncident(reach >= openFrom));
            }
        }
    }
}
