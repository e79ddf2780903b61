package io.slurmcoroner.views.review;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Timeouts;
import io.slurmcoroner.views.incident.TimeoutFit;
import io.slurmcoroner.views.model.KillStore;
import io.slurmcoroner.views.model.KnownHangs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * How long killed steps took to end under one pair of timeouts, and what that says about UnkillableStepTimeout.
 *
 * @param timeouts those two, in words
 * @param reading the verdict and its reason, in words
 */
public record TimeToDie(String timeouts, Verdict verdict, String reading, List<Bin> bins, boolean onlySlowestSteps) {

    private static final String CANNOT_TELL = "Cannot tell whether to raise UnkillableStepTimeout: ";
    private static final String NONE_ENDED =
            "no killed step was seen to end. That needs the nodes' slurmd logs, with their clean kills.";

    static final String NO_STEPS = CANNOT_TELL + NONE_ENDED;

    /** With fewer steps that ended, it means nothing that none of them was slow. */
    private static final int ENOUGH_STEPS = 20;

    private static final int STEPS_NAMED = 5;

    /** What to do with UnkillableStepTimeout. */
    public enum Verdict {
        RAISE,
        KEEP,
        CANNOT_TELL
    }

    /**
     * The steps that took from so many seconds up to the next bin.
     *
     * @param limit the timeout that the bin starts at, or empty
     * @param gaveUp those that Slurm gave up on: when they ended, if ever, is not known
     */
    public record Bin(long fromSeconds, String range, String limit, long ended, long gaveUp) {}

    /** The seconds of the steps under one pair of timeouts. */
    private static final class Steps {
        final List<Integer> ended = new ArrayList<>();
        final List<Integer> gaveUp = new ArrayList<>();
        final Set<String> overdue = new TreeSet<>();
        boolean cut;
    }

    static List<TimeToDie> of(List<Incident> incidents, List<KillStore.KillTimes> kills) {
        Map<Timeouts, Steps> groups = new TreeMap<>();
        for (KillStore.KillTimes kill : kills) {
            if (!kill.secondsToEnd().isEmpty()) {
                Steps steps = groups.computeIfAbsent(kill.timeouts(), any -> new Steps());
                steps.ended.addAll(kill.secondsToEnd());
                steps.overdue.addAll(kill.overdue());
                steps.cut |= kill.cut();
            }
        }
        for (Incident hang : incidents) {
            if (hang.getKind() == IncidentKind.unkillable_step) {
                Timeouts timeouts = hang.getTimeouts();
                groups.computeIfAbsent(timeouts, any -> new Steps()).gaveUp.addAll(TimeoutFit.waits(hang, timeouts));
            } else if (KnownHangs.includes(hang) && hang.getJob() != null && hang.getLastEvidenceAt() != null) {
                hang.getSteps().stream()
                        .filter(step -> step.getDoneAt() == null)
                        .flatMap(step ->
                                KillStore.overdue(hang.getJob(), step, hang.getLastEvidenceAt(), hang.getTimeouts())
                                        .stream())
                        .forEach(name -> groups.computeIfAbsent(hang.getTimeouts(), any -> new Steps())
                                .overdue
                                .add(name));
            }
        }
        return groups.entrySet().stream()
                .map(group -> of(group.getKey(), group.getValue()))
                .toList();
    }

    private static TimeToDie of(Timeouts timeouts, Steps steps) {
        Map.Entry<Verdict, String> reading = read(timeouts, steps);
        String advice = switch (reading.getKey()) {
            case RAISE -> "Raise UnkillableStepTimeout: ";
            case KEEP -> "Keep UnkillableStepTimeout: ";
            case CANNOT_TELL -> CANNOT_TELL;
        };
        return new TimeToDie(
                TimeoutFit.describe(timeouts),
                reading.getKey(),
                advice + reading.getValue() + overdue(steps.overdue),
                bins(timeouts, steps),
                steps.cut);
    }

