package io.slurmcoroner.engine.why;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.explain.ErrorLines;
import io.slurmcoroner.engine.explain.ExplainedLine;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.kill.JobCourse;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.TimelineEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A run that has no kill record, in sentences for the job's owner. */
final class CourseStory {
    private static final int MOST_LINES = 40;

    private final JobCourse course;
    private final boolean hasKilledRun;

    /** Whether a row of Slurm's or the job's output tells what these lines do not. */
    private final boolean toldElsewhere;

    /** Whether a node's fault ended it, so that its cause and advice have been given. */
    private final boolean victim;

    private final Function<Instant, String> times;
    private final String job;
    private final List<String> story = new ArrayList<>();

    private CourseStory(
            JobCourse course,
            boolean hasKilledRun,
            boolean toldElsewhere,
            VictimRuns victims,
            Function<Instant, String> times) {
        Fact start = course.start();
        victim = victims.has(
                Long.toString(course.id().id()),
                start == null || !start.timed() ? null : Instant.ofEpochMilli(start.at()));
        this.hasKilledRun = hasKilledRun;
        this.toldElsewhere = toldElsewhere || victim;
        this.course = course;
        this.times = times;
        job = "Job " + course.id().display();
    }

    static JobAnswer.Paragraph of(
            JobCourse course,
            boolean hasKilledRun,
            boolean toldElsewhere,
            VictimRuns victims,
            Function<Instant, String> times) {
        CourseStory told = new CourseStory(course, hasKilledRun, toldElsewhere, victims, times);
        told.tell();
        List<Fact> lines = course.lines();
        List<Fact> shown = lines.size() <= MOST_LINES
                ? lines
                : Evidence.sorted(
                        lines.subList(0, MOST_LINES / 2),
                        lines.subList(lines.size() - MOST_LINES / 2, lines.size()),
                        course.explained().stream().map(ExplainedLine::line).toList());
        List<TimelineEntry> evidence = shown.stream().map(ErrorLines::entry).toList();
        Fact dating = course.start() != null ? course.start() : lines.get(0);
        return new JobAnswer.Paragraph(
                course.cluster(), ErrorLines.entry(dating).getAt(), "", told.story, evidence);
    }

    /** How it ended, in a word or two, for counting the tasks of an array. */
    static String outcome(JobCourse course) {
        Fact exit = course.first(Kind.JOB_EXIT, Kind.JOB_EXIT_SIGNAL);
        return exit == null
                ? "no end logged"
                : (exit.is(Kind.JOB_EXIT) ? "exit code " : "signal ")
                        + exit.message().number();
    }

    private void tell() {
        Fact refusal = course.first(Kind.CLIENT_CANCEL_REFUSED);
        if (refusal != null) {
            story.addAll(RefusalStory.of(
                    requireNonNull(refusal.message().target()),
                    "",
                    at(refusal),
                    requireNonNull(refusal.message().text())));
            if (course.lines().stream().allMatch(fact -> fact.message().target() != null)) {
                return;
            }
        }
        Fact exit = course.first(Kind.JOB_EXIT, Kind.JOB_EXIT_SIGNAL);
        Fact cleanup = course.first(Kind.COMPLETING_SLOW);
        List<ExplainedLine> explained = course.explained();
        if (exit != null) {
            ended(exit);
        } else if (!explained.isEmpty()) {
            story.add(job + ": " + explained.get(0).meaning().text());
        } else {
            withoutExit(cleanup);
        }
        explain(exit == null ? 1 : 0);
        if (exit == null && !explained.isEmpty() && !toldElsewhere) {
            story.add("No line shows that Slurm killed it, and these logs lack its exit code.");
        }
        ranFor(exit);
        if (course.first(Kind.JOB_REQUEUED, Kind.JOB_REQUEUE_DECIDED) != null && !victim) {
            story.add(KillStory.REQUEUED);
        }
        if (cleanup != null) {
            story.add(KillStory.completing(requireNonNull(cleanup.message().number())));
        }
        Fact end = cleanup != null ? cleanup : exit;
        Fact late = end == null || !end.timed()
                ? null
                : Evidence.first(course.lines(), fact -> fact.is(Kind.KILL_REQUESTED) && fact.at() > end.at());
        if (late != null) {
            story.add("A request to cancel it came only afterwards," + at(late) + ".");
        }
    }

