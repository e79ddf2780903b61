package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.Timing;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * When a line was logged, by the best evidence that it has.
 *
 * @param offset the line's place in its file if it has no time of its own, else 0
 * @param saidAt the time after {@code AT}, on the same clock as {@code at}
 */
record EventTime(
        long at, Timing timing, long offset, @Nullable Long saidAt) {
    private static final long QUARTER_HOUR = 900_000;
    private static final Instant YEAR_10000 = Instant.ofEpochSecond(253_402_300_800L);

    /** {@code zone} is the line's, and {@code siteZone} the cluster's or the host's. */
    static EventTime of(
            LineHead head, @Nullable Stamp said, RawLine raw, ZoneId zone, ZoneId siteZone, Instant arrivedAt) {
        Instant envelope = sane(raw.time());
        Instant near = sane(raw.nearTime());
        Stamp stamp = head.time();
        if (stamp != null) {
            Stamp wrapper = head.ownTime() == null ? null : head.syslogTime();
            Instant seenAt = wrapper != null && wrapper.hasZone()
                    ? Instant.ofEpochMilli(wrapper.toMillis(zone, null))
                    : envelope;
            stamp = stamp.inYearOf(seenAt != null ? seenAt : near != null ? near : arrivedAt, zone);
            long at = stamp.toMillis(zone, seenAt);
            boolean repeated =
                    stamp.repeatedIn(zone) != null || (!zone.equals(siteZone) && stamp.repeatedIn(siteZone) != null);
            Long saidAt = said == null ? null : onClockOf(at, said.toMillis(zone, null));
            return new EventTime(at, repeated ? Timing.REPEATED_HOUR : Timing.EXACT, 0, saidAt);
        }
        long offset = Math.max(raw.offset(), 0);
        Long saidAt = said == null ? null : said.inYearOf(arrivedAt, zone).toMillis(zone, envelope);
        if (envelope != null) {
            long at = envelope.toEpochMilli();
            return new EventTime(at, Timing.EXACT, offset, saidAt == null ? null : onClockOf(at, saidAt));
        }
        if (saidAt != null) {
            return new EventTime(saidAt, Timing.APPROXIMATE, offset, saidAt);
        }
        if (near != null) {
            return new EventTime(near.toEpochMilli(), Timing.APPROXIMATE, offset, null);
        }
        return raw.offset() >= 0
                ? new EventTime(offset, Timing.ORDER_ONLY, offset, null)
                : new EventTime(arrivedAt.toEpochMilli(), Timing.APPROXIMATE, 0, null);
    }

    /**
     * AT is local time and at most minutes older than its line. Any whole quarter hours between the two are a zone, a
     * repeated hour or an inferred year, and are taken out.
     */
    private static long onClockOf(long at, long saidAt) {
        return at + Math.floorMod(saidAt - at + QUARTER_HOUR / 2, QUARTER_HOUR) - QUARTER_HOUR / 2;
    }

    private static @Nullable Instant sane(@Nullable Instant time) {
        return time != null && time.isAfter(Instant.EPOCH) && time.isBefore(YEAR_10000) ? time : null;
    }
}
