package io.slurmcoroner.engine.analysis;

import static io.slurmcoroner.engine.analysis.SurveyedJobs.ASKED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.CANCEL_NEEDED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.ENDED_WELL;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.EXIT;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.EXITED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.HISTORICAL;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.IRREGULAR;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.LAUNCH;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.LAUNCHED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.NEEDED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.OTHER_CAUSE;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.REQUESTED;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.START;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.STARTED;
import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.correlate.UnfiledRuns;
import io.slurmcoroner.engine.explain.ErrorLines;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.Kill;
import io.slurmcoroner.engine.rules.kill.Requests;
import io.slurmcoroner.engine.rules.kill.RunStart;
import io.slurmcoroner.engine.rules.victim.RunEnds;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.ClusterInput;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.files.FirstPass;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The first of two passes over files. The everyday lines of jobs wait, and it finds the jobs whose lines the rules need
 * after all. It concludes nothing: it may choose too many jobs, and must never choose too few. A job is needed if it has
 * any line of another kind, so a new kind of evidence needs no change here.
 */
public final class JobSurvey implements FirstPass {
    /** For a question about no single job. */
    public static final long NO_JOB = -1;

    /** So many are always chosen, so that whoever watches the lines can tell a few jobs from many. */
    private static final int FIRST_JOBS = 8;

    private static final Set<Kind> OF_EVERY_JOB = EnumSet.of(
            Kind.JOB_SUBMITTED,
            Kind.JOB_QUEUED,
            Kind.JOB_STARTED,
            Kind.JOB_EXIT,
            Kind.JOB_EXIT_SIGNAL,
            Kind.JOB_DONE,
            Kind.BATCH_LAUNCHED,
            Kind.STEP_LAUNCHED,
            Kind.TASK_EXITED,
            Kind.TASK_KILLED,
            Kind.STEP_DONE);

    private static final Set<Kind> OF_CLEAN_KILLS = EnumSet.of(
            Kind.KILL_REQUESTED,
            Kind.JOB_SIGNALLED,
            Kind.JOB_TIME_LIMIT,
            Kind.JOB_CANCELLED_INTERACTIVE,
            Kind.STEP_CANCELLED,
            Kind.STEP_CANCELLED_TIME_LIMIT,
            Kind.SIGNAL_SENT,
            Kind.SIGKILL_SENT);

    private final String cluster;
    private final Extent extent;
    private final long askedJob;
    private final SurveyedJobs jobs = new SurveyedJobs();
    private final StepEnds steps;
    private final FailedEnds failures;
    private final RepeatedCancels cancels;

    /** A job's row, and another name by which a request can reach it: its parent's id, or the hash of its SLUID. */
    private final LongRows otherNames = new LongRows(2);

    private final Set<Long> requestedNames = new HashSet<>();
    private final Set<Long> firstFamilies = new HashSet<>();
    private final Map<String, Fact> latestOfHost = new HashMap<>();
    private @Nullable Fact latestOfController;

    /**
     * @param cluster that of lines which name none; only those wait
     * @param askedJob one whose records are wanted in any case, with those of its members
     */
    public JobSurvey(String cluster, Rules rules, Extent extent, long askedJob) {
        this.cluster = cluster;
        this.extent = extent;
        this.askedJob = askedJob;
        steps = new StepEnds(jobs, rules.timeouts());
        failures = new FailedEnds(jobs, rules);
        cancels = new RepeatedCancels(jobs, rules.repeats());
    }

    /** A job's lines wait in two groups: the controller's, and with an odd number those of its nodes. */
    @Override
    public long groupToWaitIn(ClusterFact input) {
        Fact fact = input.fact();
        boolean everyday = OF_EVERY_JOB.contains(fact.kind())
                || (OF_CLEAN_KILLS.contains(fact.kind()) && !(extent == Extent.KILLS && Kill.isHintedAtBy(fact)));
        if (!everyday || !isPlain(fact) || !input.cluster().equals(cluster)) {
            return NOW;
        }
        long job = jobOf(fact);
        return job == NOW || job == askedJob || isOfAsked(fact.message().job())
                ? NOW
                : 2 * job + (fact.line().source() == Source.SLURMCTLD ? 0 : 1);
    }

    private boolean isOfAsked(@Nullable JobId job) {
        return job != null && (job.id() == askedJob || job.parent() == askedJob);
    }

