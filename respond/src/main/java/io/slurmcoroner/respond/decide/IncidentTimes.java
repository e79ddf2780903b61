package io.slurmcoroner.respond.decide;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.PlannedTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The moments of an incident that decisions count from. They are by the logs' clock, which may be off. */
public final class IncidentTimes {
    private IncidentTimes() {}

    /** A hang starts at its first kill line, but nothing shows it before the verdict or the drain. */
    public static Optional<Instant> knownAt(Incident incident) {
        return Optional.ofNullable(incident.getStartedAt())
                .map(start -> verdictsAndDrain(incident)
                        .filter(time -> !time.isBefore(start))
                        .min(Comparator.naturalOrder())
                        .orElse(start));
    }

    /** Since when it has been neither planned nor old news. Records of 0.1.0 have only their start. */
    static Optional<Instant> faultSince(Incident incident) {
        return latest(Stream.concat(
                Stream.of(incident.getStartedAt(), incident.getFaultAt()),
                incident.getPlannedTimes().stream().map(PlannedTime::getUntil)));
    }

    /** When something last went wrong. Neither a poll that repeats it nor a person's own reason counts. */
    static Optional<Instant> lastFailure(Incident incident) {
        Stream<Instant> reason =
                IncidentFilter.faultClassNow(incident)
                        .map(unused -> incident.getCurrent().getSince())
                        .stream();
        return latest(Stream.of(Stream.of(incident.getStartedAt()), verdictsAndDrain(incident), reason)
                .flatMap(times -> times));
    }

    /** For an incident that is over. Where no line ended it, the evidence that proves its end stands in. */
    public static Optional<Instant> endedAt(Incident incident) {
        Outage outage = incident.getOutage();
        return Optional.ofNullable(incident.getEndedAt())
                .or(() -> Optional.ofNullable(outage).map(Outage::getBackBy))
                .or(() -> IncidentNotes.close(incident).map(Note::getAt))
                .or(() -> Optional.ofNullable(incident.getLastEvidenceAt()));
    }

    private static Stream<Instant> verdictsAndDrain(Incident incident) {
        return Stream.concat(
                        incident.getSteps().stream().map(KillSequence::getGaveUpAt),
                        Stream.ofNullable(incident.getOutage()).map(Outage::getStartedAt))
                .filter(Objects::nonNull);
    }

    private static Optional<Instant> latest(Stream<Instant> times) {
        return times.filter(Objects::nonNull).max(Comparator.naturalOrder());
    }

    public static Instant earlier(Instant a, Instant b) {
        return a.isBefore(b) ? a : b;
    }

    public static Instant later(Instant a, Instant b) {
        return a.isAfter(b) ? a : b;
    }
}
