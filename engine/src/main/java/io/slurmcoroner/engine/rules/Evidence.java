package io.slurmcoroner.engine.rules;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Timing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Look-ups in lists of facts. Every list is sorted, so no answer depends on the order of arrival. */
public final class Evidence {
    private static final long HOUR = 3_600_000;

    private Evidence() {}

    /**
     * The facts sorted, each once, and of each kind only so many of the earliest and of the latest. Unlike a cap on the
     * first to arrive, that leaves the same lines whatever their order.
     */
    public static List<Fact> bounded(List<Fact> facts, ToIntFunction<Kind> atEachEnd) {
        return bounded(facts, atEachEnd, atEachEnd);
    }

    public static List<Fact> bounded(List<Fact> facts, ToIntFunction<Kind> earliest, ToIntFunction<Kind> latest) {
        List<Fact> sorted = sorted(facts);
        if (sorted.size() <= 2) {
            return sorted;
        }
        Map<Kind, int[]> seenAndAll = new HashMap<>();
        sorted.forEach(fact -> seenAndAll.computeIfAbsent(fact.kind(), kind -> new int[2])[1]++);
        return all(sorted, fact -> {
            int[] count = requireNonNull(seenAndAll.get(fact.kind()));
            int place = count[0]++;
            return place < earliest.applyAsInt(fact.kind()) || place >= count[1] - latest.applyAsInt(fact.kind());
        });
    }

    public static List<Fact> all(List<Fact> facts, Predicate<Fact> test) {
        List<Fact> found = new ArrayList<>();
        for (Fact fact : facts) {
            if (test.test(fact)) {
                found.add(fact);
            }
        }
        return found;
    }

    public static @Nullable Fact first(List<Fact> facts, Predicate<Fact> test) {
        for (Fact fact : facts) {
            if (test.test(fact)) {
                return fact;
            }
        }
        return null;
    }

    public static @Nullable Fact first(List<Fact> facts, Kind kind) {
        return first(facts, fact -> fact.is(kind));
    }

    public static @Nullable Fact last(List<Fact> facts, Predicate<Fact> test) {
        for (int i = facts.size() - 1; i >= 0; i--) {
            if (test.test(facts.get(i))) {
                return facts.get(i);
            }
        }
        return null;
    }

    /** The nearest fact within the window; in a tie, the earlier. */
    public static @Nullable Fact nearest(List<Fact> facts, Fact to, long window) {
        Fact best = null;
        for (Fact fact : facts) {
            if (distance(fact, to) <= window && (best == null || distance(fact, to) < distance(best, to))) {
                best = fact;
            }
        }
        return best;
    }

    /** Two logs may have read the repeated hour differently, which must not keep their lines apart. */
    public static long distance(Fact one, Fact other) {
        long apart = Math.abs(one.at() - other.at());
        boolean unsure =
                one.line().timing() == Timing.REPEATED_HOUR && other.line().timing() == Timing.REPEATED_HOUR;
        return unsure && one.line().source() != other.line().source() ? Math.min(apart, Math.abs(apart - HOUR)) : apart;
    }

    /** The facts that are there, sorted, each once. */
    public static List<Fact> of(@Nullable Fact... facts) {
        return sorted(Arrays.stream(facts).filter(Objects::nonNull).toList());
    }

    /** All the facts of the lists, sorted, each once. */
    @SafeVarargs
    public static List<Fact> sorted(Collection<Fact>... lists) {
        List<Fact> all = new ArrayList<>();
        for (Collection<Fact> list : lists) {
            all.addAll(list);
        }
        // The sort is stable, so of a line that came twice the first stays.
        all.sort(null);
        int distinct = 0;
        for (int i = 0; i < all.size(); i++) {
            if (distinct == 0 || all.get(i).compareTo(all.get(distinct - 1)) != 0) {
                all.set(distinct++, all.get(i));
            }
        }
        all.subList(distinct, all.size()).clear();
        return all;
    }

    /** The earliest fact, and one with a real time if any has one. */
    public static Fact earliest(List<Fact> sorted) {
        return Objects.requireNonNullElse(first(sorted, Fact::timed), sorted.get(0));
    }
}
