package io.slurmcoroner.engine.why;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.explain.LineMeaning;
import io.slurmcoroner.input.facts.Message;
import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.input.snapshot.JobRow;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.TimelineEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a job as sacct, scontrol, squeue or Slurm's mail shows it, in sentences for the job's owner. */
final class RowStory {
    private static final int STEPS_TOLD = 3;
    private static final int STEPS_NAMED = 8;
    private static final int MOST_LINES = 20;
    private static final Set<RunState> BY_SLURM = EnumSet.of(
            RunState.CANCELLED,
            RunState.TIMEOUT,
            RunState.PREEMPTED,
            RunState.NODE_FAIL,
            RunState.REQUEUED,
            RunState.DEADLINE);
    private static final Set<RunState> BAD_STEPS = EnumSet.of(
            RunState.OUT_OF_MEMORY, RunState.NODE_FAIL, RunState.TIMEOUT, RunState.FAILED, RunState.CANCELLED);

    private final ShownRun run;
    private final Catalogue catalogue;
    private final Function<Instant, String> times;
    private final List<String> story = new ArrayList<>();

    /**
     * The rows of one run.
     *
     * @param own the job's own row, which a filter may have left out
     */
    record ShownRun(String job, @Nullable JobRow own, List<JobRow> steps) {
        JobRow first() {
            return own != null ? own : steps.get(0);
        }

        /** For counting the tasks of an array. */
        String outcome() {
            return own == null || own.state() == null
                    ? "no state shown"
                    : own.state().name();
        }
    }

    private RowStory(ShownRun run, Catalogue catalogue, Function<Instant, String> times) {
        this.run = run;
        this.catalogue = catalogue;
        this.times = times;
    }

    /** A step belongs to the row of its job above it. */
    static List<ShownRun> runs(List<JobRow> rows) {
        List<ShownRun> runs = new ArrayList<>();
        Map<String, ShownRun> latest = new HashMap<>();
        for (JobRow row : rows) {
            String key = row.cluster() + " " + row.job();
            ShownRun run = latest.get(key);
            if (run == null || row.step() == null) {
                run = new ShownRun(row.job(), row.step() == null ? row : null, new ArrayList<>());
                latest.put(key, run);
                runs.add(run);
            }
            if (row.step() != null) {
                run.steps().add(row);
            }
        }
        return runs;
    }

    static JobAnswer.Paragraph of(
            ShownRun run,
            @Nullable String askedStep,
            String cluster,
            Catalogue catalogue,
            VictimRuns victims,
            Function<Instant, String> times) {
        RowStory told = new RowStory(run, catalogue, times);
        Long start = run.first().startedAt();
        told.tell(askedStep, victims.has(run.job(), start == null ? null : Instant.ofEpochMilli(start)));
        Long end = run.first().endedAt();
        List<TimelineEntry> lines = Stream.concat(Stream.ofNullable(run.own()), run.steps().stream())
                .limit(MOST_LINES)
                .map(RowStory::line)
                .toList();
        return new JobAnswer.Paragraph(
                cluster,
                end == null ? null : Instant.ofEpochMilli(end),
                "",
                told.story.stream().distinct().toList(),
                lines);
    }

    /** A victim's cause and advice have been given. */
    private void tell(@Nullable String askedStep, boolean victim) {
        JobRow own = run.own();
        String source = source(run.first());
        if (own == null) {
            story.add("Of job " + run.job() + ", " + source + " shows only steps.");
        } else {
            story.add("According to " + source + ", job " + run.job() + " " + happened(own) + ".");
            if (run.job().endsWith("...]")) {
                story.add("That list of tasks is cut short here, so it does not show all that it covers.");
            }
            story.addAll(victim ? List.of() : meaning(own));
            ranFor(own);
        }
        steps(askedStep);
    }

    /** A range of tasks would need quoting, and may be cut. */
    private String idForCommand() {
        return run.job().replaceFirst("_\\[.*", "");
    }

