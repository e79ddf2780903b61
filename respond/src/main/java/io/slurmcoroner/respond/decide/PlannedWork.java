package io.slurmcoroner.respond.decide;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.PlannedTime;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Ends planned work by the wall clock. The service has only the logs' clock, which stands still when a cluster is off,
 * so it may never say that a window is over.
 */
public final class PlannedWork {
    private record Overrun(Incident incident, Instant at) {}

    private final Map<String, Overrun> ahead = new LinkedHashMap<>();

    void accept(Incident incident) {
        ahead.remove(incident.getId());
        List<PlannedTime> windows = incident.getPlannedTimes();
        if (incident.getStatus() == Status.open
                && incident.getPlanned() != null
                && isFault(incident)
                && windows.stream().allMatch(window -> window.getUntil() != null)) {
            windows.stream()
                    .map(PlannedTime::getUntil)
                    .max(Comparator.naturalOrder())
                    .ifPresent(end -> ahead.put(incident.getId(), new Overrun(incident, end)));
        }
    }

    /** The outages whose last window has just ended, as the service would now publish them. */
    List<Incident> overrun(Tick tick) {
        List<Incident> faults = ahead.values().stream()
                .filter(each -> tick.reached(each.at()))
                .map(each -> unplanned(each.incident()))
                .toList();
        faults.forEach(fault -> ahead.remove(fault.getId()));
        return faults;
    }

    /** A copy of a planned incident, as it is outside its windows. */
    public static Incident unplanned(Incident planned) {
        return Incident.newBuilder(planned)
                .setPlanned(null)
                .setSeverity(isFault(planned) ? Severity.warning : Severity.info)
                .build();
    }

    private static boolean isFault(Incident incident) {
        return IncidentFilter.classesOf(incident).anyMatch(each -> each != ReasonClass.other);
    }
}
