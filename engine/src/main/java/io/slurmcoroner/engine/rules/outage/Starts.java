package io.slurmcoroner.engine.rules.outage;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Line;
import org.jspecify.annotations.Nullable;

/** The controller's starts of jobs on one node. */
public interface Starts {
    /** The controller started this job on the node. */
    record Start(long at, long job, boolean historical, int minutesAhead, boolean late) {
        public boolean isHistorical(long firstHeard) {
            return Line.isHistorical(historical, late, at, firstHeard);
        }

        public static Start of(Fact line) {
            return new Start(
                    line.at(),
                    requireNonNull(line.message().job()).id(),
                    line.line().historical(),
                    line.line().minutesAhead(),
                    line.line().late());
        }
    }

    /** The first start later than the delay after this line, and before a time, that can end what the line began. */
    @Nullable
    Start firstBetween(Fact line, long delay, long before);
}
