package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.planned.Maintenance;
import io.slurmcoroner.engine.rules.planned.Window;
import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.engine.rules.snapshot.SnapshotHistory;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.snapshot.Reservation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The reservations of one name. It files their windows with their nodes. */
final class ReservationAggregate {
    private static final int LINES_AT_EACH_END = 500;

    /** What its last evaluation filed. */
    record Filed(List<Maintenance.Stretch> stretches) {}

    /** One reservation's windows on one node. */
    record Windows(List<Window> all) {}

    private final CorrelateTables tables;
    private final String name;
    private final Key key;

    ReservationAggregate(CorrelateTables tables, String name) {
        this.tables = tables;
        this.name = name;
        key = Key.of(name);
    }

    static void file(CorrelateTables tables, ToCorrelate.ReservationsSaid said) {
        String series = said.listsAll() ? Maintenance.SERIES : null;
        Set<String> gone = new TreeSet<>();
        if (series != null) {
            boolean late = tables.polls.firstAfter(series, said.at()) != null;
            boolean newTime =
                    tables.polls.add(series, said.at(), (name, from) -> new ReservationAggregate(tables, name).mark());
            for (Table.Row<Filed> known : tables.reservations.under(Key.NONE)) {
                gone.add(known.key().firstName());
                if (late && newTime) {
                    new ReservationAggregate(tables, known.key().firstName()).mark();
                }
            }
        }
        for (Reservation listed : said.reservations()) {
            gone.remove(listed.name());
            // Floating reservations change with every poll, and only maintenance matters.
            Reservation kept = listed.maintenance() ? listed : new Reservation(listed.name(), "", 0, 0, false);
            new ReservationAggregate(tables, listed.name()).add(new Said(said.at(), series, null, kept, false));
        }
        gone.forEach(
                name -> new ReservationAggregate(tables, name).add(new Said(said.at(), series, null, null, false)));
    }

    private boolean isKnown() {
        return tables.reservations.get(key) != null;
    }

    private void add(Said said) {
        SnapshotRows rows = new SnapshotRows(tables, tables.reservationSnapshots);
        if (rows.put(name, said, Maintenance.SERIES)) {
            if (!isKnown()) {
                tables.reservations.put(key, new Filed(List.of()), tables.expiry.ofIncident(false));
            }
            mark();
        } else if (!said.isAbsent()
                && isKnown()
                && requireNonNull(tables.reservations.row(key)).until() < tables.expiry.ofIncident(false)) {
            mark();
        }
    }

    void add(Fact line) {
        if (line.timed()) {
            tables.reservationLines.grow(
                    key.and(line.at()).and(line.line().text().hashCode()), line, tables.expiry.ofIncident(false));
            mark();
        }
    }

    private void mark() {
        tables.dirty().mark(id(), 0);
    }

    /** Returns the number of items that it read. */
    int evaluate() {
        SnapshotHistory history =
                new SnapshotHistory(Table.values(tables.reservationSnapshots.under(key)), tables.polls);
        List<Fact> lines =
                Evidence.bounded(Table.values(tables.reservationLines.under(key)), kind -> LINES_AT_EACH_END);
        List<Maintenance.Stretch> stretches = Maintenance.of(name, lines, history, tables.rules);
        tables.polls.await(id(), history);
        Filed filed = tables.reservations.get(key);
        if (filed == null && stretches.isEmpty()) {
            return lines.size();
        }
        long until = tables.expiry.ofIncident(false);
        Map<String, List<Window>> before = Maintenance.byNode(filed == null ? List.of() : filed.stretches());
        Map<String, List<Window>> after = Maintenance.byNode(stretches);
        tables.reservations.update(key, new Filed(stretches), until);
        after.forEach((node, windows) -> {
            List<Window> old = requireNonNullElse(before.remove(node), List.of());
            if (tables.maintenance.update(Key.of(node).and(name), new Windows(windows), until)) {
                changed(node, old, windows);
            }
        });
        before.forEach((node, old) -> {
            tables.maintenance.delete(Key.of(node).and(name));
            changed(node, old, List.of());
        });
        return lines.size() + after.size();
    }

    private void changed(String node, List<Window> old, List<Window> now) {
        Stream.concat(old.stream(), now.stream())
                .filter(window -> !old.contains(window) || !now.contains(window))
                .mapToLong(Window::from)
                .min()
                .ifPresent(from -> new NodeAggregate(tables, node).windowChanged(from));
    }

    private DirtyKeys.Id id() {
        return tables.id(DirtyKeys.Subject.RESERVATION, name, 0);
    }
}
