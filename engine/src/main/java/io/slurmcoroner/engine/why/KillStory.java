package io.slurmcoroner.engine.why;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.explain.SlowCleanUps;
import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.engine.text.Triggers;
import io.slurmcoroner.engine.text.Users;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.Trigger;
import io.slurmcoroner.schemas.TriggerKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One killed run in sentences for the job's owner. None claims more than the logs show. */
public final class KillStory {
    static final String REQUEUED = "Slurm put it back in the queue to run again.";

    private final Function<Instant, String> times;

    KillStory(Function<Instant, String> times) {
        this.times = times;
    }

    /** The first sentence is the answer. */
    List<String> of(KillRecord kill, JobHistory history) {
        List<Incident> incidents = history.incidentsOf(kill);
        List<String> story = new ArrayList<>();
        if (kill.getPending()) {
            story.add("Slurm received a request to cancel or signal job " + Terms.of(kill.getJob())
                    + at(kill.getTrigger().getAt()) + ".");
            story.add(requester(kill));
            story.add("That request is all that these logs show. They do not have the job running then, so it was"
                    + " probably still waiting in the queue, or had already ended.");
            return story;
        }
        boolean victim = history.victims()
                .has(kill.getJob().getDisplayId(), kill.getJob().getStartedAt());
        if (victim) {
            story.addAll(effect(kill));
        } else {
            story.addAll(causeInFull(kill));
            history.failureBehind(kill)
                    .ifPresent(outage -> story.add("What is known of that node: " + outage.getSummary() + "."));
        }
        String step = history.job().step();
        if (step != null) {
            story.add(step(kill, step));
        }
        age(kill).ifPresent(story::add);
        List<Incident> hangs = incidents.stream()
                .filter(each -> each.getKind() != IncidentKind.repeated_kills)
                .toList();
        if (hangs.isEmpty()) {
            ending(kill).ifPresent(story::add);
        } else {
            story.addAll(aftermath(hangs));
        }
        if (kill.getCompletingSeconds() != null) {
            story.add(completing(kill.getCompletingSeconds()));
            if (hangs.stream().noneMatch(each -> each.getKind() == IncidentKind.unkillable_step)) {
                story.addAll(otherCleanUps(kill, history.cleanUps()));
            }
        }
        if (kill.getTrigger().getKind() != TriggerKind.requeue && kill.getRequeued() && !victim) {
            story.add(REQUEUED);
        }
        incidents.stream()
                .filter(each -> each.getKind() == IncidentKind.repeated_kills)
                .forEach(
                        series -> story.add(
                                "It is one of " + series.getMembers().getCount()
                                        + " jobs that this uid cancelled at almost the same age, which suggests a script or a tool with a timeout."));
        return story;
    }

    static String completing(long seconds) {
        return "It stayed in the state COMPLETING for " + Text.duration(seconds * 1000) + ".";
    }

    /** In a few words, for counting kills. */
    public static String cause(KillRecord kill) {
        String by = Users.inFull(kill.getRequestedBy(), kill.getTrigger().getRequestedByUid());
        String cause = kill.getPending()
                ? "only a request"
                : Triggers.name(kill.getTrigger().getKind());
        return by.isEmpty() ? cause : cause + " by " + by;
    }

    private static List<String> otherCleanUps(KillRecord kill, List<SlowCleanUps.CleanUp> all) {
        SlowCleanUps.CleanUp own = requireNonNull(SlowCleanUps.CleanUp.of(kill));
        List<SlowCleanUps.CleanUp> inCluster = all.stream()
                .filter(each -> each.cluster().equals(own.cluster()))
                .toList();
        SlowCleanUps together = SlowCleanUps.together(inCluster);
        if (together == null || together.jobs() < 2) {
            return List.of("A job stays so until its nodes have killed what is left of it and run the epilog.");
        }
        List<String> nodes = own.nodes();
        String onNode = SlowCleanUps.of(inCluster).stream()
                .filter(each -> !each.node().isEmpty() && nodes.contains(each.node()) && each.jobs() > 1)
                .findFirst()
                .map(each -> ", " + Text.number(each.jobs()) + " of them on " + each.node())
                .orElse("");
        String others = "It is one of " + Text.number(together.jobs()) + " slow clean-ups in these logs" + onNode + ".";
        return together.isUsual(own.seconds()) ? List.of(others, together.likeness()) : List.of(others);
    }

