package io.slurmcoroner.respond.decide;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Holds back a fault that arrives late until the feed has caught up, since its end may be further on in the backlog. */
final class LateFaults {
    private static final Duration LATE = Duration.ofMinutes(5);

    /** A feed that never catches up must not cost a page. */
    private static final Duration LONGEST = Duration.ofMinutes(15);

    private record FirstSight(Instant at, boolean late) {}

    private final Feed feed;
    private final Duration hold;
    private final Map<String, FirstSight> open = new HashMap<>();
    private final Map<String, Instant> lastLateByCluster = new HashMap<>();

    LateFaults(Feed feed, Duration hold) {
        this.feed = feed;
        this.hold = hold;
    }

    void accept(Incident incident, Instant now) {
        Instant newest = incident.getLastEvidenceAt();
        boolean late = !incident.getHistorical() && newest != null && newest.isBefore(now.minus(LATE));
        if (late) {
            lastLateByCluster.put(incident.getCluster(), now);
        }
        if (incident.getStatus() == Status.open) {
            open.putIfAbsent(incident.getId(), new FirstSight(now, late));
        } else {
            open.remove(incident.getId());
        }
    }

    boolean holdsBack(Incident incident, Tick tick) {
        FirstSight first = open.get(incident.getId());
        return first != null
                && first.late()
                && !tick.reached(first.at().plus(LONGEST))
                && (feed.isBehind()
                        || !tick.reached(lastLateByCluster
                                .getOrDefault(incident.getCluster(), first.at())
                                .plus(hold)));
    }
}
