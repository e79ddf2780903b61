package io.slurmcoroner.input.snapshot.read;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the times that Slurm's commands and {@code date} print, as epoch milliseconds. */
final class SlurmTime {
    private static final Pattern EPOCH = Pattern.compile("[1-9]\\d{8,10}");
    private static final Pattern ISO = Pattern.compile(
            "([12]\\d{3}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d:\\d\\d)([.,]\\d{1,9})?(Z|[+-]\\d\\d(?::?\\d\\d)?)?");
    private static final Pattern NAMED = Pattern.compile(
            "[A-Z][a-z]{2} ([A-Z][a-z]{2}) +(\\d\\d?) (\\d\\d:\\d\\d:\\d\\d)(?: ([A-Z]{3,5}))? ([12]\\d{3})");
    private static final DateTimeFormatter NAMED_FORMAT =
            DateTimeFormatter.ofPattern("MMM d HH:mm:ss uuuu", Locale.ENGLISH);

    private SlurmTime() {}

    /** A field's value: local time, or seconds under {@code SLURM_TIME_FORMAT=%s}. Null for any other text. */
    static @Nullable Long ofField(String text, ZoneId zone) {
        return EPOCH.matcher(text).matches() ? Long.valueOf(Long.parseLong(text) * 1000) : iso(text, zone);
    }

    /** The time of a line that holds nothing else. */
    static @Nullable Long ofLine(String line, ZoneId zone) {
        Matcher named = NAMED.matcher(line);
        if (!named.matches()) {
            return iso(line, zone);
        }
        try {
            String local = String.join(" ", named.group(1), named.group(2), named.group(3), named.group(5));
            // Several zones share each other abbreviation.
            return millis(
                    LocalDateTime.parse(local, NAMED_FORMAT), "UTC".equals(named.group(4)) ? ZoneOffset.UTC : zone);
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }

    /** Whether this is the date that {@code sinfo -l} and {@code squeue -l} print above their own table. */
    static boolean headsTable(String line) {
        Matcher named = NAMED.matcher(line);
        return named.matches() && named.group(4) == null;
    }

    private static @Nullable Long iso(String text, ZoneId zone) {
        Matcher time = ISO.matcher(text);
        if (!time.matches()) {
            return null;
        }
        try {
            String fraction = time.group(3) == null ? "" : time.group(3).replace(',', '.');
            long at = millis(
                    LocalDateTime.parse(time.group(1) + "T" + time.group(2) + fraction),
                    time.group(4) == null ? zone : ZoneOffset.of(time.group(4)));
            // Slurm prints a time that was never set as the start of 1970.
            return at > 86_400_000 ? at : null;
        } catch (DateTimeException noSuchDay) {
            return null;
        }
    }

    private static long millis(LocalDateTime local, ZoneId zone) {
        return local.atZone(zone).toInstant().toEpochMilli();
    }
}