    private String step(KillRecord kill, String step) {
        String name = Text.step(step);
        List<KillSequence> own = kill.getSequences().stream()
                .filter(each -> each.getStep().equals(step))
                .toList();
        if (own.isEmpty()) {
            return kill.getSequenceCount() > kill.getSequences().size()
                    ? "The record holds only the slowest steps, and " + name + " is not among them."
                    : "No line shows that " + name + " itself was killed; it may have ended before.";
        }
        KillSequence slowest = own.get(0);
        String where = slowest.getNode() == null ? "" : " on " + slowest.getNode();
        if (slowest.getGaveUpAt() != null) {
            return "Slurm gave up on " + name + where + at(slowest.getGaveUpAt()) + ".";
        }
        return "The kill reached " + name + where + at(slowest.getFirstKillAt()) + ".";
    }

    /** Of a victim, whose cause and advice have been given. */
    private List<String> effect(KillRecord kill) {
        Trigger trigger = kill.getTrigger();
        String what = switch (trigger.getKind()) {
            case job_end -> "ended";
            case unknown -> "was killed";
            default -> Triggers.happened(trigger.getKind());
        };
        return Stream.concat(
                        Stream.of(subject(kill) + " " + what + at(trigger.getAt()) + "."),
                        kill.getExplanations().stream().map(Explanation::getText))
                .toList();
    }

    /** What a line states outright comes straight after the answer, and takes the place of what is only usual. */
    private List<String> causeInFull(KillRecord kill) {
        Trigger trigger = kill.getTrigger();
        List<Explanation> explanations = kill.getExplanations();
        String detail = trigger.getDetail();
        boolean stated = !explanations.isEmpty();
        String at = at(trigger.getAt());
        String what = subject(kill) + " " + Triggers.happened(trigger.getKind());
        String when = what + at + ".";
        List<String> cause = new ArrayList<>(
                switch (trigger.getKind()) {
                    case cancel ->
                        stated && trigger.getRequestedByUid() == null && detail != null
                                ? List.of(what + at + ", " + detail + ".")
                                : cancel(kill, when, at);
                    case time_limit -> stated ? List.of(when) : List.of(when, Exits.MORE_TIME);
                    case preemption -> List.of(when, Exits.PREEMPTED, Exits.AVOID_PREEMPTION);
                    case node_failure ->
                        detail != null || stated
                                ? List.of(when)
                                : List.of(
                                        when,
                                        "Slurm lost a node that it ran on, or an administrator set that node down. The controller's log names it; the node in a cancel line is one that survived.");
                    case requeue ->
                        trigger.getRequestedByUid() != null
                                ? List.of(when, requester(kill))
                                : stated
                                        ? List.of(when)
                                        : List.of(when, "The logs do not say who or what requeued it.");
                    case out_of_memory -> stated ? List.of(when) : List.of(when, Exits.MORE_MEMORY);
                    case task_failure ->
                        stated ? List.of(when) : List.of(when, "The job's own output may say why that task failed.");
                    case job_end -> {
                        String how = detail == null ? "" : " (" + detail + ")";
                        // With nothing left to kill, the controller hears of the end at once.
                        yield List.of(
                                kill.getSequenceCount() == 0 && kill.getCompletingSeconds() != null
                                        ? what + at + how + "."
                                        : what + how + "; Slurm then had to clear away what was left of it.");
                    }
                    case unknown ->
                        List.of(subject(kill) + " was killed" + at
                                + (stated || detail != null ? "." : ", but these logs do not show why."));
                });
        cause.addAll(1, explanations.stream().map(Explanation::getText).toList());
        String told = requireNonNullElse(JobHistory.blamedNode(kill), String.valueOf(detail));
        if (detail != null
                && cause.stream().noneMatch(sentence -> sentence.contains(told))
                && (!stated || trigger.getKind() == TriggerKind.node_failure)) {
            cause.add(1, "In detail: " + detail + ".");
        }
        explanations.stream()
                .map(Explanation::getAdvice)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(cause::add);
        return cause;
    }

    private static List<String> cancel(KillRecord kill, String cancelled, String at) {
        if (kill.getSequenceCount() == 0 && kill.getCompletingSeconds() == null) {
            return List.of(
                    subject(kill) + " was probably cancelled" + at + ".",
                    requester(kill),
                    "Slurm logs the same request for a mere signal, and no line from the job's nodes is here to confirm the cancel.");
        }
        return List.of(
                cancelled,
                kill.getStepsOnly()
                        ? "The logs do not say by whom, nor that the job as a whole was cancelled. scancel does this, and so does an srun that is interrupted or loses its terminal."
                        : requester(kill));
    }

