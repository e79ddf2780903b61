package io.slurmcoroner.engine.why;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.victim.Victims;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Victim;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one job that incidents list among their victims.
 *
 * @param listed oldest first
 * @param cut the incidents that have more victims than they list
 */
public record VictimRuns(List<Hurt> listed, List<Incident> cut) {
    /** Accounting has whole seconds, and a node hears of a start a moment after the controller logs it. */
    private static final long SAME_START = 5000;

    /** A victim, and the incident that lists it. */
    public record Hurt(Incident incident, Victim victim) {}

    /** A storm only repeats the victims of its members. */
    static boolean mayTellOf(AskedJob job, Incident incident) {
        return incident.getKind() != IncidentKind.storm
                && (isCut(incident) || incident.getVictims().stream().anyMatch(victim -> job.is(victim.getJob())));
    }

    static VictimRuns of(AskedJob job, List<Incident> incidents) {
        List<Incident> telling =
                incidents.stream().filter(each -> mayTellOf(job, each)).toList();
        return new VictimRuns(
                telling.stream()
                        .flatMap(incident -> incident.getVictims().stream()
                                .filter(victim -> job.is(victim.getJob()))
                                .map(victim -> new Hurt(incident, victim)))
                        .sorted(Comparator.comparing(hurt -> hurt.victim().getEndedAt(), JobHistory.OLDEST_FIRST))
                        .toList(),
                telling.stream().filter(VictimRuns::isCut).toList());
    }

    private static boolean isCut(Incident incident) {
        return incident.getVictims().size() < incident.getVictimCount();
    }

    /** Whether one is the run with this id, plain or as squeue shows it, and this start. An unknown start fits any. */
    boolean has(String job, @Nullable Instant start) {
        return listed.stream()
                .map(hurt -> hurt.victim().getJob())
                .anyMatch(run -> (run.getDisplayId().equals(job)
                                || Long.toString(run.getId()).equals(job))
                        && (start == null
                                || run.getStartedAt() == null
                                || Math.abs(start.toEpochMilli()
                                                - run.getStartedAt().toEpochMilli())
                                        <= SAME_START));
    }

    /** An incident on one of these nodes that may have a run that failed at this time among the victims it leaves out. */
    Optional<Incident> cutAround(@Nullable String nodes, long failedAt) {
        List<String> held = nodes == null || cut.isEmpty() ? List.of() : HostList.expand(nodes);
        return cut.stream()
                .filter(incident -> held.contains(incident.getHostlist())
                        && incident.getStartedAt() != null
                        && incident.getStartedAt().toEpochMilli() - Victims.OUT_WITHIN <= failedAt
                        && !Instant.ofEpochMilli(failedAt)
                                .isAfter(requireNonNullElse(incident.getOverAt(), Instant.MAX)))
                .findFirst();
    }
}
