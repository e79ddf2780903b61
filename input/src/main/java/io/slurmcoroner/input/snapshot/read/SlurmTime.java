package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.parse.Stamp;
import java.time.ZoneId;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the times that Slurm's commands and {@code date} print, as epoch milliseconds. */
final class SlurmTime {
    private static final Pattern EPOCH = Pattern.compile("[1-9]\\d{8,10}");
    private static final Pattern TABLE_DATE = Pattern.compile("[A-Z][a-z]{2} [A-Z][a-z]{2} +\\d\\d? [\\d:]{8} \\d{4}");

    private SlurmTime() {}

    /** A field's value: local time, or seconds under {@code SLURM_TIME_FORMAT=%s}. Null for any other text. */
    static @Nullable Long ofField(String text, ZoneId zone) {
        return EPOCH.matcher(text).matches() ? Long.valueOf(Long.parseLong(text) * 1000) : ofLine(text, zone);
    }

    /** The time of a line that holds nothing else. */
    static @Nullable Long ofLine(String line, ZoneId zone) {
        Stamp stamp = Stamp.of(line);
        long at = stamp == null || !stamp.hasYear() ? 0 : stamp.toMillis(zone, null);
        // Slurm prints a time that was never set as the start of 1970.
        return at > 86_400_000 ? at : null;
    }

    /** Whether this is the date that {@code sinfo -l} and {@code squeue -l} print above their own table. */
    static boolean headsTable(String line) {
        return TABLE_DATE.matcher(line).matches();
    }
}
