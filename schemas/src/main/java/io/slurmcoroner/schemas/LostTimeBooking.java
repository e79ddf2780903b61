package io.slurmcoroner.schemas;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One node's time, of which each moment is booked once: on the first incident that asks for it. */
public final class LostTimeBooking {
    private static final Instant OPEN = Instant.MAX;

    /** The end of each booked stretch, by its start. */
    private final NavigableMap<Instant, Instant> booked = new TreeMap<>();

    /** For time that is booked on an incident which is not at hand. A null end is open. */
    public void reserve(Instant from, @Nullable Instant until) {
        book(LostCause.outage, from, requireNonNullElse(until, OPEN), new ArrayList<>());
    }

    /**
     * Returns what is booked on this incident, oldest first.
     *
     * @param ownsOutage whether it is the one among the outage's incidents that opened it
     * @param completingSince since when the controller says that its job was COMPLETING, if it does
     * @param overBy by when its hang was over, though its job may have logged more
     */
    public List<LostTime> add(
            Incident incident, boolean ownsOutage, @Nullable Instant completingSince, @Nullable Instant overBy) {
        List<LostTime> lost = new ArrayList<>();
        Outage outage = incident.getOutage();
        if (outage != null && outage.getStartedAt() != null) {
            Instant until = endOfOutage(incident);
            if (ownsOutage) {
                // An outage is on no other incident, though its time may have been reserved.
                lost.addAll(new LostTimeBooking().ofOutage(incident, until));
            }
            reserve(outage.getStartedAt(), until);
        }
        if (Incidents.isHang(incident)
                && incident.getConfidence() != Confidence.suspected
                && incident.getStartedAt() != null) {
            book(
                    LostCause.completing,
                    completingSince != null ? completingSince : completingFrom(incident),
                    earlier(completingUntil(incident), requireNonNullElse(overBy, OPEN)),
                    lost);
        }
        lost.sort(Comparator.comparing(LostTime::getFrom));
        return lost;
    }

    private List<LostTime> ofOutage(Incident incident, Instant until) {
        List<LostTime> lost = new ArrayList<>();
        Instant from = incident.getOutage().getStartedAt();
        for (PlannedTime planned : incident.getPlannedTimes()) {
            book(
                    LostCause.valueOf(planned.getWhy().name()),
                    later(from, planned.getFrom()),
                    earlier(until, requireNonNullElse(planned.getUntil(), OPEN)),
                    lost);
        }
        book(LostCause.outage, from, until, lost);
        return lost;
    }

    private static Instant endOfOutage(Incident incident) {
        Outage outage = incident.getOutage();
        return Stream.of(
                        outage.getEndedAt(),
                        outage.getBackBy(),
                        outage.getOpen() ? OPEN : Incidents.closedAt(incident),
                        incident.getLastEvidenceAt())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(outage.getStartedAt());
    }

    /** A job is COMPLETING from its kill, which can be minutes before the first line that shows a hang. */
    private static Instant completingFrom(Incident hang) {
        Trigger trigger = hang.getTrigger();
        boolean stepsKnown = hang.getSteps().stream()
                .anyMatch(step ->
                        step.getFirstKillAt() != null && !step.getFirstKillAt().equals(step.getGaveUpAt()));
        return trigger == null || trigger.getAt() == null || stepsKnown
                ? hang.getStartedAt()
                : earlier(trigger.getAt(), hang.getStartedAt());
    }

    /** When its job let go of the node, or Slurm gave up on it. */
    private static Instant completingUntil(Incident hang) {
        if (hang.getKind() == IncidentKind.stuck_completing) {
            return requireNonNullElse(Incidents.overAt(hang), OPEN);
        }
        return Stream.concat(
                        hang.getSteps().stream().map(KillSequence::getGaveUpAt),
                        Stream.ofNullable(hang.getOutage()).map(Outage::getStartedAt))
                .filter(Objects::nonNull)
                .reduce(hang.getStartedAt(), LostTimeBooking::later);
    }

    private void book(LostCause cause, Instant from, Instant to, List<LostTime> lost) {
        for (Instant at = from; at.isBefore(to); ) {
            Map.Entry<Instant, Instant> before = booked.floorEntry(at);
            if (before != null && before.getValue().isAfter(at)) {
                at = before.getValue();
            } else {
                Instant until = earlier(requireNonNullElse(booked.higherKey(at), OPEN), to);
                booked.put(at, until);
                lost.add(new LostTime(cause, at, until.equals(OPEN) ? null : until));
                at = until;
            }
        }
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
