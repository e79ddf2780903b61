package io.slurmcoroner.engine.rules.diagnosis;

import io.slurmcoroner.engine.explain.ErrorLines;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import java.util.List;

/** The kernel's and slurmd's lines about the hosts of a hang. */
public interface HostLines {
    long MINUTE = 60_000;

    List<Fact> between(long from, long to);

    static long minuteOf(long time) {
        return time - Math.floorMod(time, MINUTE);
    }

    /** Of one host's minute, a few errors, and the first and the last line of each other kind. */
    static List<Fact> bounded(List<Fact> lines) {
        return Evidence.sorted(
                Evidence.bounded(Evidence.all(lines, fact -> !fact.is(Kind.ERROR)), kind -> 1),
                ErrorLines.bounded(Evidence.all(lines, fact -> fact.is(Kind.ERROR))));
    }
}