    private static Map.Entry<Verdict, String> read(Timeouts timeouts, Steps steps) {
        List<Integer> misfits = steps.gaveUp.stream()
                .filter(waited -> !TimeoutFit.fits(waited, timeouts))
                .sorted()
                .toList();
        if (misfits.size() * 2 > steps.gaveUp.size()) {
            return Map.entry(
                    Verdict.CANNOT_TELL,
                    "the timeouts are " + (TimeoutFit.isAssumed(timeouts) ? "assumed" : "as given") + ", and "
                            + TimeoutFit.misfit(misfits.get(misfits.size() / 2))
                            + ". Give the real ones with --kill-wait and --unkillable-timeout, or run `coroner poll`.");
        }
        if (steps.gaveUp.isEmpty() && !steps.overdue.isEmpty()) {
            return Map.entry(Verdict.CANNOT_TELL, "Slurm gave up on no step.");
        }
        if (steps.ended.isEmpty()) {
            return Map.entry(Verdict.CANNOT_TELL, NONE_ENDED);
        }
        String slowest = Collections.max(steps.ended) + " s";
        String gaveUp = "Slurm gave up on " + Text.count(steps.gaveUp.size(), "step");
        long lateFrom = timeouts.getKillWaitSeconds() + timeouts.getUnkillableTimeoutSeconds() / 2;
        long late = steps.ended.stream().filter(seconds -> seconds >= lateFrom).count();
        if (steps.gaveUp.isEmpty() && steps.ended.size() < ENOUGH_STEPS) {
            return Map.entry(
                    Verdict.CANNOT_TELL,
                    "only " + Text.count(steps.ended.size(), "killed step") + " ended, too few to tell.");
        }
        if (steps.gaveUp.isEmpty()) {
            return Map.entry(Verdict.KEEP, "Slurm gave up on no step, and the slowest ended after " + slowest + ".");
        }
        if (late > 0) {
            return Map.entry(
                    Verdict.RAISE,
                    gaveUp + ", and " + Text.count(late, "other step") + " ended only after " + lateFrom
                            + " s or more. Steps do end that late here, so a longer wait would probably save drains.");
        }
        if (steps.ended.size() < ENOUGH_STEPS) {
            return Map.entry(
                    Verdict.CANNOT_TELL,
                    gaveUp + ", and only " + Text.count(steps.ended.size(), "other step")
                            + " ended, too few to judge by.");
        }
        return Map.entry(
                Verdict.KEEP,
                gaveUp + ", but all " + Text.number(steps.ended.size()) + " others ended within " + slowest
                        + ". Nothing suggests that a longer wait would help.");
    }

    private static String overdue(Set<String> steps) {
        if (steps.isEmpty()) {
            return "";
        }
        return " " + Text.count(steps.size(), "step") + " outlasted both timeouts with no verdict: "
                + steps.stream().limit(STEPS_NAMED).collect(Collectors.joining(", "))
                + (steps.size() > STEPS_NAMED ? " and more." : ".");
    }

    private static List<Bin> bins(Timeouts timeouts, Steps steps) {
        TreeMap<Long, String> edges = new TreeMap<>(Map.of(0L, "", 2L, "", 10L, ""));
        edges.put(timeouts.getKillWaitSeconds(), "KillWait");
        edges.put(TimeoutFit.patience(timeouts), "KillWait + UnkillableStepTimeout");
        edges.put(timeouts.getUnkillableTimeoutSeconds(), "UnkillableStepTimeout");
        List<Bin> bins = new ArrayList<>();
        edges.forEach((from, limit) -> {
            Long until = edges.higherKey(from);
            Predicate<Integer> inside = seconds -> seconds >= from && (until == null || seconds < until);
            bins.add(new Bin(
                    from,
                    until == null ? from + " s or more" : from + " to " + (until - 1) + " s",
                    limit,
                    steps.ended.stream().filter(inside).count(),
                    steps.gaveUp.stream().filter(inside).count()));
        });
        return bins;
    }
}
