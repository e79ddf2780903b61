package io.slurmcoroner.input.snapshot;

import io.slurmcoroner.input.facts.Fact;

/** One row of Slurm's accounting. */
public sealed interface AccountingRow permits EndedRun, NodeEvent {
    /** The latest time that it tells of, in epoch milliseconds. */
    long latest();

    /** The row as the rules take it. */
    Fact fact(boolean backfill, long arrivedAt);
}
