package io.slurmcoroner.respond.decide;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillSequence;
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

    /** Since when it has been neither planned nor old news. */
    static Optional<Instant> faultSince(Incident incident) {
        return latest(Stream.concat(
                Stream.of(incident.getStartedAt(), incident.getFaultAt()),
                incident.getPlannedTimes().stream().map(PlannedTime::getUntil)));
    }

    static Stream<Instant> verdictsAndDrain(Incident incident) {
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