    private static String source(JobRow row) {
        return row.origin() == JobRow.Origin.MAIL
                ? "Slurm's mail"
                : row.origin().name().toLowerCase(Locale.ROOT);
    }

    private String happened(JobRow row) {
        RunState state = row.state();
        String at = row.endedAt() == null ? "" : " at " + times.apply(Instant.ofEpochMilli(row.endedAt()));
        if (state == null) {
            return exit(row).isEmpty() ? "is listed without its state" : "ended" + at + exit(row);
        }
        return switch (state) {
            case PENDING -> "was waiting in the queue";
            case CONFIGURING -> "had its nodes and was waiting for them to be ready";
            case RUNNING, RESIZING, SIGNALING -> "was running";
            case SUSPENDED, STOPPED -> "was paused";
            case COMPLETING -> "was in COMPLETING" + on(row);
            case STAGE_OUT -> "had ended and was copying its files out of the burst buffer";
            case COMPLETED -> "completed" + at + exit(row);
            case FAILED -> "failed" + at + exit(row);
            case CANCELLED -> "was cancelled" + at + (row.cancelledBy() == null ? "" : " by uid " + row.cancelledBy());
            case TIMEOUT ->
                "hit its time limit" + (row.limitSeconds() == null ? "" : " of " + span(row.limitSeconds())) + at;
            case OUT_OF_MEMORY -> "ran out of memory" + at;
            case NODE_FAIL ->
                "was ended by the failure of " + (row.failedNode() == null ? "a node" : row.failedNode()) + at;
            case BOOT_FAIL -> "did not start because its nodes did not boot";
            case PREEMPTED -> "was preempted" + at;
            case DEADLINE -> "could not finish before its deadline";
            case REQUEUED, REQUEUE_FED -> "was put back in the queue" + at;
            case REQUEUE_HOLD, SPECIAL_EXIT -> "was put back in the queue and held";
            case RESV_DEL_HOLD -> "was held because its reservation was deleted";
            case REVOKED -> "was started by another cluster of the federation";
        };
    }

    private static String exit(JobRow row) {
        if (row.signal() != null && row.signal() != 0) {
            return " with " + Exits.signal(row.signal());
        }
        if (row.exitCode() != null && (row.exitCode() != 0 || row.state() == RunState.COMPLETED)) {
            return " with exit code " + row.exitCode();
        }
        Long raised = raisedSignal(row);
        return raised == null ? "" : " with " + Exits.signal(raised);
    }

    /** scontrol's reason for a failed job names the signal too: {@code RaisedSignal:53(Real-time_signal_19)}. */
    private static @Nullable Long raisedSignal(JobRow row) {
        if (row.signal() != null && row.signal() != 0) {
            return (long) row.signal();
        }
        String[] parts = requireNonNullElse(row.reason(), "").split("[:(]", -1);
        return parts.length > 1 && parts[0].equals("RaisedSignal") && parts[1].matches("\\d{1,3}")
                ? Long.valueOf(parts[1])
                : null;
    }

