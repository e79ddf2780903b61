package io.slurmcoroner.cli.analyze;

import io.slurmcoroner.engine.analysis.Extent;
import io.slurmcoroner.engine.analysis.JobSurvey;
import io.slurmcoroner.engine.why.FewJobs;
import io.slurmcoroner.engine.why.JobInFiles;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.files.JobWatcher;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What a command wants of files, which decides how many of their lines are parsed twice.
 *
 * @param job one whose kill records are wanted, or {@link JobSurvey#NO_JOB}
 * @param furtherJobs more of those, asked for once all has been read
 * @param lines hears every line of those jobs, every line that is no job's everyday one, and all lines if there are only a few jobs
 */
public record Question(
        Extent extent, long job, Supplier<Set<Long>> furtherJobs, Consumer<ClusterFact> lines, JobWatcher watcher) {
    public static final Question ALL =
            new Question(Extent.KILLS, JobSurvey.NO_JOB, Set::of, line -> {}, JobWatcher.NONE);
    public static final Question INCIDENTS =
            new Question(Extent.INCIDENTS, JobSurvey.NO_JOB, Set::of, line -> {}, JobWatcher.NONE);
    public static final Question NODES =
            new Question(Extent.NODES, JobSurvey.NO_JOB, Set::of, line -> {}, JobWatcher.NONE);

    public static Question about(JobInFiles job) {
        return new Question(Extent.NODES, job.id(), job::plainIds, job.lines(), job.watcher());
    }

    static Question incidentsOr(FewJobs jobs) {
        return new Question(Extent.INCIDENTS, JobSurvey.NO_JOB, Set::of, jobs, jobs.watcher());
    }

    boolean someKills() {
        return extent == Extent.KILLS || job != JobSurvey.NO_JOB;
    }
}
