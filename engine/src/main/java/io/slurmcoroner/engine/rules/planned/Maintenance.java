package io.slurmcoroner.engine.rules.planned;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.engine.rules.snapshot.SnapshotHistory;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.snapshot.Reservation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** When, and on which nodes, the reservations of one name were for maintenance. */
public final class Maintenance {
    /** The polls that list every reservation. */
    public static final String SERIES = "reservations";

    /** A window on the nodes of a host list. */
    public record Stretch(String nodes, Window window) {}

    /** A line or a snapshot; with no reservation, it is gone. */
    private record Event(
            long at, @Nullable Fact line, @Nullable Reservation said) {}

    private final String name;
    private final Rules rules;
    private final List<Stretch> done = new ArrayList<>();

    /** Of the reservation that exists now. They count only once it is known to be for maintenance. */
    private final List<Stretch> stretches = new ArrayList<>();

    private @Nullable Reservation current;
    private @Nullable Boolean flagged;
    private long since;

    private Maintenance(String name, Rules rules) {
        this.name = name;
        this.rules = rules;
    }

    /** The lines are sorted. */
    public static List<Stretch> of(String name, List<Fact> lines, SnapshotHistory history, Rules rules) {
        List<Event> events = new ArrayList<>();
        NavigableSet<Long> logged = new TreeSet<>();
        for (Fact line : lines) {
            events.add(new Event(line.at(), line, null));
            logged.add(line.at());
            Long poll = history.nextPoll(SERIES, line.at() + rules.neighbour());
            if (poll != null) {
                Said said = history.at(poll);
                events.add(new Event(poll, null, said == null ? null : said.reservation()));
            }
        }
        for (Said said : history.changes()) {
            // Right beside a line, a snapshot may have been read before it; but only a snapshot knows the flags.
            Long near = logged.floor(said.at() + rules.neighbour());
            boolean beside = near != null && near >= said.at() - rules.neighbour();
            if (!beside || !said.isAbsent()) {
                events.add(new Event(
                        beside ? Math.max(said.at(), requireNonNull(near) + 1) : said.at(), null, said.reservation()));
            }
        }
        events.sort(Comparator.comparingLong(Event::at));
        Maintenance reader = new Maintenance(name, rules);
        events.forEach(reader::read);
        reader.end(Long.MAX_VALUE);
        return reader.done;
    }

    private void read(Event event) {
        Fact line = event.line();
        Reservation said = event.said();
        if (line == null && said != null) {
            if (flagged != null && flagged != said.maintenance()) {
                end(event.at());
                change(said, event.at());
                since = event.at();
            }
            flagged = said.maintenance();
            change(said, event.at());
        } else if (line == null || line.is(Kind.RESERVATION_DELETED)) {
            end(event.at());
        } else {
            String nodes = requireNonNullElse(line.message().nodes(), "");
            if (line.is(Kind.RESERVATION_CREATED)) {
                end(event.at());
            }
            if (line.message().details() instanceof Details.Reserved times) {
                change(new Reservation(name, nodes, times.start(), times.end(), false), event.at());
            } else if (current != null) {
                change(new Reservation(name, nodes, current.start(), current.end(), false), event.at());
            }
        }
    }

    /** What is first heard of a reservation holds from its start; a change, from its own time. */
    private void change(Reservation next, long at) {
        long from = current == null ? 0 : at;
        stop(at);
        current = next;
        since = from;
    }

    private void stop(long at) {
        if (current == null || current.nodes().isEmpty()) {
            return;
        }
        Window window =
                new Window(Window.Why.MAINTENANCE, Math.max(since, current.start()), Math.min(at, current.end()), name);
        if (window.from() < window.until()) {
            stretches.add(new Stretch(current.nodes(), window));
        }
    }

    private void end(long at) {
        stop(at);
        if (flagged != null
                ? flagged
                : rules.planned().maintenance().matcher(name).find()) {
            done.addAll(stretches);
        }
        stretches.clear();
        current = null;
        flagged = null;
    }

    /** Each node's windows, oldest first, with those that touch made one. */
    public static Map<String, List<Window>> byNode(List<Stretch> stretches) {
        Map<String, List<Window>> byNode = new HashMap<>();
        for (Stretch stretch : stretches) {
            Window next = stretch.window();
            for (String node : HostList.expand(stretch.nodes())) {
                List<Window> own = byNode.computeIfAbsent(node, unused -> new ArrayList<>());
                Window last = own.isEmpty() ? null : own.get(own.size() - 1);
                if (last != null && last.from() <= next.from() && next.from() <= last.until()) {
                    own.set(
                            own.size() - 1,
                            new Window(last.why(), last.from(), Math.max(last.until(), next.until()), last.name()));
                } else {
                    own.add(next);
                }
            }
        }
        return byNode;
    }
}