    private List<String> meaning(JobRow row) {
        RunState state = row.state();
        if (state == null) {
            return List.of(
                    exit(row).isEmpty()
                            ? "Add State and ExitCode to the columns to see how it ended."
                            : ofFailure(row));
        }
        return switch (state) {
            case PENDING -> waiting(row);
            case CONFIGURING ->
                List.of(
                        "They were booting or being started in a cloud. If that lasts, read the log of ResumeProgram and `sinfo -R`.");
            case RUNNING, RESIZING, SIGNALING ->
                List.of("That held when this was printed; `sacct -j " + idForCommand() + "` has its state now.");
            case SUSPENDED, STOPPED ->
                List.of("An administrator or a signal paused it, or it made way for a job of higher priority.");
            case COMPLETING ->
                List.of("It had ended, and Slurm was still killing what was left of it or running the epilog.");
            case COMPLETED -> List.of("That says only that the last command of its script succeeded.");
            case FAILED -> List.of(ofFailure(row));
            case CANCELLED -> List.of(ofCancel(row));
            case TIMEOUT -> List.of(Exits.MORE_TIME);
            case OUT_OF_MEMORY ->
                List.of(
                        "The kernel killed a process of the job at its memory limit" + memory(row) + ".",
                        Exits.MORE_MEMORY);
            case NODE_FAIL, BOOT_FAIL ->
                List.of("That is no fault of the job: submit it again."
                        + (row.failedNode() == null
                                ? " The controller's log names the node."
                                : " An administrator can see what happened with `coroner node " + row.failedNode()
                                        + "`."));
            case PREEMPTED -> List.of(Exits.PREEMPTED, Exits.AVOID_PREEMPTION);
            case DEADLINE -> List.of("Give a later --deadline or a shorter time limit.");
            case REQUEUED, REQUEUE_FED ->
                List.of(
                        "A failed node or prolog, a preemption and `scontrol requeue` all do that. The controller's log says which.");
            case REQUEUE_HOLD, SPECIAL_EXIT, RESV_DEL_HOLD ->
                List.of("It stays there until `scontrol release " + idForCommand() + "`.");
            case STAGE_OUT, REVOKED -> List.of();
        };
    }

    private static String ofFailure(JobRow row) {
        Long signal = raisedSignal(row);
        if (signal != null) {
            return Exits.meaningOfSignal(signal);
        }
        if (String.valueOf(row.reason()).startsWith("JobLaunchFailure")) {
            return "Slurm could not launch it. The slurmd log of its first node has the cause.";
        }
        return row.exitCode() == null || row.exitCode() == 0
                ? "This shows no exit code. The job's own output should say why it failed."
                : Exits.meaningOfCode(row.exitCode())
                        .orElse("That code is from the job's own script or program, so its output should say why.");
    }

    private String ofCancel(JobRow row) {
        Long by = row.cancelledBy();
        if (by == null) {
            return "`sacct -j " + idForCommand()
                    + " -o JobID,State%30` shows the uid that asked for that, if anyone did.";
        }
        if (by == 0) {
            return "That is root: a person or a script with root's rights, or Slurm itself.";
        }
        return by.equals(row.uid())
                ? "That is its owner's account: scancel typed by hand, or a script or workflow tool running as that user."
                : "`getent passwd " + by + "` names that user.";
    }

    private List<String> waiting(JobRow row) {
        String reason = row.reason();
        if (reason == null) {
            return List.of("`squeue -j " + idForCommand() + "` shows the reason.");
        }
        LineMeaning meaning = catalogue.meaningOfPending(reason);
        return Stream.of(
                        "Slurm's reason is \"" + reason + "\"" + (row.reasonCut() ? ", which is cut short here." : "."),
                        meaning == null ? "`man squeue` explains it under JOB REASON CODES." : meaning.text(),
                        meaning == null ? null : meaning.advice())
                .filter(Objects::nonNull)
                .toList();
    }

    private void ranFor(JobRow row) {
        Long seconds = row.elapsedSeconds();
        if (seconds == null && row.startedAt() != null && row.endedAt() != null && row.endedAt() >= row.startedAt()) {
            seconds = (row.endedAt() - row.startedAt()) / 1000;
        }
        if (row.state() == RunState.PENDING || row.state() == RunState.COMPLETING) {
            return;
        }
        if (seconds != null && seconds > 0 && row.state() != RunState.CONFIGURING) {
            story.add("It had run for " + span(seconds) + on(row) + ".");
        } else if (row.nodes() != null) {
            story.add("It had been placed" + on(row) + ".");
        }
    }

