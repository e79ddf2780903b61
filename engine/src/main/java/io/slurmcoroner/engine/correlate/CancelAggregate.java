package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.publish.Conclusions;
import io.slurmcoroner.engine.publish.PatternRecord;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.pattern.Series;
import io.slurmcoroner.engine.rules.victim.VictimTally;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.schemas.Incident;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One uid's cancels, in which it looks for repeated kills. */
final class CancelAggregate {
    /** A series that has been published. */
    record SeriesRow(String id, long from, long quietAt, boolean open) {}

    private final CorrelateTables tables;
    private final long uid;
    private final Key key;

    CancelAggregate(CorrelateTables tables, long uid) {
        this.tables = tables;
        this.uid = uid;
        key = Key.of(uid);
    }

    void add(Series.Cancel cancel) {
        tables.cancels.grow(keyOf(cancel), cancel, tables.expiry.ofLine());
        changed(cancel);
    }

    void remove(Series.Cancel cancel) {
        tables.cancels.delete(keyOf(cancel));
        changed(cancel);
    }

    /** A mass cancel must not set an evaluation off for every job. */
    private void changed(Series.Cancel cancel) {
        tables.dirty()
                .markForLater(
                        id(),
                        cancel.request().at(),
                        tables.time() + tables.rules.pacing().stormInterval());
    }

    /** Returns the number of cancels that it read. */
    int evaluate(long changedFrom) {
        Rules rules = tables.rules;
        List<Table.Row<SeriesRow>> known = tables.series.under(key);
        long from = changedFrom;
        for (SeriesRow series : Table.values(known)) {
            if (series.open() && series.quietAt() <= tables.clock.time()) {
                from = Math.min(from, series.from());
            }
        }
        List<Table.Row<Series.Cancel>> rows = leadingUpTo(from);
        // If the first was read only as the neighbour of the second, its own series stays as it is.
        boolean apart = rows.size() > 1
                && !Series.mayFollow(rows.get(0).value(), rows.get(1).value(), rules);
        long ownFrom = apart ? rows.get(1).value().request().at() : Long.MIN_VALUE;
        rows.addAll(tables.cancels.between(key, from, Long.MAX_VALUE));
        List<Series.Cancel> cancels = Table.values(rows);

        Ids ids = new Ids(tables.cluster);
        Set<String> standing = new HashSet<>();
        int place = 0;
        for (Series series : Series.in(uid, cancels, rules)) {
            place += cancels.subList(place, cancels.size())
                    .indexOf(series.cancels().get(0));
            // The cancels on either side stay too: they are why it begins and ends where it does.
            standing.add(publish(
                    series,
                    ids,
                    rows.subList(
                            Math.max(0, place - 1),
                            Math.min(rows.size(), place + series.cancels().size() + 1))));
        }
        for (Table.Row<SeriesRow> old : known) {
            if (old.value().from() >= ownFrom && !standing.contains(old.value().id())) {
                tables.series.delete(old.key());
                tables.published.withdraw(old.value().id(), null);
            }
        }
        return rows.size();
    }

    /** The cancels before this time, back to one that can be in no series with the next. */
    private List<Table.Row<Series.Cancel>> leadingUpTo(long time) {
        List<Table.Row<Series.Cancel>> rows = new ArrayList<>();
        tables.cancels.scan(key.and(0), key.and(Math.max(time - 1, 0)), true, row -> {
            rows.add(row);
            return rows.size() < 2
                    || Series.mayFollow(row.value(), rows.get(rows.size() - 2).value(), tables.rules);
        });
        Collections.reverse(rows);
        return rows;
    }

    private String publish(Series series, Ids ids, List<Table.Row<Series.Cancel>> evidence) {
        long from = series.cancels().get(0).request().at();
        long quietAt = series.quietAt(tables.rules);
        boolean open = tables.clock.time() < quietAt;
        String id = ids.series(uid, from);
        long until = tables.expiry.ofIncident(open);
        long last = series.cancels().get(series.cancels().size() - 1).request().at();
        List<OperatorNote> notes = Notes.ofRepeats(tables, uid).on(id, from, last, other -> false);
        Incident told = PatternRecord.of(tables.cluster, id, series, open, notes, tables.firstHeard.at());
        tables.published.publish(Conclusions.ofPattern(told, VictimTally.NONE, tables.inheritance::isHistorical));
        if (tables.series.update(key.and(id), new SeriesRow(id, from, quietAt, open), until) && open) {
            tables.clock.wakeAt(quietAt, id());
        }
        evidence.forEach(row -> tables.cancels.keep(row, until));
        return id;
    }

    private DirtyKeys.Id id() {
        return tables.id(DirtyKeys.Subject.CANCELS, "", uid);
    }

    private Key keyOf(Series.Cancel cancel) {
        return key.and(cancel.request().at()).and(cancel.job());
    }
}
