package io.slurmcoroner.views.text;

import io.slurmcoroner.input.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Times as people read them, in the zone that they chose. */
public final class Times {
    private static final ZoneId UTC_ZONE = ZoneId.of("UTC");
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT);

    public static final Times UTC = new Times(UTC_ZONE);

    private final ZoneId zone;

    public Times(ZoneId zone) {
        ZoneId plain = zone.normalized();
        this.zone = plain.equals(ZoneOffset.UTC) ? UTC_ZONE : plain;
    }

    public ZoneId zone() {
        return zone;
    }

    /** Such as {@code UTC} or {@code CEST}. */
    public String zoneAt(Instant time) {
        // Loading the names of the zones takes longer than a small analysis.
        return zone.equals(UTC_ZONE)
                ? "UTC"
                : DateTimeFormatter.ofPattern("z", Locale.ENGLISH).format(time.atZone(zone));
    }

    /** Such as {@code 2026-03-05 10:15:02 UTC}. */
    public String full(Instant time) {
        return date(time) + " " + clock(time) + " " + zoneAt(time);
    }

    /** Such as {@code 2026-03-05 10:15}, for a column whose zone is named once. */
    public String minute(Instant time) {
        return date(time) + " " + clock(time).substring(0, 5);
    }

    /** Such as {@code 2026-03-05 10:15 UTC}. */
    public String minuteWithZone(Instant time) {
        return minute(time) + " " + zoneAt(time);
    }

    /** Such as {@code 2026-03-05 10:15 to 11:40 UTC}. */
    public String range(Instant from, Instant to) {
        String start = zoneAt(from).equals(zoneAt(to)) ? minute(from) : minuteWithZone(from);
        String end = minuteWithZone(to);
        return start + " to " + (date(to).equals(date(from)) ? end.substring(end.indexOf(' ') + 1) : end);
    }

    public String date(Instant time) {
        return time.atZone(zone).toLocalDate().toString();
    }

    public String clock(Instant time) {
        return preciseClock(time).substring(0, 8);
    }

    public String preciseClock(Instant time) {
        return CLOCK.format(time.atZone(zone));
    }

    /** The time, without its date if that is the date of a time that the reader has just seen. */
    public String near(Instant time, @Nullable Instant seen) {
        return seen != null && date(seen).equals(date(time)) ? clock(time) : full(time);
    }

    public static String between(Instant from, Instant to) {
        return Text.took(Duration.between(from, to).toMillis());
    }

    public static Instant later(Instant a, Instant b) {
        return a.isAfter(b) ? a : b;
    }

    public static Instant earlier(Instant a, Instant b) {
        return a.isBefore(b) ? a : b;
    }
}
