package io.slurmcoroner.engine.rules.outage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.ReasonText;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.facts.Timing;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows of accounting's events about one node, and where they stand among its lines. Their times are whole seconds,
 * so where a line tells of the same change the line goes first, and the outage keeps its id and its exact times.
 */
public final class EventRows {
    /** Of two readings of one row. */
    private static final Comparator<Fact> FULLEST_LAST = Comparator.comparing(
                    (Fact row) -> !eventOf(row).state().stateGuessed())
            .thenComparing(row -> !eventOf(row).state().reasonCut())
            .thenComparingInt(
                    row -> requireNonNullElse(row.message().text(), "").length())
            .thenComparingInt(row ->
                    requireNonNullElse(eventOf(row).state().reasonBy(), "").length())
            .thenComparing(row -> row.line().text() + eventOf(row).state().reasonBy())
            .thenComparing(row -> eventOf(row).state().rebooting());

    /** Slurm keeps one row for each second, so an open one replaces a row of no length. */
    private static final Comparator<Fact> LATEST_LAST = Comparator.comparingInt(
                    (Fact row) -> !eventOf(row).closed() ? 1 : reach(row) > row.at() ? 2 : 0)
            .thenComparingLong(EventRows::reach);

    /** Sorts a row after the lines of its time. */
    private static final long AFTER_LINES = Long.MAX_VALUE;

    /** Rows that follow each other without a gap. */
    private record Chain(List<Fact> rows, Fact last) {}

    /** A row from the time at which it was placed. */
    private record Placed(Fact row, long from) {}

    private final List<Chain> chains = new ArrayList<>();
    private final NavigableMap<Long, Placed> placed = new TreeMap<>();
    private final Map<Long, Long> endedAt = new HashMap<>();
    private final Rules rules;

    /** The rows are in the order of their starts. */
    public EventRows(List<Fact> rows, Rules rules) {
        this.rules = rules;
        for (Fact row : rows) {
            Chain chain = chains.isEmpty() ? null : chains.get(chains.size() - 1);
            if (chain != null && row.at() <= reach(chain.last())) {
                chain.rows().add(row);
                chains.set(
                        chains.size() - 1,
                        new Chain(chain.rows(), reach(row) >= reach(chain.last()) ? row : chain.last()));
            } else if (!eventOf(row).powerSaving()) {
                chains.add(new Chain(new ArrayList<>(List.of(row)), row));
            }
        }
    }

    /** Two readings of one row as one, the same in either order. */
    public static Fact merged(Fact one, Fact other) {
        Fact fullest = FULLEST_LAST.compare(one, other) >= 0 ? one : other;
        Fact latest = LATEST_LAST.compare(one, other) >= 0 ? one : other;
        Details.Event event = eventOf(fullest);
        return new Fact(
                fullest.line(),
                messageOf(
                        fullest,
                        Kind.NODE_EVENT,
                        new Details.Event(
                                seenAt(event.state(), reach(latest)),
                                eventOf(latest).closed(),
                                event.powerSaving())));
    }

    /** The last time at which a row shows its node out. */
    public static long reach(Fact row) {
        return eventOf(row).state().seenAt();
    }

    /** Whether a fact among a node's lines is the beginning of a row. */
    public static boolean isBeginning(Fact fact) {
        return fact.is(Kind.NODE_SNAPSHOT) && fact.line().source() == Source.ACCOUNTING;
    }

    private static Details.Event eventOf(Fact row) {
        return (Details.Event) requireNonNull(row.message().details());
    }

    boolean isEmpty() {
        return chains.isEmpty();
    }

    /** The ends of the rows that no other follows at once. */
    List<Fact> ends(NavigableMap<Long, Fact> changing) {
        List<Fact> ends = new ArrayList<>();
        for (Chain chain : chains) {
            long end = reach(chain.last());
            List<Fact> near = near(changing, end);
            Fact back = Evidence.first(near, line -> isReturn(line) && line.at() >= end);
            back = back != null ? back : Evidence.last(near, EventRows::isReturn);
            // A new state or reason closes a row too, and the output may lack the row that it opened.
            boolean goesOn =
                    back == null && !near.isEmpty() && end - chain.last().at() > 2 * rules.neighbour();
            if (eventOf(chain.last()).closed() && !goesOn) {
                long at = Math.max(back == null ? end : back.at(), placeOf(chain.last(), changing));
                endedAt.put(chain.last().at(), at);
                String node = String.valueOf(chain.last().message().nodes());
                ends.add(new Fact(
                        lineOf(chain.last(), at, "Slurm's accounting has " + node + " back in service"),
                        new Message(Kind.NODE_EVENT_ENDED, null, null, node, null, null, null, null, null, null)));
            }
        }
        return ends;
    }

