package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.why.AskedJob;
import io.slurmcoroner.engine.why.JobHistory;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import java.util.List;
import java.util.function.Function;

/**
 * Where the whole kill records and refusals are looked up. They are too many to hold, and only a job's page needs them.
 *
 * @param killsOf at least those of the {@code kills} that can bear on one job, which may be quicker to find
 */
public record JobLookup(
        JobHistory.Records<KillRecord> kills,
        Function<AskedJob, JobHistory.Records<KillRecord>> killsOf,
        JobHistory.Records<RefusedCancel> refusals) {
    static final JobLookup NONE = of(List.of(), List.of());

    public static JobLookup of(List<KillRecord> kills, List<RefusedCancel> refusals) {
        return new JobLookup(
                JobHistory.Records.of(kills), any -> JobHistory.Records.of(kills), JobHistory.Records.of(refusals));
    }
}
