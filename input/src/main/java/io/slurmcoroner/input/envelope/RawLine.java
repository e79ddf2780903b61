package io.slurmcoroner.input.envelope;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * One line out of its envelope or its file, with what the carrier knew about it.
 *
 * @param message the line as it was logged, with its time or syslog header if it has one
 * @param tag the syslog identifier, where the envelope gives it apart from the message
 * @param pid the writer's pid, or 0
 * @param offset the byte offset in its file, a number that stands for its journal cursor, or -1
 * @param time the envelope's time
 * @param nearTime for a line with no time, that of a line near it in its file
 * @param timezone the zone of the line's own time, if not the cluster's
 */
public record RawLine(
        String message,
        @Nullable String host,
        @Nullable String cluster,
        @Nullable String file,
        @Nullable String tag,
        long pid,
        long offset,
        @Nullable Instant time,
        @Nullable Instant nearTime,
        @Nullable ZoneId timezone,
        boolean backfill) {

    /** A line that nothing is known about. */
    public static RawLine of(String message) {
        return new RawLine(message, null, null, null, null, 0, -1, null, null, null, false);
    }
}
