package io.slurmcoroner.engine.rules.kill;

import io.slurmcoroner.engine.explain.ExplainedLine;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.KillRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the lines say of one run of a job, killed or not. A healthy job has no record, so this is made from files alone.
 *
 * @param lines sorted
 */
public record JobCourse(
        String cluster, JobId id, @Nullable Fact start, List<Fact> lines, List<ExplainedLine> explained) {

    /** The runs in all the lines of one job id, oldest first. */
    public static List<JobCourse> of(String cluster, long job, List<Fact> facts, Rules rules) {
        List<Fact> all = Evidence.all(Evidence.sorted(facts), fact -> !isChatter(fact, rules));
        List<Fact> firm = Evidence.all(
                all,
                fact -> fact.kind().subject() == Kind.Subject.JOB
                        || fact.is(Kind.BATCH_LAUNCHED)
                        || fact.is(Kind.KILL_REQUESTED));
        // A submission is the only line that stands before a job's first start, and is no run.
        firm.removeIf(fact -> fact.is(Kind.JOB_SUBMITTED) || fact.is(Kind.JOB_QUEUED));
        JobId id = JobRun.idOf(job, all);
        List<Run> runs = Runs.of(id, firm, List.of(), rules);
        List<JobCourse> courses = new ArrayList<>();
        for (Run run : runs) {
            List<Fact> own = runs.size() == 1 ? all : new Remarks(all).of(run).lines();
            courses.add(
                    new JobCourse(cluster, id, run.job().start(), own, ExplainedLine.ofJob(own, rules.catalogue())));
        }
        return courses;
    }

    private static boolean isChatter(Fact fact, Rules rules) {
        return fact.is(Kind.ERROR) && rules.catalogue().isRoutine(fact);
    }

    public @Nullable Fact first(Kind... kinds) {
        return Evidence.first(lines, fact -> Arrays.asList(kinds).contains(fact.kind()));
    }

    /** Whether this kill record is of this run. */
    public boolean isToldBy(KillRecord kill) {
        Instant started = start == null || !start.timed() ? null : Instant.ofEpochMilli(start.at());
        Instant its = kill.getJob().getStartedAt();
        return kill.getCluster().equals(cluster)
                && kill.getJob().getId() == id.id()
                && (started == null || its == null || started.equals(its));
    }
}
