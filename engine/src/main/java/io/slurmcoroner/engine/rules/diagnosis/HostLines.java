package io.slurmcoroner.engine.rules.diagnosis;

import io.slurmcoroner.input.facts.Fact;
import java.util.List;

/** The kernel's and slurmd's lines about the hosts of a hang. */
public interface HostLines {
    long MINUTE = 60_000;

    List<Fact> between(long from, long to);

    static long minuteOf(long time) {
        return time - Math.floorMod(time, MINUTE);
    }
}
