package io.slurmcoroner.input.parse;

import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import org.jspecify.annotations.Nullable;

/** Remembers a zone's offset for a day on which the clocks do not change, since asking its rules is slow. */
final class SteadyDays {
    private record Day(
            ZoneId zone, LocalDate date, @Nullable ZoneOffset offset) {}

    /** Threads may overwrite each other's entries, which are immutable, so the worst outcome is a second look-up. */
    private static final @Nullable Day[] RECENT = new Day[32];

    private SteadyDays() {}

    /** The offset of that whole day, or null if the clocks change on it or next to it. */
    static @Nullable ZoneOffset offset(ZoneId zone, LocalDate date) {
        if (zone instanceof ZoneOffset fixed) {
            return fixed;
        }
        int slot = Math.floorMod(date.getDayOfMonth() + zone.hashCode(), RECENT.length);
        Day day = RECENT[slot];
        if (day == null || !day.date().equals(date) || !day.zone().equals(zone)) {
            ZoneRules rules = zone.getRules();
            ZoneOffset before = rules.getOffset(date.minusDays(1).atStartOfDay());
            ZoneOffset after = rules.getOffset(date.plusDays(2).atStartOfDay());
            day = new Day(zone, date, before.equals(after) ? before : null);
            RECENT[slot] = day;
        }
        return day.offset();
    }
}
