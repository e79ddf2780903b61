package io.slurmcoroner.respond.decide;

import java.time.Instant;

/** The moment of one decision. It notes the nearest deadline asked about, so that a replay knows where to go next. */
final class Tick {
    private final Instant now;
    private Instant next = Instant.MAX;

    Tick(Instant now) {
        this.now = now;
    }

    Instant now() {
        return now;
    }

    boolean reached(Instant deadline) {
        if (now.isBefore(deadline)) {
            next = IncidentTimes.earlier(next, deadline);
            return false;
        }
        return true;
    }

    Instant nextDeadline() {
        return next;
    }
}
