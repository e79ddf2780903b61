package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.Offences;
import io.slurmcoroner.engine.state.Key;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The stretch of a node's past that one outage or hang covers. A change is worked out from the first span that it can
 * touch, so its cost does not grow with what lies before.
 *
 * @param to {@link #OPEN} while it goes on
 * @param linesUntil for a hang, how far the rules look among the node's lines; for an outage, null
 * @param listing null for an outage that is no incident of its own, since a hang carries it
 */
record NodeSpan(
        String id,
        long from,
        long to,
        @Nullable Long linesUntil,
        @Nullable Listing listing) {
    static final long OPEN = Long.MAX_VALUE;

    /**
     * How storms and the node's history list an incident.
     *
     * @param family that of the storms that it can join, if any
     * @param memberAt the time by which it joins one
     * @param since the wall-clock time at which it was first found
     * @param continues whether it is an outage that ended a node fault
     */
    record Listing(
            @Nullable String family,
            long memberAt,
            Offences.Offence offence,
            long since,
            boolean continues,
            @Nullable Completing completing) {}

    /** The time that is booked on a hang for its job in COMPLETING, which a later hang cannot have too. */
    record Completing(long from, @Nullable Long until) {}

    boolean isOutage() {
        return linesUntil == null;
    }

    boolean isOpen() {
        return to == OPEN;
    }

    Key keyIn(String node) {
        return Key.of(node).and(to).and(id);
    }

    NodeSpan listedAs(Listing newListing) {
        return new NodeSpan(id, from, to, linesUntil, newListing);
    }

    /** How far a line can reach from its own time. */
    static long margin(Rules rules) {
        return rules.join() + rules.neighbour();
    }

    /** The same where two logs have read the repeated hour differently. */
    static long widestMargin(Rules rules) {
        return margin(rules) + Duration.ofHours(1).toMillis();
    }
}
