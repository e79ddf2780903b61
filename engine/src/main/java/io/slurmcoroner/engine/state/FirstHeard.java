package io.slurmcoroner.engine.state;

/** When a stage first heard from a cluster, by the wall clock. What is dated later is news, however late it comes. */
public final class FirstHeard {
    /** @param conclusions the edition of the conclusions that the cluster's records were last given */
    record Since(long at, int conclusions) {}

    /** Raise it when records gain a conclusion, and what the service holds is published again. */
    private static final int CONCLUSIONS = 1;

    private final State state;
    private final Table<Since> table;
    private final Expiry expiry;

    public FirstHeard(State state, String cluster, Expiry expiry) {
        this.state = state;
        this.expiry = expiry;
        table = state.table(TableName.FIRST_HEARD, cluster, Since.class);
    }

    public long at() {
        Since since = table.get(Key.NONE);
        return since == null ? state.time() : since.at();
    }

    /** Notes that the cluster was heard at this time, unless an earlier one is known. */
    public void note(long time) {
        table.update(Key.NONE, new Since(Math.min(at(), time), CONCLUSIONS), expiry.ofIncident(false));
    }

    public boolean hasTodaysConclusions() {
        Since since = table.get(Key.NONE);
        return since != null && since.conclusions() == CONCLUSIONS;
    }
}
