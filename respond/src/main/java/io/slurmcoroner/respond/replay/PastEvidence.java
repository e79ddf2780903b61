package io.slurmcoroner.respond.replay;

import io.slurmcoroner.respond.decide.Feed;
import io.slurmcoroner.respond.decide.IncidentTimes;
import io.slurmcoroner.schemas.Incident;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What a replay goes by.
 *
 * @param latest the last revision of each incident
 * @param horizon up to when windows are known to have run out
 */
public record PastEvidence(List<Incident> latest, Feed feed, Instant horizon) {

    /** @param snapshots the times of those in the files, by cluster */
    public static PastEvidence ofFiles(List<Incident> latest, Map<String, ? extends NavigableSet<Instant>> snapshots) {
        Feed feed =
                (cluster, now) -> Optional.ofNullable(snapshots.get(cluster)).map(times -> times.floor(now));
        return new PastEvidence(latest, feed, Instant.MIN);
    }

    /** The topic keeps no times of polls, so a cluster counts as polled from the first live incident that Slurm confirmed. */
    public static PastEvidence ofTopic(List<Incident> latest, Instant horizon) {
        Map<String, Instant> polledFrom = latest.stream()
                .filter(each -> each.getConfirmedBySlurm() && !each.getHistorical() && each.getStartedAt() != null)
                .collect(Collectors.toMap(Incident::getCluster, Incident::getStartedAt, IncidentTimes::earlier));
        Feed feed = (cluster, now) ->
                Optional.of(now).filter(at -> !at.isBefore(polledFrom.getOrDefault(cluster, Instant.MAX)));
        return new PastEvidence(latest, feed, horizon);
    }
}
