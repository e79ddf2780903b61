package io.slurmcoroner.input.parse;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import org.jspecify.annotations.Nullable;

/**
 * A time as a line prints it.
 *
 * @param local its year is a stand-in unless {@code hasYear}
 * @param offset null if the line states no zone
 */
public record Stamp(
        LocalDateTime local, boolean hasYear, @Nullable ZoneOffset offset) {
    /** A leap year, so that any day fits. */
    static final int STAND_IN_YEAR = 2000;

    private static final long DAY_MILLIS = 86_400_000;
    private static final long CLOCK_SLACK_MILLIS = 120_000;

    /** Null unless the whole text is a time, as a log or {@code date} prints one. */
    public static @Nullable Stamp of(String text) {
        Cursor in = new Cursor(text, 0);
        Stamp stamp = Stamps.read(in);
        return in.atEnd() ? stamp : null;
    }

    public static Stamp of(Instant time) {
        return new Stamp(LocalDateTime.ofInstant(time, ZoneOffset.UTC), true, ZoneOffset.UTC);
    }

    public boolean hasZone() {
        return offset != null;
    }

    /** Fills in a missing year: the latest that does not put this more than a day after {@code arrival}. */
    public Stamp inYearOf(Instant arrival, ZoneId zone) {
        if (hasYear) {
            return this;
        }
        LocalDateTime latest = LocalDateTime.ofInstant(arrival.plusMillis(DAY_MILLIS), zone);
        boolean leapDay = local.getMonthValue() == 2 && local.getDayOfMonth() == 29;
        int year = latest.getYear();
        while ((leapDay && !Year.isLeap(year)) || local.withYear(year).isAfter(latest)) {
            year--;
        }
        return new Stamp(local.withYear(year), true, offset);
    }

    /** The change of the clocks that makes this time occur twice, if any. */
    public @Nullable ZoneOffsetTransition repeatedIn(ZoneId zone) {
        if (offset != null || SteadyDays.offset(zone, local.toLocalDate()) != null) {
            return null;
        }
        ZoneOffsetTransition change = zone.getRules().getTransition(local);
        return change != null && change.isOverlap() ? change : null;
    }

    /**
     * In epoch milliseconds. A time that occurs twice is the earlier one, unless {@code seenAt}, the time at which a
     * shipper saw the line, is just after the later.
     */
    public long toMillis(ZoneId zone, @Nullable Instant seenAt) {
        ZoneOffset certain = offset != null ? offset : SteadyDays.offset(zone, local.toLocalDate());
        if (certain != null) {
            return toMillis(certain);
        }
        ZoneOffsetTransition change = seenAt == null ? null : repeatedIn(zone);
        if (seenAt != null && change != null) {
            long later = toMillis(change.getOffsetAfter());
            long delay = seenAt.toEpochMilli() - later;
            if (delay >= -CLOCK_SLACK_MILLIS && delay < -change.getDuration().toMillis() - CLOCK_SLACK_MILLIS) {
                return later;
            }
        }

        return toMillis(zone.getRules().getOffset(local));
    }

    private long toMillis(ZoneOffset fixed) {
        return local.toInstant(fixed).toEpochMilli();
    }
}
