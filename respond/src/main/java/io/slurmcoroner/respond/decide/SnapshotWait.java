package io.slurmcoroner.respond.decide;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Any user can write lines into the controller's log. So where Slurm is asked, nobody is woken before it agrees. */
final class SnapshotWait {
    /** How long snapshots may fail to come before the lines decide. */
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Duration POLLED_WITHIN = Duration.ofMinutes(5);

    /** A snapshot that arrives sooner after a line may have been taken before it. */
    private static final Duration UNDER_WAY = Duration.ofSeconds(5);

    /** What the lines claim, and since when they have. */
    private record Claim(List<Instant> failures, int nodes, Instant since) {}

    private final Feed feed;
    private final Map<String, Claim> open = new HashMap<>();

    SnapshotWait(Feed feed) {
        this.feed = feed;
    }

    void accept(Incident incident, Instant now) {
        if (incident.getStatus() != Status.open || !isOwed(incident)) {
            open.remove(incident.getId());
            return;
        }
        open.merge(
                incident.getId(),
                new Claim(IncidentTimes.verdictsAndDrain(incident).toList(), incident.getNodeCount(), now),
                (before, next) ->
                        before.failures().equals(next.failures()) && before.nodes() == next.nodes() ? before : next);
    }

    /** Whether a page or latch that has been due since then may go ahead. */
    boolean allows(Incident incident, Instant due, Tick tick) {
        return !isOwed(incident) || !isAwaited(incident, due, tick);
    }

    /** No snapshot shows cancels or a node fault, and Slurm can hide a node that is powered down. */
    static boolean isOwed(Incident incident) {
        return !incident.getConfirmedBySlurm()
                && IncidentFilter.classesOf(incident).findAny().isPresent()
                && IncidentFilter.classesOf(incident).noneMatch(ReasonClass.resume_timeout::equals);
    }

    boolean isPolled(String cluster, Instant since, Instant now) {
        return feed.lastSnapshot(cluster, now)
                .filter(since.minus(POLLED_WITHIN)::isBefore)
                .isPresent();
    }

    /** The lines decide only if Slurm is silent. Once it has answered a claim and not borne it out, that stands. */
    private boolean isAwaited(Incident incident, Instant due, Tick tick) {
        Claim claim = open.get(incident.getId());
        return feed.lastSnapshot(incident.getCluster(), tick.now())
                .filter(due.minus(POLLED_WITHIN)::isBefore)
                .filter(last -> !last.isBefore(tick.now())
                        || (claim != null && last.isAfter(claim.since().plus(UNDER_WAY)))
                        || !tick.reached(IncidentTimes.later(last, due).plus(PATIENCE)))
                .isPresent();
    }

    /** For the audit. */
    static String summary(Incident incident) {
        return incident.getSummary()
                + (incident.getConfirmedBySlurm() || IncidentFilter.isNodeFault(incident)
                        ? ""
                        : " (Slurm has not confirmed this)");
    }
}