    private static String subject(KillRecord kill) {
        if (!kill.getStepsOnly()) {
            return "Job " + Terms.of(kill.getJob());
        }
        List<String> steps = kill.getSequences().stream()
                .map(KillSequence::getStep)
                .distinct()
                .toList();
        return (steps.size() == 1 ? "Step " + steps.get(0) : steps.isEmpty() ? "A step" : "More than one step")
                + " of job " + Terms.of(kill.getJob());
    }

    private static String requester(KillRecord kill) {
        Long uid = kill.getTrigger().getRequestedByUid();
        Long owner = kill.getJob().getUid();
        if (uid == null) {
            return "These logs do not say who asked for that.";
        }
        String user = Users.inFull(kill.getRequestedBy(), uid);
        String ownerInFull = Users.inFull(kill.getJob().getUserName(), owner);
        if (uid.equals(owner)) {
            return "The request came from its owner's account, " + (kill.getRequestedBy() == null ? ownerInFull : user)
                    + ": scancel typed by hand, or a script or workflow tool running as that user.";
        }
        if (uid == 0) {
            return "The request came from root (uid 0): a person or a script with root's rights, or Slurm itself, whose daemons also ask as root.";
        }
        return "The request came from " + user + (owner == null ? "." : ", not from its owner, " + ownerInFull + ".");
    }

    private static Optional<String> age(KillRecord kill) {
        Instant start = kill.getJob().getStartedAt();
        Instant end = kill.getTrigger().getAt();
        // The controller hears of a job's own end only once its leftovers are gone or given up on.
        boolean endUnknown = kill.getTrigger().getKind() == TriggerKind.job_end;
        if (start == null || end == null || end.isBefore(start) || endUnknown) {
            return Optional.empty();
        }
        String partition = kill.getJob().getPartition();
        return Optional.of(
                "The job had run for " + Text.took(Duration.between(start, end).toMillis())
                        + (partition == null ? "" : " in partition " + partition) + ".");
    }

    private static Optional<String> ending(KillRecord kill) {
        List<KillSequence> steps = kill.getSequences();
        if (steps.stream().anyMatch(step -> step.getGaveUpAt() != null)) {
            return Optional.of("Slurm gave up waiting for one of its steps to end.");
        }
        if (kill.getStatus() == Status.open) {
            return Optional.of("These logs do not show the end of every step that was killed.");
        }
        if (steps.stream().anyMatch(step -> step.getFirstKillAt() == null || step.getDoneAt() == null)) {
            return Optional.empty();
        }
        return steps.stream()
                .map(step -> Duration.between(step.getFirstKillAt(), step.getDoneAt())
                        .toMillis())
                .max(Comparator.naturalOrder())
                .map(slowest -> "What was killed ended within "
                        + Text.duration(Math.max(1, (slowest + 999) / 1000) * 1000) + " of being told to.");
    }

    /** What became of a job that would not end. */
    static List<String> aftermath(List<Incident> hangs) {
        List<String> story = new ArrayList<>();
        List<Incident> gaveUp = hangs.stream()
                .filter(each -> each.getKind() == IncidentKind.unkillable_step)
                .toList();
        if (!gaveUp.isEmpty()) {
            story.add("Its processes did not end on " + nodes(gaveUp) + ", and Slurm gave up waiting for them.");
        } else if (hangs.stream().allMatch(each -> each.getConfidence() == Confidence.suspected)) {
            story.add("It may have been slow to end on " + nodes(hangs) + ": a step's last line did not come in time.");
        } else {
            story.add("Slurm had to wait for it to clear from " + nodes(hangs) + ".");
        }
        List<Incident> drained = hangs.stream()
                .filter(each ->
                        each.getOutage() != null && each.getOutage().getReasonClass() == ReasonClass.kill_failed)
                .toList();
        if (!drained.isEmpty()) {
            story.add("Slurm took " + nodes(drained) + " out of service after a failed kill.");
        }
        hangs.stream()
                .flatMap(each -> each.getExplanations().stream())
                .map(each -> "Logged on its node: " + each.getText())
                .distinct()
                .limit(3)
                .forEach(story::add);
        String guesses = hangs.stream()
                .flatMap(each -> each.getHints().stream())
                .map(Causes::name)
                .distinct()
                .limit(3)
                .collect(Collectors.joining("; "));
        if (!guesses.isEmpty()) {
            story.add("A guess at what held it up, which the logs do not prove: " + guesses + ".");
        }
        return story;
    }

    private static String nodes(List<Incident> hangs) {
        String nodes = HostList.fold(
                hangs.stream().flatMap(each -> each.getNodes().stream()).toList());
        return nodes.isEmpty() ? "a node" : nodes;
    }

    String at(@Nullable Instant time) {
        return time == null ? "" : " at " + times.apply(time);
    }
}
