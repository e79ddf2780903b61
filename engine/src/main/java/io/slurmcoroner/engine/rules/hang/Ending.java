package io.slurmcoroner.engine.rules.hang;

import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.input.facts.Fact;

/** How a hang was resolved. */
public sealed interface Ending {
    /** The time by which it was over. */
    long at();

    /** A line says so. */
    record ByLine(Fact line) implements Ending {
        @Override
        public long at() {
            return line.at();
        }
    }

    /** The controller started a job on the node, so the node must be back. */
    record ByStart(Starts.Start start) implements Ending {
        @Override
        public long at() {
            return start.at();
        }
    }

    /** The job itself started again. */
    record ByNextRun(Fact start) implements Ending {
        @Override
        public long at() {
            return start.at();
        }
    }

    /** The controller's log went on with no further sign of it. */
    record BySilence(long at) implements Ending {}
}
