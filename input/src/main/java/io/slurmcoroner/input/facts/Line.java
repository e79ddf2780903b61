package io.slurmcoroner.input.facts;

import java.time.Duration;

/**
 * Where and when a line was logged.
 *
 * @param at its time in epoch milliseconds
 * @param host the shipper's host, which is often not the NodeName; empty if unknown
 * @param pid slurmstepd's pid where syslog gives one and the line has no step prefix, else 0
 * @param offset what tells it from a line with the same text if it has no time of its own, else 0
 * @param text the line without its time or syslog header, at most {@link #MAX_TEXT} characters
 * @param historical whether it came as backfill or was over 26 hours old on arrival; but see {@link #isHistorical}
 * @param minutesAhead by how many whole minutes it was dated after its arrival
 * @param late whether it is historical only by its age, and was no backfill
 */
public record Line(
        long at,
        Timing timing,
        Source source,
        String host,
        long pid,
        long offset,
        String text,
        boolean historical,
        int minutesAhead,
        boolean late) {
    public static final int MAX_TEXT = 600;

    // Munge refuses clocks that are further apart than this, so no working cluster has them.
    private static final int WORST_CLOCK_MINUTES = 5;

    private static final long HISTORICAL_AFTER = Duration.ofHours(26).toMillis();

    /** One that did not arrive late. */
    public Line(
            long at,
            Timing timing,
            Source source,
            String host,
            long pid,
            long offset,
            String text,
            boolean historical,
            int minutesAhead) {
        this(at, timing, source, host, pid, offset, text, historical, minutesAhead, false);
    }

    /** Late is not old: what a shipper held back is history only if it is from before its cluster was first heard. */
    public boolean isHistorical(long firstHeard) {
        return isHistorical(historical, late, at, firstHeard);
    }

    public static boolean isHistorical(boolean backfillOrOld, boolean late, long at, long firstHeard) {
        return backfillOrOld && !(late && at >= firstHeard);
    }

    /** Whether what is dated so is over 26 hours old when it arrives. */
    public static boolean isOld(long at, long arrivedAt) {
        return arrivedAt - at > HISTORICAL_AFTER;
    }

    public static int minutesAhead(long at, long arrivedAt) {
        return (int) Math.min(Math.max((at - arrivedAt) / 60_000, 0), Integer.MAX_VALUE);
    }

    /** The same line, known to have arrived by this time. */
    public Line storedBy(long time) {
        int ahead = timing == Timing.ORDER_ONLY ? 0 : minutesAhead(at, time);
        return ahead <= minutesAhead
                ? this
                : new Line(at, timing, source, host, pid, offset, text, historical, ahead, late);
    }

    /** Whether it is dated after its arrival. Such a line proves nothing about other jobs or later outages. */
    public boolean isAhead() {
        return minutesAhead >= WORST_CLOCK_MINUTES;
    }

    public static boolean isAhead(long at, long arrivedAt) {
        return minutesAhead(at, arrivedAt) >= WORST_CLOCK_MINUTES;
    }

    /** Whether something dated so far ahead can end what this line began: only if both had the same wrong clock. */
    public boolean canBeEndedBy(int laterMinutesAhead) {
        return laterMinutesAhead < WORST_CLOCK_MINUTES || minutesAhead > 0;
    }
}
