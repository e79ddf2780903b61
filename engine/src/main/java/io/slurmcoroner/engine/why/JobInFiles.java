package io.slurmcoroner.engine.why;

import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.JobCourse;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.files.JobWatcher;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that files say of the job that someone asks about: its lines, the rows of Slurm's commands, and its output. */
public final class JobInFiles {
    private final AskedJob asked;
    private final AskedLines lines;
    private final SavedJobs saved;
    private final Catalogue catalogue;
    private final String cluster;

    /** The cluster is that of input which names none. */
    public JobInFiles(AskedJob asked, String cluster, Function<String, Rules> rules) {
        this(asked, SavedJobs.of(asked, rules.apply(cluster).catalogue()), cluster, rules);
    }

    JobInFiles(AskedJob asked, SavedJobs saved, String cluster, Function<String, Rules> rules) {
        this.asked = asked;
        this.saved = saved;
        this.cluster = cluster;
        lines = new AskedLines(asked, rules);
        catalogue = rules.apply(cluster).catalogue();
    }

    /** Takes every line that says something, also those that the rules cannot use. */
    public Consumer<ClusterFact> lines() {
        return lines;
    }

    public JobWatcher watcher() {
        return saved;
    }

    /** The id that was asked for: the job's own, or that of its array. */
    public long id() {
        return asked.id();
    }

    /** The plain ids that rows and the names of files have so far tied to it. */
    public Set<Long> plainIds() {
        return saved.withPlainIds(asked).plainIds();
    }

    /** Call it once, when all is read. */
    public JobHistory history(Findings findings) {
        AskedJob job = saved.withPlainIds(asked);
        lines.finish(job);
        List<JobCourse> courses = lines.courses();
        JobHistory history = JobHistory.gather(
                job,
                JobHistory.Records.of(findings.kills()),
                JobHistory.Records.of(findings.incidents()),
                JobHistory.Records.of(findings.refusals()));
        Set<Long> ids = Stream.concat(
                        courses.stream().map(course -> course.id().id()),
                        history.kills().stream()
                                .filter(kill -> !kill.getPending())
                                .map(kill -> kill.getJob().getId()))
                .collect(Collectors.toSet());
        AskedJob known = job.alsoKnownAs(ids);
        return history.with(
                courses,
                new FileEvidence(
                        RowStory.runs(saved.rowsOf(known)),
                        saved.hasSeveralClusters(),
                        saved.outputsOf(known, lines.othersNamed()),
                        lines.meanings(),
                        saved.mention(),
                        saved.overflowed(),
                        cluster,
                        catalogue));
    }
}
