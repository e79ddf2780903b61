package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.why.JobHistory;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import java.util.List;

/** Where the whole kill records and refusals are looked up. They are too many to hold, and only a job's page needs them. */
public record JobLookup(JobHistory.Records<KillRecord> kills, JobHistory.Records<RefusedCancel> refusals) {
    static final JobLookup NONE = of(List.of(), List.of());

    public static JobLookup of(List<KillRecord> kills, List<RefusedCancel> refusals) {
        return new JobLookup(JobHistory.Records.of(kills), JobHistory.Records.of(refusals));
    }
}
