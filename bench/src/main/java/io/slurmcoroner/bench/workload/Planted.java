package io.slurmcoroner.bench.workload;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.Status;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An incident that the lines are known to hold.
 *
 * @param key what tells it from the others, in terms that the baselines can produce too
 */
public record Planted(IncidentKind kind, String key) {
    public static final String STORM = "storm";

    public static String hangKey(String node, long job) {
        return node + "/" + job;
    }

    public static String outageKey(String node, long startedAt) {
        return node + "@" + startedAt;
    }

    /** What the incident would have been planted as. */
    public static Planted of(Incident incident) {
        Job job = incident.getJob();
        return of(
                incident.getKind(),
                incident.getHostlist(),
                incident.getNodeCount(),
                job == null ? 0 : job.getId(),
                incident.getStartedAt());
    }

    private static Planted of(JsonNode incident) {
        return of(
                IncidentKind.valueOf(incident.path("kind").asText()),
                incident.path("hostlist").asText(),
                incident.path("node_count").asInt(),
                incident.at("/job/id").asLong(),
                Instant.parse(incident.path("started_at").asText()));
    }

    private static Planted of(IncidentKind kind, String nodes, int nodeCount, long job, Instant startedAt) {
        return new Planted(
                kind,
                switch (kind) {
                    case unkillable_step, stuck_completing -> hangKey(nodes, job);
                    case node_outage, repeated_kills, node_fault, other -> outageKey(nodes, startedAt.toEpochMilli());
                    case storm -> STORM + "/" + nodeCount;
                });
    }

    /** Fails unless each planted incident is among these, of the right kind and resolved. */
    public static void requireAll(List<Planted> planted, Collection<Incident> incidents) {
        require(
                planted,
                incidents.stream()
                        .filter(incident -> incident.getStatus() == Status.resolved)
                        .map(Planted::of));
    }

    /** The same for the output of {@code analyze}. */
    public static void requireAllInJson(List<Planted> planted, Collection<JsonNode> incidents) {
        require(
                planted,
                incidents.stream()
                        .filter(incident -> incident.path("status").asText().equals("resolved"))
                        .map(Planted::of));
    }

    private static void require(List<Planted> planted, Stream<Planted> resolved) {
        Set<Planted> found = resolved.collect(Collectors.toSet());
        List<Planted> missed =
                planted.stream().filter(each -> !found.contains(each)).toList();
        if (!missed.isEmpty()) {
            throw Failure.of("the product missed " + missed.size() + " of " + planted.size()
                    + " planted incidents, the first being " + missed.get(0));
        }
    }
}