    private static boolean isPlain(Fact fact) {
        Line line = fact.line();
        if (line.pid() != 0 || line.minutesAhead() != 0 || line.historical() != line.late()) {
            return false;
        }
        return line.source() == Source.SLURMD
                || (line.source() == Source.SLURMCTLD
                        && !line.text().startsWith("error:")
                        && !ErrorLines.isFatal(fact)
                        && (!fact.is(Kind.JOB_STARTED) || fact.message().nodes() != null));
    }

    private static long jobOf(Fact fact) {
        if (fact.is(Kind.KILL_REQUESTED)) {
            return Requests.plainId(requireNonNull(fact.message().target())).orElse(NOW);
        }
        JobId job = fact.message().job();
        return job == null ? NOW : job.id();
    }

    @Override
    public synchronized void noteWaiting(List<Fact> lines) {
        Fact latest = null;
        for (Fact fact : lines) {
            if (fact.is(Kind.STEP_DONE)) {
                steps.addDone(jobOf(fact), fact);
            }
            if (!tellsNothingMore(fact)) {
                add(jobs.rowOf(jobOf(fact)), fact, true);
            }
            if (fact.line().source() == Source.SLURMCTLD) {
                latestOfController = later(latestOfController, fact);
            } else if (latest == null || latest.line().host().equals(fact.line().host())) {
                latest = later(latest, fact);
            } else {
                latestOfHost.merge(fact.line().host(), fact, JobSurvey::later);
            }
        }
        if (latest != null) {
            latestOfHost.merge(latest.line().host(), latest, JobSurvey::later);
        }
    }

    /** Spares half the lines the search for their job, which is slow since nodes log jobs in no order. */
    private boolean tellsNothingMore(Fact fact) {
        JobId job = fact.message().job();
        return (fact.is(Kind.STEP_DONE)
                        || fact.is(Kind.STEP_LAUNCHED)
                        || fact.is(Kind.JOB_DONE)
                        || fact.is(Kind.JOB_SUBMITTED))
                && job != null
                && job.family() == JobId.Family.NONE
                && job.sluid() == null
                && firstFamilies.size() == FIRST_JOBS;
    }

    private static Fact later(@Nullable Fact one, Fact other) {
        return one != null && one.at() >= other.at() ? one : other;
    }

    /** Takes all that the rules get in the first pass. */
    synchronized void noteGiven(ClusterInput input) {
        if (!input.cluster().equals(cluster)) {
            return;
        }
        if (input instanceof Snapshot snapshot) {
            steps.add(snapshot.config());
            failures.add(snapshot);
        } else if (input instanceof ClusterFact line) {
            Fact fact = line.fact();
            failures.add(fact);
            if (fact.kind().subject() == Kind.Subject.REQUEST) {
                noteGivenRequest(fact);
            } else if (fact.message().job() != null) {
                int row = jobs.rowOf(fact.message().job().id());
                jobs.mark(row, NEEDED | (isOfAsked(fact.message().job()) ? ASKED : 0));
                add(row, fact, false);
            }
        }
    }

    private void noteGivenRequest(Fact fact) {
        String name = Requests.nameOf(fact);
        OptionalLong number = Requests.numberIn(name);
        number.ifPresent(job -> jobs.mark(jobs.rowOf(job), NEEDED));
        requestedNames.add(number.orElse(numberOfSluid(name)));
        if (fact.is(Kind.KILL_REQUESTED)) {
            cancels.add(RepeatedCancels.NO_ROW, fact);
        }
    }

    private static long numberOfSluid(String sluid) {
        return Long.MIN_VALUE | sluid.hashCode();
    }

    private void add(int row, Fact fact, boolean waits) {
        JobId job = fact.message().job();
        if (job != null) {
            addNames(row, job, waits);
        }
        switch (fact.kind()) {
            case JOB_STARTED -> addStart(row, fact, waits);
            case JOB_EXIT, JOB_EXIT_SIGNAL -> addExit(row, fact, waits);
            case BATCH_LAUNCHED -> {
                jobs.mark(row, jobs.is(row, LAUNCHED) ? NEEDED : LAUNCHED);
                jobs.setTime(row, LAUNCH, fact.at());
            }
            case KILL_REQUESTED -> {
                jobs.mark(row, jobs.is(row, REQUESTED) ? NEEDED : REQUESTED);
                cancels.add(row, fact);
            }

            case JOB_TIME_LIMIT, JOB_CANCELLED_INTERACTIVE, STEP_CANCELLED_TIME_LIMIT -> jobs.mark(row, OTHER_CAUSE);
            default -> {}
        }
        if (waits && fact.kind().subject() == Kind.Subject.STEP && Kill.isHintedAtBy(fact)) {
            steps.addKill(row, fact);
        }
    }

