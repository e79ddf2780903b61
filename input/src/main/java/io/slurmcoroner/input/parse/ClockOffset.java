package io.slurmcoroner.input.parse;

import java.time.Duration;

/**
 * How far a host's times are ahead of another clock. Shipping only ever delays a line, so the line that looks newest
 * tells the most.
 */
public final class ClockOffset {
    private static final long QUARTER_HOUR = Duration.ofMinutes(15).toMillis();
    private static final long WIDEST_ZONES = Duration.ofHours(26).toMillis();
    /** Fluentd holds lines for a minute. */
    private static final long TOLERANCE = Duration.ofSeconds(70).toMillis();

    private static final long STEADY_WITHIN = Duration.ofSeconds(5).toMillis();
    private static final long STEADY_FOR = Duration.ofSeconds(30).toMillis();

    private long millis = Long.MIN_VALUE;
    private long anchor = Long.MIN_VALUE;
    private long firstSeen;
    private long lastSeen;

    public void add(long own, long seen) {
        long offset = own - seen;
        millis = Math.max(millis, offset);
        if (offset - STEADY_WITHIN > anchor) {
            anchor = offset;
            firstSeen = seen;
            lastSeen = seen;
        } else if (offset + STEADY_WITHIN >= anchor) {
            firstSeen = Math.min(firstSeen, seen);
            lastSeen = Math.max(lastSeen, seen);
        }
    }

    public boolean known() {
        return millis != Long.MIN_VALUE;
    }

    public long millis() {
        return millis;
    }

    /** No delay makes a line look newer than it is. */
    public boolean certain() {
        return millis > 0 || steady();
    }

    /** A shipper that catches up on old lines also makes them look behind, but not by the same time for long. */
    public boolean steady() {
        return lastSeen - firstSeen >= STEADY_FOR;
    }

    /** The offset rounded to quarter hours if it is about that, as a wrong zone is, else 0. */
    public static long asZone(long offset) {
        if (offset == Long.MIN_VALUE || Math.abs(offset) > WIDEST_ZONES + TOLERANCE) {
            return 0;
        }
        long rounded = Math.round((double) offset / QUARTER_HOUR) * QUARTER_HOUR;
        return Math.abs(offset - rounded) <= TOLERANCE ? rounded : 0;
    }
}
