package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.notes.OperatorNote;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What operators have said of one node, of one family's storms, or of one uid's repeated kills. */
final class Notes {
    /** Of one subject, the latest so many count. */
    private static final int MOST = 2000;

    private final CorrelateTables tables;
    private final List<Table.Row<OperatorNote>> rows = new ArrayList<>();

    private Notes(CorrelateTables tables, String subject) {
        this.tables = tables;
        tables.notes.scan(Key.of(subject), Key.of(subject), true, row -> rows.add(row) && rows.size() < MOST);
        Collections.reverse(rows);
    }

    static Notes ofNode(CorrelateTables tables, String node) {
        return new Notes(tables, node);
    }

    static Notes ofStorms(CorrelateTables tables, String family) {
        return new Notes(tables, storms(family));
    }

    static Notes ofRepeats(CorrelateTables tables, long uid) {
        return new Notes(tables, repeats(uid));
    }

    // No node's name has a space.
    private static String storms(String family) {
        return "storms " + family;
    }

    private static String repeats(long uid) {
        return "repeats " + uid;
    }

    static void file(CorrelateTables tables, OperatorNote note) {
        if (note.verb().isAboutNodes()) {
            for (String node : HostList.expand(requireNonNull(note.nodes()))) {
                put(tables, node, note.about(node));
                new NodeAggregate(tables, node).windowChanged(note.at() - 1000);
            }
            return;
        }
        Ids ids = new Ids(tables.cluster);
        String id = requireNonNull(note.incident());
        long start = requireNonNullElse(note.incidentStart(), 0L);
        Ids.StormName storm = ids.stormIn(id);
        Long uid = ids.seriesUidIn(id);
        if (storm != null) {
            put(tables, storms(storm.family()), note);
            new StormAggregate(tables, storm.family()).noted(storm.slot());
        } else if (uid != null) {
            put(tables, repeats(uid), note);
            tables.dirty().mark(tables.id(DirtyKeys.Subject.CANCELS, "", uid), start);
        } else {
            String node = note.nodes() != null ? note.nodes() : ids.nodeIn(id);
            put(tables, node, note);
            new NodeAggregate(tables, node).snapshotChanged(start, true);
        }
    }

    private static void put(CorrelateTables tables, String subject, OperatorNote note) {
        // A long silence must outlast its own end.
        long until =
                tables.expiry.ofIncident(false) + Math.max(0, requireNonNullElse(note.until(), 0L) - tables.time());
        tables.notes.grow(Key.of(subject).and(note.at()).and(note.toString().hashCode()), note, until);
    }

    List<OperatorNote> all() {
        return Table.values(rows);
    }

    /** The notes on an incident, and those whose own incident is gone and began within its time. */
    List<OperatorNote> on(String id, long from, long to, Predicate<String> stands) {
        return on(id, from, to, stands, null);
    }

    /** The same, and what was said of the node fault that it continues. */
    List<OperatorNote> on(String id, long from, long to, Predicate<String> stands, @Nullable String continued) {
        return all().stream()
                .filter(note -> id.equals(note.incident())
                        || (continued != null
                                && continued.equals(note.incident())
                                && note.verb() != OperatorNote.Verb.CLOSE)
                        || (note.incident() != null
                                && note.incidentStart() != null
                                && from <= note.incidentStart()
                                && note.incidentStart() <= to
                                && !stands.test(note.incident())))
                .toList();
    }

    /** Notes from an open incident's start on stay for as long as it does. */
    void keep(long openFrom) {
        for (Table.Row<OperatorNote> row : rows) {
            boolean open = row.value().at() >= openFrom && !row.value().verb().isAboutNodes();
            if (open || row.until() == Table.FOR_EVER) {
                tables.notes.keep(row, tables.expiry.ofIncident(open));
            }
        }
    }
}
