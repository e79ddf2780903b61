package io.slurmcoroner.respond.decide;

import java.time.Instant;

/** The moment of one decision. It notes the nearest deadline asked about, so that a replay knows where to go next. */
final class Tick {
    private final Instant now;
    private Instant next = Instant.MAX;

    private Instant nextRecurring = Instant.MAX;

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

    /** For a deadline that would come again for ever, and so must not keep a replay going. */
    boolean reachedRecurring(Instant deadline) {
        if (now.isBefore(deadline)) {
            nextRecurring = IncidentTimes.earlier(nextRecurring, deadline);
            return false;
        }
        return true;
    }

    Instant nextRecurring() {
        return nextRecurring;
    }

    Instant nextDeadline() {
        return next;
    }
}