    private void addNames(int row, JobId job, boolean waits) {
        if (job.family() != JobId.Family.NONE) {
            addName(row, job.parent());
        }
        if (job.sluid() != null) {
            addName(row, numberOfSluid(job.sluid()));
        }
        if (waits
                && firstFamilies.size() < FIRST_JOBS
                && firstFamilies.add(job.parent() != 0 ? job.parent() : job.id())) {
            jobs.mark(row, NEEDED);
        }
    }

    private void addName(int row, long name) {
        int last = otherNames.size() - 1;
        if (last < 0 || otherNames.get(last, 0) != row || otherNames.get(last, 1) != name) {
            otherNames.add(row, name);
        }
    }

    private void addStart(int row, Fact fact, boolean waits) {
        String nodes = fact.message().nodes();
        if (!waits || jobs.is(row, STARTED)) {
            jobs.mark(row, NEEDED | IRREGULAR);
        }
        if (nodes != null && jobs.is(row, STARTED)) {
            failures.addFurtherStart(row, fact.at(), nodes);
        } else if (nodes != null) {
            jobs.mark(row, STARTED | (fact.line().historical() ? HISTORICAL : 0));
            jobs.setTime(row, START, fact.at());
            jobs.setNodes(row, nodes);
        }
    }

    private void addExit(int row, Fact fact, boolean waits) {
        if (!waits || jobs.is(row, EXITED)) {
            jobs.mark(row, NEEDED | IRREGULAR);
        }
        jobs.mark(row, EXITED | (RunEnds.isFailure(fact) ? 0 : ENDED_WELL));
        jobs.setTime(row, EXIT, fact.at());
        if (RunEnds.isFailure(fact)) {
            failures.addFailure(row, fact.at());
        }
    }

    /**
     * What the first pass has come to.
     *
     * @param groups those of waiting lines that the rules must have
     * @param inWholeSeries the jobs for which all is there that decides whether they are in a series
     * @param latest the last of each log's waiting lines, which show how far it has come
     */
    record Choice(LongPredicate groups, LongPredicate inWholeSeries, UnfiledRuns runs, List<ClusterFact> latest) {}

    /** Call it once, when all is read. The further jobs are needed too. */
    synchronized Choice choose(Collection<Long> further) {
        further.forEach(job -> jobs.mark(jobs.rowOf(job), NEEDED | ASKED));
        if (askedJob != NO_JOB) {
            jobs.mark(jobs.rowOf(askedJob), NEEDED | ASKED);
        }
        for (int row = 0; row < jobs.size(); row++) {
            long start = jobs.time(row, START);
            if (jobs.is(row, STARTED) && jobs.is(row, EXITED) && jobs.time(row, EXIT) < start) {
                jobs.mark(row, NEEDED | IRREGULAR);
            }
            boolean launchedApart = jobs.is(row, STARTED)
                    && jobs.is(row, LAUNCHED)
                    && Math.abs(jobs.time(row, LAUNCH) - start) >= RunStart.WORST_SKEW;
            if (launchedApart || firstFamilies.size() < FIRST_JOBS) {
                jobs.mark(row, NEEDED);
            }
        }
        chooseByOtherNames();
        RunsByNode runs = new RunsByNode(cluster, jobs);
        steps.choose();
        failures.choose(runs);
        if (extent != Extent.NODES || askedJob != NO_JOB) {
            cancels.choose(extent != Extent.NODES);
        }
        LongPredicate ofNodes = jobs.with(NEEDED);
        LongPredicate ofController = jobs.with(NEEDED | CANCEL_NEEDED);

        return new Choice(
                group -> (group % 2 == 0 ? ofController : ofNodes).test(group / 2),
                extent == Extent.NODES ? jobs.with(ASKED) : job -> true,
                runs,
                Stream.concat(Stream.ofNullable(latestOfController), latestOfHost.values().stream())
                        .map(fact -> new ClusterFact(cluster, fact))
                        .toList());
    }

    /** A request for an array reaches all its tasks, and only the rules tell which of them it killed. */
    private void chooseByOtherNames() {
        for (int i = 0; i < otherNames.size(); i++) {
            long name = otherNames.get(i, 1);
            int parent = name < 0 ? -1 : jobs.find(name);
            if (requestedNames.contains(name) || (parent >= 0 && jobs.is(parent, REQUESTED))) {
                jobs.mark((int) otherNames.get(i, 0), NEEDED);
                if (parent >= 0) {
                    jobs.mark(parent, NEEDED | (jobs.is((int) otherNames.get(i, 0), ASKED) ? ASKED : 0));
                }
            }
        }
    }
}
