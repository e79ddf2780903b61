package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.pattern.Slot;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import java.util.Objects;

/** After an upgrade, has the incidents that the service still holds published again with today's conclusions. */
final class Republishing {
    /** Between two nodes with nothing open, so that live lines do not wait behind a year's incidents. */
    private static final long PACE_MILLIS = 20;

    private Republishing() {}

    static void ifOutdated(CorrelateTables tables) {
        if (tables.firstHeard.hasTodaysConclusions()) {
            return;
        }
        // The earlier release did not store when it first heard of the cluster, but it had by its latest evidence.
        tables.firstHeard.note(tables.evidenceTime() > 0 ? tables.evidenceTime() : tables.time());
        long turn = tables.time();
        for (Table.Row<NodeAggregate.NodeRow> node : tables.nodes.under(Key.NONE)) {
            boolean open = node.value().busyUntil() == NodeSpan.OPEN;
            turn += open ? 0 : PACE_MILLIS;
            tables.dirty()
                    .markForLater(tables.id(DirtyKeys.Subject.NODE, node.key().firstName(), 0), 0, open ? 0 : turn);
        }
        for (Table.Row<Slot> slot : tables.slots.under(Key.NONE)) {
            if (Objects.equals(slot.value().stormStart(), slot.value().start())) {
                tables.dirty()
                        .mark(
                                tables.id(
                                        DirtyKeys.Subject.STORM,
                                        slot.key().firstName(),
                                        slot.value().start()),
                                0);
            }
        }
        Ids ids = new Ids(tables.cluster);
        for (CancelAggregate.SeriesRow series : Table.values(tables.series.under(Key.NONE))) {
            tables.dirty()
                    .mark(
                            tables.id(DirtyKeys.Subject.CANCELS, "", requireNonNull(ids.seriesUidIn(series.id()))),
                            series.from());
        }
    }
}