    /** The beginning of each row, as a snapshot. Call it after {@link #ends}; until then no row shows anything. */
    List<Fact> beginnings(NavigableMap<Long, Fact> changing) {
        List<Fact> beginnings = new ArrayList<>();
        placed.clear();
        for (Chain chain : chains) {
            for (Fact row : chain.rows()) {
                long at = Math.min(
                        placeOf(row, changing),
                        endedAt.getOrDefault(chain.last().at(), Long.MAX_VALUE));
                placed.put(row.at(), new Placed(row, at));
                if (!eventOf(row).powerSaving()) {
                    beginnings.add(beginning(row, at));
                }
            }
        }
        return beginnings;
    }

    /** After the lines that took the node out as the row began. */
    private long placeOf(Fact row, NavigableMap<Long, Fact> changing) {
        long at = row.at();
        boolean found = false;
        for (Fact line : near(changing, row.at())) {
            boolean after = eventOf(row).closed() && line.at() >= reach(row) + 1000;
            if (after || (found && isReturn(line))) {
                break;
            }
            found = !isReturn(line) && line.at() >= row.at();
            at = found ? line.at() : at;
        }
        return at;
    }

    private static Fact beginning(Fact row, long at) {
        Details.NodeState state = eventOf(row).state();
        return SnapshotFacts.ofRow(lineOf(row, at, row.line().text()), row, seenAt(state, row.at()));
    }

    /** The time up to which a row shows that the node stayed out through this time, if one does. */
    @Nullable
    Long outThrough(long time) {
        Map.Entry<Long, Placed> last = placed.floorEntry(time);
        return last != null
                        && last.getValue().from() < time
                        && time + rules.neighbour() < reach(last.getValue().row())
                ? reach(last.getValue().row())
                : null;
    }

    /** Whether a row from one time to another passes the test. A row does not say when its reason was set. */
    boolean show(long from, long until, Predicate<NodeSnapshot> test) {
        long first = requireNonNullElse(placed.floorKey(from), from);
        return first <= until
                && placed.subMap(first, true, until, true).values().stream()
                        .filter(each -> each.from() <= until && Math.max(each.from(), reach(each.row())) >= from)
                        .map(Placed::row)
                        .anyMatch(row -> test.test(snapshotOf(row)));
    }

    boolean tellOfKillFailure() {
        return chains.stream()
                .flatMap(chain -> chain.rows().stream())
                .anyMatch(row ->
                        ReasonText.isKillFailure(String.valueOf(row.message().text())));
    }

    private static NodeSnapshot snapshotOf(Fact row) {
        Details.NodeState state = eventOf(row).state();
        return new NodeSnapshot(
                String.valueOf(row.message().nodes()),
                state.down(),
                state.drain(),
                state.fail(),
                state.rebooting(),
                row.message().text(),
                state.reasonBy(),
                0L,
                state.reasonCut(),
                null);
    }

    private List<Fact> near(NavigableMap<Long, Fact> changing, long time) {
        return List.copyOf(changing.subMap(time - rules.neighbour(), true, time + rules.neighbour(), true)
                .values());
    }

    private static boolean isReturn(Fact line) {
        return NodeStates.isResume(line) || line.is(Kind.NODE_RETURNED) || NodeStates.isRemoval(line);
    }

    private static Line lineOf(Fact row, long at, String text) {
        Line line = row.line();
        return new Line(
                at, Timing.EXACT, Source.ACCOUNTING, "", 0, AFTER_LINES, text, line.historical(), 0, line.late());
    }

    private static Message messageOf(Fact row, Kind kind, Details details) {
        return new Message(
                kind,
                null,
                null,
                row.message().nodes(),
                null,
                null,
                null,
                row.message().text(),
                null,
                details);
    }

    private static Details.NodeState seenAt(Details.NodeState state, long time) {
        return new Details.NodeState(
                state.down(),
                state.drain(),
                state.fail(),
                state.rebooting(),
                state.reasonBy(),
                state.reasonCut(),
                state.stateGuessed(),
                time,
                false);
    }
}
