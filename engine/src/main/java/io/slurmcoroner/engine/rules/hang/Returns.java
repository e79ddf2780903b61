package io.slurmcoroner.engine.rules.hang;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.outage.Outages;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/** Splits a hang at its node's returns: a verdict or kill failure after one is a new incident, also within one run. */
public final class Returns {
    private Returns() {}

    /** The first part keeps the id. */
    public static List<NodeHang> split(NodeHang whole, Outages outages, Rules rules) {
        if (whole.hang() == null || whole.failures().size() + whole.verdicts().size() < 2) {
            return List.of(whole);
        }
        NavigableSet<Long> back = new TreeSet<>();
        outages.returns().forEach(line -> back.add(line.at()));
        outages.all().stream().filter(outage -> !outage.isOpen()).forEach(outage -> back.add(outage.until()));
        // Each part by the last return before it.
        NavigableSet<Long> parts = new TreeSet<>();
        ToLongFunction<Fact> partOf =
                fact -> requireNonNullElse(back.lower(onControllersClock(fact, whole, rules)), Long.MIN_VALUE);
        Evidence.sorted(whole.failures(), whole.verdicts()).forEach(fact -> parts.add(partOf.applyAsLong(fact)));
        if (parts.size() == 1) {
            return List.of(whole);
        }
        List<NodeHang> hangs = new ArrayList<>();
        for (long part : parts) {
            long from = hangs.isEmpty() ? Long.MIN_VALUE : part;
            long until = requireNonNullElse(parts.higher(part), Long.MAX_VALUE);
            List<Fact> failures = Evidence.all(whole.failures(), fact -> partOf.applyAsLong(fact) == part);
            List<Sequence> stuck = whole.stuck().stream()
                    .filter(step -> {
                        Fact gaveUp = step.verdict() != null
                                ? step.verdict()
                                : Evidence.first(
                                        whole.failures(),
                                        fact -> step.step()
                                                .equals(fact.message().step()));
                        return gaveUp == null ? from == Long.MIN_VALUE : partOf.applyAsLong(gaveUp) == part;
                    })
                    .toList();
            hangs.add(NodeHang.of(
                    hangs.isEmpty() ? whole.id() : Ids.part(whole.id(), hangs.size() + 1),
                    whole.hang().between(from, until),
                    stuck,
                    failures,
                    whole.from()));
        }
        return hangs;
    }

    /**
     * A verdict goes with the kill failure that reports it, whatever the node's clock says. Where the clocks are too far
     * apart to tell which that is, the first goes with the first and the others with the last.
     */
    private static long onControllersClock(Fact fact, NodeHang hang, Rules rules) {
        Fact near = Evidence.nearest(hang.failures(), fact, rules.join());
        if (near != null) {
            return near.at();
        }
        List<Fact> verdicts = hang.verdicts();
        List<Fact> unmatched =
                Evidence.all(hang.failures(), failure -> Evidence.nearest(verdicts, failure, rules.join()) == null);
        if (unmatched.isEmpty()) {
            return fact.at();
        }
        boolean first = Evidence.distance(fact, verdicts.get(0)) <= rules.join();
        return unmatched.get(first ? 0 : unmatched.size() - 1).at();
    }
}
