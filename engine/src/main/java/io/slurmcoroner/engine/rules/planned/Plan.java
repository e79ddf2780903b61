package io.slurmcoroner.engine.rules.planned;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.input.facts.Fact;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far an outage or a node fault was expected.
 *
 * @param now the window that covers it now, or did when it ended
 * @param times the stretches of it that were expected, oldest first
 * @param faultAt when it first was neither planned nor old news
 * @param changesAt the cluster's time at which this would read differently with no new evidence
 */
public record Plan(
        @Nullable Window now, List<Part> times, @Nullable Long faultAt, long changesAt) {
    /** The part of a window that lies within the outage. Its times are exact, so that no unplanned rest is left. */
    public record Part(Window window, long from, long until) {}

    /** The windows are the node's reservations and silences; the clock is the time of the cluster's latest evidence. */
    public static Plan of(NodeOutage outage, List<Window> ofNode, long clock, Rules rules) {
        List<Window> all = new ArrayList<>(ofNode);
        outage.course()
                .reboots()
                .forEach(wait -> all.add(new Window(Window.Why.REBOOT, wait.from(), wait.until(rules), null)));
        Fact ending = outage.endedBy();
        boolean timed = outage.opener().timed();
        return of(
                outage.opener().at(),
                outage.isOpen(),
                ending != null ? ending.at() : outage.until(),
                timed ? outage.course().newsAt() : null,
                timed ? all : List.of(),
                clock);
    }

    /** For a node that is broken in service. */
    public static Plan of(long from, long until, List<Window> ofNode, long clock) {
        return of(from, until == Long.MAX_VALUE, until, from, ofNode, clock);
    }

    private static Plan of(
            long start, boolean open, long end, @Nullable Long newsAt, List<Window> windows, long clock) {
        List<Window> all = new ArrayList<>(windows);
        all.removeIf(window -> window.until() <= Math.max(start, window.from()));
        all.sort(Comparator.comparingLong(Window::from)
                .thenComparing(Window::why)
                .thenComparingLong(Window::until));
        long last = Math.max(start, open ? clock : Window.second(end) - 1);

        Long faultAt = newsAt;
        long changesAt = Long.MAX_VALUE;
        List<Part> times = new ArrayList<>();
        for (Window window : all) {
            if (faultAt != null && window.covers(faultAt)) {
                faultAt = window.until() <= last ? window.until() : null;
            }
            if (window.from() <= last) {
                times.add(new Part(
                        window,
                        Math.max(window.from(), start),
                        !open && window.covers(last) ? end : Math.min(window.until(), end)));
            }
            long next = window.from() > last ? window.from() : window.until();
            changesAt = open && next > last ? Math.min(changesAt, next) : changesAt;
        }
        Window now = all.stream()
                .filter(window -> window.covers(last))
                .min(Comparator.comparing(Window::why))
                .orElse(null);
        return new Plan(now, times, faultAt, changesAt);
    }
}
