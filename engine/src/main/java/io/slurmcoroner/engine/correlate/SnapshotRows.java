package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The changes in the snapshots of nodes, or on reservations. They come out the same in whatever order polls arrive. */
final class SnapshotRows {
    /** Two outputs of one time, such as sinfo's and scontrol's in one paste. */
    private static final Comparator<Said> FULLEST_LAST = Comparator.comparing((Said said) -> !said.isAbsent())
            .thenComparing(said -> said.node() != null && said.node().isOut())
            .thenComparing(said -> said.node() != null && !said.node().stateGuessed())
            .thenComparing(said -> said.node() != null && !said.node().reasonCut())
            .thenComparing(said -> said.node() != null && said.node().reasonAt() != null)
            .thenComparing(said -> said.node() != null && said.node().gpus() != null)
            .thenComparing(said ->
                    said.node() != null && (said.node().down() || said.node().rebooting()))
            .thenComparing(said -> said.node() != null && said.node().completing())
            .thenComparing(said -> said.node() + " " + said.reservation() + " " + said.series());

    private final CorrelateTables tables;
    private final Table<Said> rows;

    SnapshotRows(CorrelateTables tables, Table<Said> rows) {
        this.tables = tables;
        this.rows = rows;
    }

    /**
     * Returns whether it is a change. One that is none keeps the row that it repeats from expiring.
     *
     * @param listedBy the series whose polls would name it for as long as it exists
     */
    boolean put(String name, Said said, @Nullable String listedBy) {
        Key key = Key.of(name);
        Table.Row<Said> last = rows.find(key, said.at(), Long.MIN_VALUE, any -> true);
        Said known = last == null ? null : last.value();
        long until =
                last != null && isPassing(last.value(), said) ? expiryOfPassing(last) : tables.expiry.ofIncident(false);
        if (last != null && last.until() < until) {
            rows.keep(last, until);
        }
        // A node that has moved to another series is not gone.
        boolean ofOther =
                known != null && known.series() != null && !known.series().equals(said.series());
        if ((known == null || (ofOther && said.isAbsent()))
                ? said.isAbsent()
                : said.repeats(known) || (known.at() == said.at() && FULLEST_LAST.compare(said, known) <= 0)) {
            return false;
        }
        rows.grow(key.and(said.at()), said, until);
        Said before = known != null && known.series() != null ? known : new Said(0, listedBy, null, null, false);
        Long nextPoll = before.series() == null ? null : tables.polls.firstAfter(before.series(), said.at());
        if (nextPoll != null && rows.between(key, said.at() + 1, nextPoll).isEmpty()) {
            // That poll stored nothing, since it repeated the snapshot which this one has now come after.
            rows.grow(key.and(nextPoll), before.againAt(nextPoll), until);
        }
        return true;
    }

    /** Nodes in service go in and out of COMPLETING all day, which matters only beside an incident. */
    private static boolean isPassing(Said known, Said said) {
        NodeSnapshot before = known.node();
        NodeSnapshot now = said.node();
        return before != null
                && now != null
                && !now.isOut()
                && Objects.equals(known.series(), said.series())
                && before.completing() != now.completing()
                && before.flagged(now.completing(), false, false).equals(now);
    }

    /** The end of a COMPLETING stays for as long as its beginning. */
    private long expiryOfPassing(Table.Row<Said> last) {
        return requireNonNull(last.value().node()).completing()
                ? Math.max(tables.expiry.ofLine(), Math.min(last.until(), tables.expiry.ofIncident(false)))
                : tables.expiry.ofLine();
    }

    /** The rows from this time on, and those before it that tell what was then known. */
    List<Table.Row<Said>> from(String name, long time) {
        List<Table.Row<Said>> found = new ArrayList<>();
        rows.scan(
                Key.of(name),
                Key.of(name),
                true,
                row -> found.add(row)
                        && (row.value().at() >= time || row.value().isAbsent()));
        Collections.reverse(found);
        return found;
    }
}
