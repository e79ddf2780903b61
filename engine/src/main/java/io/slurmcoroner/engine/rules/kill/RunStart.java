package io.slurmcoroner.engine.rules.kill;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a run begins: the controller's start line, the node's {@code Launching batch} line, or both. */
public record RunStart(@Nullable Fact allocation, @Nullable Fact launch) {
    /** More than any wrong time zone: lines further apart than this are not about one launch. */
    public static final long WORST_SKEW = 26 * 3_600_000;

    // Half of the two minutes that Slurm leaves between two runs.
    private static final long SKEW = 60_000;
    private static final long SAME_START = 5000;

    Fact line() {
        return requireNonNull(allocation != null ? allocation : launch);
    }

    /** Whether the run had begun at this line, by the line's own clock where a start was logged on it. */
    boolean precedes(Fact fact) {
        Fact sameClock = fact.kind().isControllers() ? allocation : launchOnHostOf(fact);
        return sameClock != null ? fact.at() >= sameClock.at() : fact.at() >= line().at() - SKEW;
    }

    @Nullable
    Fact launchOnHostOf(Fact fact) {
        return launch != null && launch.line().host().equals(fact.line().host()) ? launch : null;
    }

    /** Pairs each launch with the nearest start line that can be its own. */
    static List<RunStart> in(List<Fact> lines) {
        List<Fact> allocations = distinct(lines, Kind.JOB_STARTED);
        List<Fact> launches = distinct(lines, Kind.BATCH_LAUNCHED);
        List<Fact> requeues = Evidence.all(lines, fact -> fact.is(Kind.JOB_REQUEUED));
        List<RunStart> starts = new ArrayList<>();
        List<Fact> unpaired = new ArrayList<>(launches);
        for (Fact allocation : allocations) {
            Fact launch = Evidence.nearest(launches, allocation, WORST_SKEW);
            boolean paired = launch != null
                    && allocation.equals(Evidence.nearest(allocations, launch, WORST_SKEW))
                    && Evidence.first(requeues, requeue -> liesBetween(requeue, allocation, launch)) == null;
            starts.add(new RunStart(allocation, paired ? launch : null));
            if (paired) {
                unpaired.remove(launch);
            }
        }
        unpaired.forEach(launch -> starts.add(new RunStart(null, launch)));
        starts.sort(Comparator.comparing(RunStart::line));
        return starts;
    }

    private static boolean liesBetween(Fact requeue, Fact allocation, Fact launch) {
        return allocation.at() < launch.at()
                ? requeue.at() >= allocation.at() && requeue.at() < launch.at() - SKEW
                : requeue.at() > launch.at() + SKEW && requeue.at() < allocation.at();
    }

    /** A log file and syslog can both hold one start. */
    private static List<Fact> distinct(List<Fact> lines, Kind kind) {
        List<Fact> starts = new ArrayList<>();
        for (Fact fact : lines) {
            if (fact.is(kind)
                    && (starts.isEmpty()
                            || fact.at() - starts.get(starts.size() - 1).at() > SAME_START)) {
                starts.add(fact);
            }
        }
        return starts;
    }
}
