package io.slurmcoroner.respond.replay;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.respond.decide.Feed;
import io.slurmcoroner.respond.decide.IncidentTimes;
import io.slurmcoroner.schemas.Incident;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What a replay goes by.
 *
 * @param latest the last revision of each incident
 * @param horizon up to when windows are known to have run out
 */
public record PastEvidence(List<Incident> latest, Feed feed, Instant horizon) {

    public static PastEvidence ofFiles(List<Incident> latest, List<Snapshot> snapshots) {
        Map<String, NavigableSet<Instant>> times = new HashMap<>();
        Map<String, Integer> sizes = new HashMap<>();
        for (Snapshot snapshot : snapshots) {
            if (snapshot.at() != Snapshot.UNDATED && snapshot.isAboutNodes()) {
                times.computeIfAbsent(snapshot.cluster(), unused -> new TreeSet<>())
                        .add(Instant.ofEpochMilli(snapshot.at()));
            }
            if (snapshot.allNodes() != null) {
                sizes.put(snapshot.cluster(), (int) HostList.size(snapshot.allNodes()));
            }
        }
        Feed feed = new Feed() {
            @Override
            public Optional<Instant> lastSnapshot(String cluster, Instant now) {
                return Optional.ofNullable(times.get(cluster)).map(dated -> dated.floor(now));
            }

            @Override
            public int nodes(String cluster) {
                return sizes.getOrDefault(cluster, 0);
            }
        };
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
