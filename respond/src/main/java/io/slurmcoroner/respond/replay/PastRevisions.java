package io.slurmcoroner.respond.replay;

import io.slurmcoroner.respond.decide.IncidentTimes;
import io.slurmcoroner.respond.decide.PlannedWork;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.Planned;
import io.slurmcoroner.schemas.PlannedTime;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The revisions that a responder would have seen, rebuilt from each incident's last one, since compaction keeps no
 * other. It opens, passes through its windows, a storm and what people said, and perhaps resolves, all as if its lines
 * had been live.
 */
final class PastRevisions {
    /** A revision and when it would have arrived. */
    record Arrival(Instant at, Incident revision) {}

    private final Incident last;
    private final Instant opened;
    private final Instant joined;
    private final List<PlannedTime> windows;

    private PastRevisions(Incident last, Map<String, Instant> storms, Instant horizon) {
        this.last = last;
        opened = storms.getOrDefault(last.getId(), knownAt(last));
        joined = storms.getOrDefault(last.getStormId(), opened);
        // Nothing shows that work which is going on where the evidence ends will overrun.
        Instant end = last.getPlannedTimes().stream()
                .map(PlannedTime::getUntil)
                .filter(until -> until != null && last.getPlanned() != null && until.isAfter(horizon))
                .max(Comparator.naturalOrder())
                .orElse(Instant.MAX);
        windows = last.getPlannedTimes().stream()
                .map(window -> end.equals(window.getUntil())
                        ? PlannedTime.newBuilder(window).setUntil(null).build()
                        : window)
                .toList();
    }

    /** In order of time. Every incident must have a start. */
    static List<Arrival> of(
            List<Incident> incidents,
            ToIntFunction<String> stormNodes,
            Instant horizon,
            UnaryOperator<Incident> conclude) {
        Map<String, Instant> storms = new HashMap<>();
        incidents.stream()
                .filter(incident -> incident.getStormId() != null)
                .collect(Collectors.groupingBy(Incident::getStormId))
                .forEach((storm, members) -> storms.put(
                        storm,
                        formedAt(members, stormNodes.applyAsInt(members.get(0).getCluster()))));
        return incidents.stream()
                .flatMap(last -> new PastRevisions(last, storms, horizon).arrivals())
                .map(each -> new Arrival(each.at(), conclude.apply(each.revision())))
                .sorted(Comparator.comparing(Arrival::at))
                .toList();
    }

    private static Instant formedAt(List<Incident> members, int nodes) {
        List<Instant> firsts = members.stream()
                .collect(Collectors.toMap(Incident::getNodes, PastRevisions::knownAt, IncidentTimes::earlier))
                .values()
                .stream()
                .sorted()
                .toList();
        return firsts.get(Math.min(nodes, firsts.size()) - 1);
    }

    private static Instant knownAt(Incident incident) {
        return IncidentTimes.knownAt(incident).orElseThrow();
    }

    private Stream<Arrival> arrivals() {
        boolean open = last.getStatus() == Status.open;
        Instant ended = open
                ? Instant.MAX
                : IncidentTimes.later(
                        opened, Optional.ofNullable(last.getOverAt()).orElse(opened));
        Stream<Instant> changes = Stream.of(
                        Stream.of(joined, last.getFaultAt(), last.getAdminReasonAt()),
                        windows.stream().flatMap(window -> Stream.of(window.getFrom(), window.getUntil())),
                        last.getNotes().stream().map(Note::getAt))
                .flatMap(times -> times)
                .filter(at -> at != null && at.isAfter(opened));
        Stream<Instant> moments = Stream.of(Stream.of(opened), Stream.of(ended).filter(at -> !open), changes)
                .flatMap(times -> times)
                .distinct();
        // Even what ended at once was open first.
        Stream<Arrival> first = Stream.of(opened).filter(ended::equals).map(at -> new Arrival(at, whileOpen(at)));
        return Stream.concat(first, moments.map(at -> new Arrival(at, at.isBefore(ended) ? whileOpen(at) : asAt(at))));
    }

    private Incident asAt(Instant at) {
        Incident revision =
                Incident.newBuilder(last).setHistorical(last.getOldNews()).build();
        revision.setNotes(last.getNotes().stream()
                .filter(note -> !note.getAt().isAfter(at))
                .toList());
        if (last.getAdminReasonAt() != null && last.getAdminReasonAt().isAfter(at)) {
            revision.setAdminReasonAt(null);
        }
        return revision;
    }

    private Incident whileOpen(Instant at) {
        Incident open = last.getPlanned() == null ? asAt(at) : PlannedWork.unplanned(asAt(at));
        open.setStatus(Status.open);
        open.setEndedAt(null);
        open.setOverAt(null);
        open.setLastEvidenceAt(opened);
        open.setStormId(at.isBefore(joined) ? null : last.getStormId());
        open.setPlannedTimes(
                windows.stream().filter(window -> !window.getFrom().isAfter(at)).toList());
        open.setPlanned(plannedAt(at));
        if (open.getPlanned() != null) {
            open.setSeverity(Severity.info);
        } else if (open.getPlannedTimes().isEmpty() && last.getFaultAt() != null && at.isBefore(last.getFaultAt())) {
            open.setOldNews(true);
            open.setHistorical(true);
        }
        if (open.getOutage() != null && last.getStatus() == Status.resolved) {
            open.getOutage().setOpen(true);
        }

        return open;
    }

    private @Nullable Planned plannedAt(Instant at) {
        // A planned storm has no windows of its own.
        if (last.getFaultAt() == null && windows.isEmpty()) {
            return last.getPlanned();
        }
        return windows.stream()
                .filter(window ->
                        !window.getFrom().isAfter(at) && (window.getUntil() == null || at.isBefore(window.getUntil())))
                .map(PlannedTime::getWhy)
                .findFirst()
                .orElse(null);
    }
}
