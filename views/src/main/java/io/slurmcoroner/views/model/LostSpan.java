package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.PlannedTime;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of time in which a node could take no job. Those of one node never overlap.
 *
 * @param incident the one that it is booked on: of an outage's incidents, the first
 * @param cause the class of the reason that opened the outage, why it was planned, or {@link #COMPLETING}
 * @param gpus the node's, if any of its incidents has them
 */
public record LostSpan(
        Incident incident,
        String cause,
        boolean planned,
        Instant from,
        Instant to,
        @Nullable Integer gpus) {

    public static final String COMPLETING = "job in COMPLETING";

    /**
     * Books one node's time.
     *
     * @param ofOneNode oldest first
     * @param end up to when whatever is still open is counted
     */
    public static List<LostSpan> of(List<Incident> ofOneNode, @Nullable Instant end) {
        Integer gpus = ofOneNode.stream()
                .map(Incident::getGpus)
                .filter(Objects::nonNull)
                .reduce((earlier, later) -> later)
                .orElse(null);
        Booking booking = new Booking(gpus);
        SharedOutage.of(ofOneNode).forEach(outage -> bookOutage(booking, outage, end));
        ofOneNode.stream()
                .filter(FaultRules::isKnownHang)
                .forEach(hang -> booking.book(hang, COMPLETING, false, hang.getStartedAt(), endOfHang(hang, end)));
        return List.copyOf(booking.spans.values());
    }

    public long millisIn(TimeRange range) {
        return range.millisOf(from, to);
    }

    private static void bookOutage(Booking booking, SharedOutage shared, @Nullable Instant end) {
        Instant from = shared.outage().getStartedAt();
        Instant to = shared.end(end);
        if (from == null || to == null) {
            return;
        }
        Incident first = shared.carriers().get(0);
        for (PlannedTime planned : first.getPlannedTimes()) {
            Instant until = planned.getUntil() == null ? to : Times.earlier(planned.getUntil(), to);
            booking.book(first, planned.getWhy().name(), true, Times.later(planned.getFrom(), from), until);
        }
        if (first.getPlanned() != null && first.getPlannedTimes().isEmpty()) {
            booking.book(first, first.getPlanned().name(), true, from, to);
        }
        booking.book(first, Terms.of(shared.outage().getReasonClass()), false, from, to);
    }

    /** When its job let go of the node, or Slurm gave up on it. */
    public static @Nullable Instant endOfHang(Incident hang, @Nullable Instant end) {
        if (hang.getKind() == IncidentKind.stuck_completing) {
            return hang.getStatus() == Status.open
                    ? end
                    : hang.getEndedAt() != null ? hang.getEndedAt() : hang.getLastEvidenceAt();
        }
        return Stream.concat(
                        hang.getSteps().stream().map(KillSequence::getGaveUpAt),
                        Stream.of(
                                hang.getStartedAt(),
                                hang.getOutage() == null
                                        ? null
                                        : hang.getOutage().getStartedAt()))
                .filter(Objects::nonNull)
                .reduce(Times::later)
                .orElse(null);
    }

    /** One node's time, of which each moment is booked once: by the first to ask for it. */
    private static final class Booking {
        private final TreeMap<Instant, LostSpan> spans = new TreeMap<>();
        private final @Nullable Integer gpus;

        Booking(@Nullable Integer gpus) {
            this.gpus = gpus;
        }

        void book(Incident incident, String cause, boolean planned, @Nullable Instant from, @Nullable Instant to) {
            for (Instant at = from; at != null && to != null && at.isBefore(to); ) {
                Map.Entry<Instant, LostSpan> before = spans.floorEntry(at);
                if (before != null && before.getValue().to.isAfter(at)) {
                    at = before.getValue().to;
                } else {
                    Instant next = spans.higherKey(at);
                    Instant until = next == null ? to : Times.earlier(next, to);
                    spans.put(at, new LostSpan(incident, cause, planned, at, until, gpus));
                    at = until;
                }
            }
        }
    }
}
