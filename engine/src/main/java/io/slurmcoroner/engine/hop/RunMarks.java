package io.slurmcoroner.engine.hop;

import io.slurmcoroner.engine.rules.victim.RunEnds;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.RunState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a job's last few runs started and when they ended well, so that nobody need decode a healthy job's lines to
 * tell its nodes of that.
 *
 * @param starts oldest first
 * @param failed whether any run may have ended in failure
 */
public record RunMarks(List<Placed> starts, List<Long> goodExits, boolean failed) {
    public static final RunMarks NONE = new RunMarks(List.of(), List.of(), false);

    private static final int MOST_RUNS = 8;
    private static final int MOST_CHARACTERS = 200_000;

    /** A time, and a host list. */
    public record Placed(long at, String nodes) {}

    static RunMarks of(List<Fact> facts) {
        List<Placed> starts = new ArrayList<>(1);
        List<Long> goodExits = new ArrayList<>(1);
        boolean failed = false;
        for (Fact fact : facts) {
            if (fact.is(Kind.JOB_STARTED) && fact.timed() && fact.message().nodes() != null) {
                starts.add(new Placed(fact.at(), fact.message().nodes()));
            } else if (fact.is(Kind.JOB_EXIT) && fact.timed() && fact.message().numberIs(0)) {
                // A wrong clock must not end a fault that has yet to begin.
                if (!fact.line().isAhead()) {
                    goodExits.add(fact.at());
                }
            } else {
                failed |= RunEnds.isFailure(fact)
                        || fact.is(Kind.BATCH_NODE_ERROR)
                        || (fact.is(Kind.JOB_ACCOUNTED) && !isCompleted(fact));
            }
        }
        return starts.isEmpty() && goodExits.isEmpty() && !failed ? NONE : new RunMarks(starts, goodExits, failed);
    }

    static boolean isCompleted(Fact row) {
        return row.message().details() instanceof Details.Accounted said && said.state() == RunState.COMPLETED;
    }

    public RunMarks and(RunMarks more) {
        if (more.equals(NONE)) {
            return this;
        }
        List<Placed> allStarts =
                latest(starts, more.starts, Comparator.comparingLong(Placed::at).thenComparing(Placed::nodes));
        while (allStarts.size() > 1
                && allStarts.stream().mapToInt(start -> start.nodes().length()).sum() > MOST_CHARACTERS) {
            allStarts = allStarts.subList(1, allStarts.size());
        }
        return new RunMarks(
                allStarts, latest(goodExits, more.goodExits, Comparator.naturalOrder()), failed || more.failed);
    }

    private static <T> List<T> latest(List<T> some, List<T> more, Comparator<T> order) {
        if (some.size() + more.size() <= 1) {
            return some.isEmpty() ? more : some;
        }
        List<T> all = Stream.concat(some.stream(), more.stream())
                .distinct()
                .sorted(order)
                .toList();
        return all.subList(Math.max(0, all.size() - MOST_RUNS), all.size());
    }

    /** The nodes of the run that was under way at a time. */
    public @Nullable String nodesAt(long time) {
        String nodes = null;
        for (Placed start : starts) {
            nodes = start.at() <= time ? start.nodes() : nodes;
        }
        return nodes;
    }
}
