package io.slurmcoroner.views.web;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.engine.text.Triggers;
import io.slurmcoroner.engine.text.Users;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Trigger;
import io.slurmcoroner.schemas.TriggerKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * An incident's moments on a line from 0 to 1. The kill is drawn to scale, and a longer wait before or after it is
 * shortened: or two days of outage would squeeze the 90 s that caused them into one dot.
 */
record TimeAxis(List<Moment> moments, List<Tick> ticks) {
    private static final int STEPS_DRAWN = 3;
    private static final int MOST_TICKS = 4;

    /**
     * @param offset its distance from the start of the kill, in words
     * @param tone of the moment and of the time after it
     * @param shortened whether the wait before it is not to scale
     */
    record Moment(String label, String offset, String tone, double place, boolean shortened) {}

    record Tick(String label, double place) {}

    private record Happening(long at, String label, String tone, boolean ofKill) {}

    static TimeAxis of(Incident incident) {
        List<Happening> all = happenings(incident);
        if (all.size() < 2) {
            return new TimeAxis(List.of(), List.of());
        }
        List<Happening> ofKill = all.stream().filter(Happening::ofKill).toList();
        List<Happening> toScale = span(ofKill) >= 1000 ? ofKill : all;
        long zero = toScale.get(0).at;
        long scale = span(toScale);
        long[] places = new long[all.size()];
        for (int i = 1; i < places.length; i++) {
            long wait = all.get(i).at - all.get(i - 1).at;
            places[i] = places[i - 1] + (wait > scale ? scale / 3 : wait);
        }
        double length = Math.max(1, places[places.length - 1]);
        List<Moment> moments = new ArrayList<>();
        for (int i = 0; i < places.length; i++) {
            Happening each = all.get(i);
            boolean shortened = i > 0 && each.at - all.get(i - 1).at > scale;
            moments.add(new Moment(each.label, offset(each.at - zero), each.tone, places[i] / length, shortened));
        }
        List<Tick> ticks = new ArrayList<>();
        for (long time = 0, step = tickStep(scale); time <= scale; time += step) {
            ticks.add(new Tick(
                    time == 0 ? "0" : Text.duration(time), (places[all.indexOf(toScale.get(0))] + time) / length));
        }
        return new TimeAxis(moments, ticks);
    }

    private static long span(List<Happening> some) {
        return some.isEmpty() ? 0 : some.get(some.size() - 1).at - some.get(0).at;
    }

    private static long tickStep(long scale) {
        return LongStream.of(1, 5, 15, 30, 60, 300, 900, 3600, 3 * 3600, 12 * 3600, 86_400)
                .map(seconds -> seconds * 1000)
                .filter(step -> scale / step <= MOST_TICKS)
                .findFirst()
                .orElse((scale / MOST_TICKS / 86_400_000 + 1) * 86_400_000);
    }

    private static String offset(long millis) {
        return Math.abs(millis) < 500 ? "0 s" : (millis < 0 ? "-" : "+") + Text.duration(Math.abs(millis));
    }

    private static List<Happening> happenings(Incident incident) {
        List<Happening> all = new ArrayList<>();
        Outage outage = incident.getOutage();
        if (Incidents.isHang(incident)) {
            addKill(all, incident);
        }
        if (outage != null) {
            Instant out = outage.getStartedAt();
            boolean killFailed = outage.getReasonClass() == ReasonClass.kill_failed;
            boolean byThisKill =
                    killFailed && out != null && all.stream().anyMatch(each -> each.at <= out.toEpochMilli());
            add(
                    all,
                    out,
                    "the node " + Terms.wentOut(outage.getState()),
                    killFailed || incident.getPart() != null ? "fault" : "outage",
                    byThisKill);
            add(all, outage.getEndedAt(), "back in service", "good", false);
            add(all, outage.getEndedAt() == null ? outage.getBackBy() : null, "known to be back", "good", false);
        }
        all.sort(Comparator.comparing(Happening::at));
        return all;
    }

    private static void addKill(List<Happening> all, Incident hang) {
        Trigger trigger = hang.getTrigger();
        if (trigger != null && trigger.getKind() != TriggerKind.unknown) {
            String by = Users.inFull(hang.getRequestedBy(), trigger.getRequestedByUid());
            add(
                    all,
                    trigger.getAt(),
                    Triggers.name(trigger.getKind()) + (by.isEmpty() ? "" : " by " + by),
                    "hang",
                    true);
        }
        hang.getSteps().stream().limit(STEPS_DRAWN).forEach(step -> addStep(all, step));
        if (hang.getKind() == IncidentKind.stuck_completing) {
            if (all.isEmpty()) {
                add(all, hang.getStartedAt(), "first sign of it", "hang", true);
            }
            boolean ended = hang.getEndedAt() != null;
            add(
                    all,
                    ended ? hang.getEndedAt() : hang.getLastEvidenceAt(),
                    ended ? "over" : "last sign of it",
                    ended ? "good" : "hang",
                    true);
        } else if (hang.getSteps().stream().allMatch(step -> step.getGaveUpAt() == null)) {
            add(all, hang.getStartedAt(), "the kill failed", "hang", true);
        }
    }

    private static void addStep(List<Happening> all, KillSequence step) {
        String name = Text.step(step.getStep());
        Instant first = step.getFirstKillAt();
        if (first != null && !first.equals(step.getFirstSigkillAt()) && !first.equals(step.getGaveUpAt())) {
            add(all, first, name + " is told to end", "hang", true);
        }
        boolean many = step.getSigkills() != null && step.getSigkills() > 1;
        add(
                all,
                step.getFirstSigkillAt(),
                many ? "first of " + step.getSigkills() + " SIGKILLs" : "SIGKILL",
                "hang",
                true);
        if (step.getGaveUpAt() != null) {
            add(all, step.getGaveUpAt(), "Slurm gives up on " + name, "hang", true);
        } else {
            add(all, step.getDoneAt(), name + " is done", "hang", true);
        }
    }

    private static void add(List<Happening> all, @Nullable Instant at, String label, String tone, boolean ofKill) {
        if (at != null) {
            all.add(new Happening(at.toEpochMilli(), label, tone, ofKill));
        }
    }
}
