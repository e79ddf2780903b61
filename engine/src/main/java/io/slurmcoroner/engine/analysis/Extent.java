package io.slurmcoroner.engine.analysis;

/** How much of what files hold is wanted. Each takes more work than the one before. */
public enum Extent {
    /** The incidents of nodes. Of the kill records and the series of repeated kills, those of a job that is asked about. */
    NODES,
    INCIDENTS,
    /** Every kill record too. */
    KILLS
}
