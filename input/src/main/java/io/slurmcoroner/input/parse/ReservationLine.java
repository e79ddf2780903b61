package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.Details;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The keys of a reservation's line, whose order changes between releases. */
final class ReservationLine {
    private ReservationLine() {}

    /** The value of the first such key; a comment, which a user can write, comes after those that matter. */
    static @Nullable String value(String line, String key) {
        int at = line.indexOf(" " + key + "=");
        if (at < 0) {
            return null;
        }
        int from = at + key.length() + " =".length();
        String value = line.substring(from, new Cursor(line, from).endOfWord());
        return value.isEmpty() || value.equals("(null)") ? null : value;
    }

    static Details.@Nullable Reserved times(String line, ZoneId zone) {
        Long start = time(line, "start", zone);
        Long end = time(line, "end", zone);
        return start == null || end == null ? null : new Details.Reserved(start, end);
    }

    private static @Nullable Long time(String line, String key, ZoneId zone) {
        String value = value(line, key);
        Stamp stamp = value == null ? null : Stamps.read(new Cursor(value + " ", 0));
        return stamp == null || !stamp.hasYear() ? null : stamp.toMillis(zone, null);
    }
}
