package io.slurmcoroner.views.model;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.LostTime;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where records stand in time. Oldest first, and those with no time before all others. */
public final class Chronology {
    public static final Comparator<Instant> TIMES = Comparator.nullsFirst(Comparator.naturalOrder());

    public static final Comparator<Incident> INCIDENTS =
            Comparator.comparing(Incident::getStartedAt, TIMES).thenComparing(Incident::getId);

    public static final Comparator<KillRecord> KILLS = Comparator.comparing(
                    (KillRecord kill) -> kill.getTrigger().getAt(), TIMES)
            .thenComparing(KillRecord::getId);

    public static final Comparator<RefusedCancel> REFUSALS =
            Comparator.comparing(RefusedCancel::getAt, TIMES).thenComparing(RefusedCancel::getId);

    private Chronology() {}

    /** Its start, or that of the time that it cost, if that is earlier. */
    public static @Nullable Instant first(Incident incident) {
        return Stream.concat(times(incident), incident.getLost().stream().map(LostTime::getFrom))
                .reduce(Times::earlier)
                .orElse(null);
    }

    /** The newest time that it holds. */
    public static @Nullable Instant last(Incident incident) {
        return times(incident).reduce(Times::later).orElse(null);
    }

    /** The newest time that it holds. */
    public static @Nullable Instant last(KillRecord kill) {
        return times(kill).reduce(Times::later).orElse(null);
    }

    public static @Nullable Instant first(KillRecord kill) {
        return times(kill).reduce(Times::earlier).orElse(null);
    }

    /** The return, or what proves one. */
    public static @Nullable Instant back(Outage outage) {
        return outage.getEndedAt() != null ? outage.getEndedAt() : outage.getBackBy();
    }

    private static Stream<Instant> times(Incident incident) {
        return Stream.of(incident.getStartedAt(), incident.getLastEvidenceAt(), incident.getOverAt())
                .filter(Objects::nonNull);
    }

    private static Stream<Instant> times(KillRecord kill) {
        return Stream.concat(
                        Stream.of(kill.getTrigger().getAt()),
                        kill.getSequences().stream()
                                .flatMap(
                                        step -> Stream.of(step.getFirstKillAt(), step.getGaveUpAt(), step.getDoneAt())))
                .filter(Objects::nonNull);
    }
}
