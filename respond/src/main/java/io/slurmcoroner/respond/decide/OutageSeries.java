package io.slurmcoroner.respond.decide;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A node's latest outages in a row, each begun within the flapping gap of the end of the one before.
 *
 * @param incidents those that carry them
 */
record OutageSeries(int outages, Set<String> incidents) {
    /** Whether the incident says something about its node. Planned work does not, nor does a storm. */
    static boolean counts(Incident incident, ResponsePolicy policy) {
        Outage outage = incident.getOutage();
        return outage != null
                && outage.getStartedAt() != null
                && incident.getStatus() != Status.withdrawn
                && incident.getStormId() == null
                && incident.getPlanned() == null
                && policy.filter().passes(incident)
                && !policy.timing().apply(incident.getCluster()).flappingGap().isZero();
    }

    /** From one node's incidents, in any order. It compares only the logs' times, so their zone cannot mislead it. */
    static OutageSeries of(List<Incident> ofNode, ResponsePolicy policy) {
        List<Incident> oldestFirst = ofNode.stream()
                .filter(incident -> counts(incident, policy))
                .sorted(Comparator.comparing(incident -> incident.getOutage().getStartedAt()))
                .toList();
        Set<String> outages = new HashSet<>();
        Set<String> ids = new HashSet<>();
        Instant back = Instant.MIN;
        for (Incident incident : oldestFirst) {
            Instant out = incident.getOutage().getStartedAt();
            if (out.minus(policy.timing().apply(incident.getCluster()).flappingGap())
                    .isAfter(back)) {
                outages.clear();
                ids.clear();
            }
            outages.add(incident.getOutage().getId());
            ids.add(incident.getId());
            back = IncidentTimes.later(
                    back,
                    incident.getStatus() == Status.open
                            ? Instant.MAX
                            : Optional.ofNullable(incident.getOverAt()).orElse(out));
        }
        return new OutageSeries(outages.size(), ids);
    }

    boolean includesAny(List<String> ids) {
        return ids.stream().anyMatch(incidents::contains);
    }
}