    /** What went wrong in steps, the gravest first, and of those that ended alike only the names. */
    private void steps(@Nullable String asked) {
        run.steps().stream()
                .filter(step -> Objects.equals(step.step(), asked))
                .findFirst()
                .ifPresent(step -> story.add(names(List.of(step)) + " " + happened(step) + "."));
        Map<String, List<JobRow>> alike = new LinkedHashMap<>();
        run.steps().stream()
                .filter(this::isNews)
                .sorted(Comparator.comparing(step -> step.state() != RunState.OUT_OF_MEMORY))
                .forEach(step -> alike.computeIfAbsent(step.state() + exit(step), first -> new ArrayList<>())
                        .add(step));
        alike.values().stream().limit(STEPS_TOLD).forEach(this::tellSteps);
    }

    private boolean isNews(JobRow step) {
        JobRow own = run.own();
        if (!BAD_STEPS.contains(step.state())) {
            return false;
        }
        if (own == null || step.state() == RunState.OUT_OF_MEMORY) {
            return own == null || own.state() != RunState.OUT_OF_MEMORY || !Message.BATCH.equals(step.step());
        }
        // When Slurm ends a job it cancels the steps, and a script's own end is the job's.
        boolean byKill = BY_SLURM.contains(own.state())
                && (step.state() != RunState.FAILED || Message.BATCH.equals(step.step()));
        boolean repeats = step.state() == own.state() && Message.BATCH.equals(step.step());
        return !byKill && !repeats && !Message.EXTERN.equals(step.step());
    }

    private void tellSteps(List<JobRow> steps) {
        JobRow step = steps.get(0);
        String where = steps.size() == 1 ? on(step) : "";
        if (step.state() == RunState.OUT_OF_MEMORY) {
            story.add(names(steps) + " ran out of memory" + where + memory(step) + ".");
            story.add(Exits.MORE_MEMORY);
            return;
        }
        // sacct calls a step CANCELLED whatever signal ended it.
        boolean signalled = step.state() == RunState.CANCELLED && raisedSignal(step) != null;
        story.add(names(steps) + " "
                + (signalled
                        ? "ended" + exit(step)
                        : step.state() == RunState.FAILED ? "failed" + exit(step) : "ended as " + step.state())
                + where + ".");
        if (signalled || (step.state() == RunState.FAILED && !exit(step).isEmpty())) {
            story.add(ofFailure(step));
        }
    }

    private static String names(List<JobRow> steps) {
        String first = requireNonNullElse(steps.get(0).step(), "");
        if (steps.size() == 1) {
            return first.isEmpty() ? "A step" : "Its " + Text.step(first).replaceFirst("^the ", "");
        }
        List<String> names = steps.stream()
                .map(JobRow::step)
                .filter(name -> name != null && !name.isEmpty())
                .toList();
        return names.size() < steps.size() || names.size() > STEPS_NAMED
                ? Text.number(steps.size()) + " of its steps"
                : "Its steps " + String.join(", ", names);
    }

    private String memory(JobRow row) {
        String asked =
                row.memoryAsked() != null ? row.memoryAsked() : run.first().memoryAsked();
        String figures = Stream.of(
                        asked == null ? "" : "the job asked for " + asked,
                        row.memoryUsed() == null ? "" : "sacct's MaxRSS is " + row.memoryUsed())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("; "));
        return figures.isEmpty() ? "" : " (" + figures + ")";
    }

    private static String on(JobRow row) {
        return row.nodes() == null
                ? ""
                : " on " + Text.shorten(row.nodes(), 200) + (row.nodesCut() ? " and more nodes" : "");
    }

    private static String span(long seconds) {
        return Text.duration(seconds * 1000);
    }

    private static TimelineEntry line(JobRow row) {
        String text = Stream.of(
                        row.job() + (row.step() == null ? "" : "." + row.step()),
                        row.state() == null ? "" : row.state().name(),
                        row.exitCode() == null
                                ? ""
                                : "ExitCode=" + row.exitCode() + (row.signal() == null ? "" : ":" + row.signal()),
                        row.reason() == null ? "" : "Reason=" + row.reason(),
                        row.nodes() == null ? "" : "NodeList=" + Text.shorten(row.nodes(), 200))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
        return new TimelineEntry(null, row.origin().name().toLowerCase(Locale.ROOT), null, text);
    }
}