    private void ended(Fact exit) {
        long number = requireNonNull(exit.message().number());
        if (victim) {
            story.add("The controller logged its end" + at(exit) + ", with "
                    + (exit.is(Kind.JOB_EXIT) ? "exit code " + number : Exits.signal(number)) + ".");
            return;
        }
        if (exit.is(Kind.JOB_EXIT)) {
            story.add(job + " ended by itself" + at(exit) + ", with exit code " + number + ".");
            if (course.explained().isEmpty()) {
                story.add(number == 0 ? "No line shows that Slurm killed it." : exitCode(number));
            }
            return;
        }
        story.add(job + " ended" + at(exit) + " with " + Exits.signal(number) + ".");
        if (course.explained().isEmpty()) {
            story.add("No line shows that Slurm sent it. " + Exits.meaningOfSignal(number));
        }
    }

    private static String exitCode(long code) {
        return Exits.meaningOfCode(code)
                .orElse("No line shows that Slurm killed it; its own output should say why it failed.");
    }

    private void withoutExit(@Nullable Fact cleanup) {
        Fact done = Evidence.last(
                course.lines(),
                fact -> fact.is(Kind.JOB_DONE)
                        || (fact.is(Kind.STEP_DONE)
                                && Message.BATCH.equals(fact.message().step())));
        Fact error = course.first(Kind.ERROR, Kind.CLIENT_ERROR, Kind.CLIENT_TASK_ENDED);
        if (course.first(Kind.CLIENT_ALLOCATION_RETURNED) != null) {
            story.add(job + " ended because the command or shell that salloc ran had exited.");
        } else if (course.first(Kind.CLIENT_ALLOCATION_ENDED) != null) {
            story.add(job + " lost its allocation.");
            story.add(
                    "The client is not told why: a cancel, a limit and a failure all look so. The controller's log says which.");
        } else if (done != null) {
            story.add(job + " finished its script" + at(done) + ", and no line shows that Slurm killed it.");
            story.add("Its exit code is in the controller's log, or in sacct.");
        } else if (cleanup != null) {
            story.add(
                    job + " had ended by" + at(cleanup).replaceFirst("^ at", "") + ", but these logs do not show how.");
        } else if (course.first(Kind.TERMINATE_RESENT) != null) {
            story.add(job + " was ending, but these logs do not show why.");
        } else if (error != null) {
            story.add(job + " met an error" + at(error) + ", and these logs do not show its end.");
        } else if (course.start() == null
                && course.first(Kind.JOB_SUBMITTED, Kind.JOB_QUEUED, Kind.CLIENT_JOB_SUBMITTED) != null
                && course.first(Kind.CLIENT_JOB_GRANTED, Kind.STEP_LAUNCHED) == null) {
            story.add(job + " was submitted, and these logs show neither its start nor its end.");
        } else if (toldElsewhere) {
            story.add("The log lines of job " + course.id().display() + " do not show its end.");
        } else if (hasKilledRun) {
            story.add(job + " also has a run whose end is not in these logs.");
        } else {
            story.add("These logs show no kill of job " + course.id().display() + ", and no end.");
            story.add("It may still be running, or have ended after they stop.");
        }
        if (error != null) {
            story.add("Its first error reads " + Text.quote(error) + ".");
        }
    }

    private void explain(int told) {
        List<ExplainedLine> explained = course.explained();
        explained.stream().skip(told).map(each -> each.meaning().text()).forEach(story::add);
        if (victim) {
            return;
        }
        // The later lines are mostly what followed from the first.
        explained.stream()
                .map(each -> each.meaning().advice())
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(story::add);
    }

    private void ranFor(@Nullable Fact exit) {
        Fact start = course.start();
        if (start == null || !start.timed()) {
            return;
        }
        String nodes = start.is(Kind.JOB_STARTED)
                ? start.message().nodes()
                : start.line().host();
        String where = nodes == null || nodes.isEmpty() ? "" : " on " + Text.shorten(nodes, 200);
        story.add(
                exit != null && exit.timed() && exit.at() >= start.at()
                        ? "It had run for " + Text.took(exit.at() - start.at()) + where + "."
                        : "It was started" + at(start) + where + ".");
    }

    private String at(Fact fact) {
        return fact.timed() ? " at " + times.apply(Instant.ofEpochMilli(fact.at())) : "";
    }
}
