package io.slurmcoroner.engine.rules.sequence;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.input.facts.Fact;
import java.util.List;

/** Before Slurm 23.02 syslog has no step prefix, so only the pid says whose {@code done with job} it is. */
public final class PidLines {
    private PidLines() {}

    /** One pid's lines within their bound. */
    public static List<Fact> bounded(List<Fact> lines) {
        return Evidence.bounded(lines, kind -> 8);
    }

    public static boolean namesStep(Fact fact) {
        return fact.message().job() != null && fact.message().step() != null;
    }

    /** Of one pid's lines, those that name no step and whose nearest step-naming line names this one. */
    public static List<Fact> belongingTo(long job, String step, List<Fact> linesOfPid) {
        List<Fact> naming = Evidence.all(linesOfPid, PidLines::namesStep);
        return Evidence.all(linesOfPid, fact -> {
            Fact nearest = namesStep(fact) ? null : Evidence.nearest(naming, fact, Long.MAX_VALUE);
            return nearest != null
                    && requireNonNull(nearest.message().job()).id() == job
                    && step.equals(nearest.message().step());
        });
    }
}
