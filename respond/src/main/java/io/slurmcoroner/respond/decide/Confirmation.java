package io.slurmcoroner.respond.decide;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.ReasonClass;
import java.time.Duration;
import java.time.Instant;

/** Any user can write lines into the controller's log. So where Slurm is asked, nobody is woken before it agrees. */
record Confirmation(Feed feed) {
    /** How long snapshots may fail to come before the lines decide. */
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Duration POLLED_WITHIN = Duration.ofMinutes(5);

    /** Whether a page or latch that has been due since then may go ahead. */
    boolean allows(Incident incident, Instant due, Tick tick) {
        return !isOwed(incident) || !isAwaited(incident.getCluster(), due, tick);
    }

    /** No snapshot shows cancels, and Slurm can hide a node that is powered down. */
    static boolean isOwed(Incident incident) {
        return !incident.getConfirmedBySlurm()
                && IncidentFilter.classesOf(incident).findAny().isPresent()
                && IncidentFilter.classesOf(incident).noneMatch(ReasonClass.resume_timeout::equals);
    }

    boolean isPolled(String cluster, Instant now) {
        return feed.lastSnapshot(cluster, now)
                .filter(now.minus(POLLED_WITHIN)::isBefore)
                .isPresent();
    }

    private boolean isAwaited(String cluster, Instant due, Tick tick) {
        return feed.lastSnapshot(cluster, tick.now())
                .filter(due.minus(POLLED_WITHIN)::isBefore)
                .filter(last -> !last.isBefore(tick.now())
                        || !tick.reached(IncidentTimes.later(last, due).plus(PATIENCE)))
                .isPresent();
    }

    /** For the audit. */
    static String summary(Incident incident) {
        return incident.getSummary() + (incident.getConfirmedBySlurm() ? "" : " (Slurm has not confirmed this)");
    }
}
