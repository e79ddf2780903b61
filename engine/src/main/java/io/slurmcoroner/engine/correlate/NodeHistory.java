package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.rules.diagnosis.Offences;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.schemas.History;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A node's incidents outside storms, in one row for each day. */
final class NodeHistory {
    private static final long DAY = Duration.ofDays(1).toMillis();
    private static final int MOST_OFFENCES = 1000;

    /** In the order of their times. */
    record Day(List<Offences.Offence> offences) {}

    private final CorrelateTables tables;
    private final String node;

    private NodeHistory(CorrelateTables tables, String node) {
        this.tables = tables;
        this.node = node;
    }

    /** Puts the incidents that are in no storm in place of the spans before. */
    static NodeHistory replace(CorrelateTables tables, String node, List<NodeSpan> before, List<NodeIncident> found) {
        NodeHistory history = new NodeHistory(tables, node);
        Map<Long, List<Offences.Offence>> days = new TreeMap<>();
        Function<Offences.Offence, List<Offences.Offence>> dayOf = offence ->
                days.computeIfAbsent(Math.floorDiv(offence.at(), DAY), day -> new ArrayList<>(history.on(day)));
        for (NodeSpan span : before) {
            if (span.listing() != null) {
                dayOf.apply(span.listing().offence()).remove(span.listing().offence());
            }
        }
        for (NodeIncident each : found) {
            dayOf.apply(each.listing().offence()).add(each.listing().offence());
        }
        days.forEach((day, offences) -> {
            offences.sort(Comparator.comparingLong(Offences.Offence::at));
            if (!offences.equals(history.on(day))) {
                tables.offences.put(Key.of(node).and(day), new Day(offences), tables.expiry.ofIncident(false));
            }
        });
        return history;
    }

    @Nullable
    History of(NodeIncident incident, boolean inStorm) {
        if (node.isEmpty()) {
            return null;
        }
        Offences.Offence own = incident.listing().offence();
        long oldest = own.at() - Offences.WINDOW;
        List<Offences.Offence> earlier = new ArrayList<>();
        for (long day = Math.floorDiv(own.at(), DAY);
                day >= Math.floorDiv(oldest, DAY) && earlier.size() < MOST_OFFENCES;
                day--) {
            List<Offences.Offence> offences = on(day);
            for (int i = offences.size() - 1; i >= 0 && earlier.size() < MOST_OFFENCES; i--) {
                if (offences.get(i).at() < own.at() && offences.get(i).at() >= oldest) {
                    earlier.add(offences.get(i));
                }
            }
        }
        if (incident.listing().continues()) {
            // It is one fault with the one before it, and so as much of a repeat.
            int last = IntStream.range(0, earlier.size())
                    .filter(i -> earlier.get(i).fault())
                    .findFirst()
                    .orElse(-1);
            History history = Offences.history(own, earlier);
            history.setRepeatOffender(last >= 0
                    && Offences.history(earlier.get(last), earlier.subList(last + 1, earlier.size()))
                            .getRepeatOffender());
            return history;
        }
        boolean fault = own.fault() && !inStorm;
        return Offences.history(new Offences.Offence(own.at(), own.job(), own.uid(), own.hang(), fault), earlier);
    }

    /** The id of the fault from which the node had been back for less than a week when this one began. */
    @Nullable
    String lastFaultBefore(NodeIncident incident) {
        Offences.Offence own = incident.listing().offence();
        if (node.isEmpty() || !own.fault() || incident.incident().getStartedAt() == null) {
            return null;
        }
        Table.Row<NodeSpan> last = tables.spans.find(
                Key.of(node),
                own.at(),
                own.at() - Offences.RELAPSE + 1,
                span -> !span.id().equals(incident.span().id()) && span.from() < own.at() && counts(span));
        return last == null ? null : last.value().id();
    }

    /** An outage that continues a node fault is no fault of its own, but the node is back only when it ends. */
    private boolean counts(NodeSpan span) {
        NodeSpan.Listing listing = span.listing();
        return listing != null
                && (listing.continues() || (listing.offence().fault() && outsideStorms(listing.offence())));
    }

    private boolean outsideStorms(Offences.Offence offence) {
        return on(Math.floorDiv(offence.at(), DAY)).contains(offence);
    }

    private List<Offences.Offence> on(long day) {
        Day row = tables.offences.get(Key.of(node).and(day));
        return row == null ? List.of() : row.offences();
    }
}
