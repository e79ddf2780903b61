package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.outage.Closes;
import io.slurmcoroner.engine.rules.outage.EventRows;
import io.slurmcoroner.engine.rules.outage.NodeSnapshots;
import io.slurmcoroner.engine.rules.planned.Window;
import io.slurmcoroner.engine.rules.snapshot.Listings;
import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.engine.rules.snapshot.SnapshotHistory;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.notes.Silence;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is known of one node beside its log: its snapshots, its windows and its notes. It serves one evaluation. */
final class NodeContext {
    final NodeSnapshots snapshots;
    final Closes closes;
    final List<Fact> faultCloses;
    final Notes notes;
    final List<Table.Row<Said>> snapshotRows;
    final NodeEvents events;
    final List<Table.Row<Fact>> eventRows;

    private final CorrelateTables tables;
    private final String node;

    private final SnapshotHistory history;
    private final SnapshotHistory listed;
    private @Nullable List<Window> windows;

    NodeContext(CorrelateTables tables, String node, long from) {
        this.tables = tables;
        this.node = node;

        NodePolls.Heard heard = tables.heard.get(Key.NONE);
        snapshotRows = heard == null ? List.of() : new SnapshotRows(tables, tables.nodeSnapshots).from(node, from);
        history = new SnapshotHistory(Table.values(snapshotRows), tables.polls);
        listed = new SnapshotHistory(
                Table.values(new SnapshotRows(tables, tables.listings).from(node, from)), tables.polls);
        events = new NodeEvents(tables, node);
        eventRows = events.from(from - tables.rules.neighbour());
        notes = Notes.ofNode(tables, node);
        Map<Boolean, List<OperatorNote>> ofFaults = notes.all().stream()
                .collect(Collectors.partitioningBy(note -> note.incident() != null && Ids.isOfFault(note.incident())));
        closes = new Closes(requireNonNull(ofFaults.get(false)), tables.rules);
        faultCloses = List.copyOf(new Closes(requireNonNull(ofFaults.get(true)), tables.rules).facts());
        snapshots = new NodeSnapshots(
                history,
                new Listings(listed, tables.polls),
                new EventRows(Table.values(eventRows), tables.rules),
                heard == null ? Long.MAX_VALUE : heard.firstPoll(),
                closes,
                tables.rules);
    }

    /** Its maintenance and its silences. */
    List<Window> windows() {
        if (windows == null) {
            windows = new ArrayList<>();
            for (ReservationAggregate.Windows each : Table.values(tables.maintenance.under(Key.of(node)))) {
                windows.addAll(each.all());
            }
            for (Silence silence : Silence.windows(notes.all())) {
                windows.add(new Window(Window.Why.SILENCED, silence.from(), silence.until(), silence.by()));
            }
        }
        return windows;
    }

    @Nullable
    Integer gpus() {
        return snapshotRows.isEmpty() ? null : NodePolls.gpus(tables, node);
    }

    /** Asks to be evaluated again at the polls that its rules looked for in vain. */
    void awaitPolls() {
        tables.polls.await(tables.id(DirtyKeys.Subject.NODE, node, 0), listed);
        tables.polls.await(tables.id(DirtyKeys.Subject.NODE, node, 0), history);
    }
}
