package io.slurmcoroner.engine.rules.kill;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What is known about one run of a job, apart from its end.
 *
 * @param requesterName the name of whoever asked for its cancel
 */
public record JobRun(
        JobId id,
        @Nullable Long uid,
        @Nullable String partition,
        @Nullable Fact start,
        Details.@Nullable Account account,
        @Nullable String requesterName) {
    JobRun(
            JobId id,
            @Nullable Long uid,
            @Nullable String partition,
            @Nullable Fact start,
            Details.@Nullable Account account) {
        this(id, uid, partition, start, account, null);
    }

    public @Nullable String ownerName() {
        return account == null ? null : account.userName();
    }

    /** With the names that Slurm has given. That of a job completion record stays. */
    public JobRun named(@Nullable String owner, @Nullable String requester) {
        Details.Account known = account;
        if (owner != null && ownerName() == null) {
            known = new Details.Account(
                    owner, account == null ? null : account.account(), account == null ? null : account.jobName());
        }
        return new JobRun(id, uid, partition, start, known, requester);
    }

    /** A job of which only the id is known. */
    public static JobRun unknown(JobId id) {
        return new JobRun(id, null, null, null, null);
    }

    /** The fullest form in which these lines name the job. */
    public static JobId idOf(long job, List<Fact> lines) {
        JobId best = JobId.plain(job);
        for (Fact fact : lines) {
            JobId named = fact.message().job();
            if (named != null && named.family() != JobId.Family.NONE && best.index() < 0) {
                best = new JobId(job, named.family(), named.parent(), named.index(), null);
            }
        }
        return best;
    }

    /** The owner is the same in every run, so any of the job's lines may tell it. */
    static JobRun of(JobId id, @Nullable Fact start, List<Fact> runLines, List<Fact> jobLines) {
        Predicate<Fact> tellsOwner = fact -> fact.message().uid() != null
                && (fact.is(Kind.BATCH_LAUNCHED) || fact.is(Kind.STEP_LAUNCHED) || fact.is(Kind.JOB_RECORD));
        Fact owner = inRunElseJob(runLines, jobLines, tellsOwner);
        Fact record = inRunElseJob(runLines, jobLines, fact -> fact.is(Kind.JOB_RECORD));
        Fact accounted = accounted(start, jobLines);
        owner = owner != null ? owner : accounted;
        record = record != null ? record : accounted;
        Fact placed =
                start != null && start.is(Kind.JOB_STARTED) && start.message().text() != null ? start : record;
        return new JobRun(
                id,
                owner == null ? null : owner.message().uid(),
                placed == null ? null : placed.message().text(),
                start,
                accountIn(record));
    }

    /** The fullest row of the first run that ended after this start. */
    private static @Nullable Fact accounted(@Nullable Fact start, List<Fact> jobLines) {
        long second = start == null ? 0 : start.at() - Math.floorMod(start.at(), 1000);
        Fact own = Evidence.first(jobLines, fact -> fact.is(Kind.JOB_ACCOUNTED) && fact.at() >= second);
        return own != null ? own : Evidence.first(jobLines, Kind.JOB_ACCOUNTED);
    }

    private static Details.@Nullable Account accountIn(@Nullable Fact record) {
        Details details = record == null ? null : record.message().details();
        return details instanceof Details.Accounted run
                ? run.owner()
                : details instanceof Details.Account account ? account : null;
    }

    private static @Nullable Fact inRunElseJob(List<Fact> runLines, List<Fact> jobLines, Predicate<Fact> test) {
        Fact own = Evidence.first(runLines, test);
        return own != null ? own : Evidence.last(jobLines, test);
    }
}
