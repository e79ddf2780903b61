package io.slurmcoroner.input.envelope;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks the fields of one line and makes a {@link RawLine} of them. */
final class RawLines {
    private static final Pattern CURSOR_SEQUENCE = Pattern.compile(";i=([0-9a-f]{1,15});");

    private static final Pattern OFFSET = Pattern.compile("[+-](?!00:00)(?:0\\d|1[0-4]):[0-5]\\d");

    private static final Set<String> USERS_TRANSPORTS = Set.of("syslog", "journal", "stdout");

    private RawLines() {}

    /**
     * The message as one line. Its owner can make a job log a newline and then anything, so what follows one must never
     * stand as a line of its own. The NULs that copytruncate leaves are dropped.
     */
    static String oneLine(@Nullable String message) {
        if (message == null) {
            throw new UnreadableException(
                    "no message field; name the field that holds the line in the setting field.message");
        }
        int from = 0;
        int to = message.length();
        while (from < to && message.charAt(from) <= ' ' && message.charAt(from) != 0x1B) {
            from++;
        }
        while (from < to && message.charAt(to - 1) <= ' ') {
            to--;
        }
        if (to - from > EnvelopeLimits.LINE_CHARS) {
            throw tooLong();
        }
        String line = message.substring(from, to).replace("\n", "\\n").replace("\r", "\\r");
        if (line.length() > EnvelopeLimits.LINE_CHARS) {
            throw tooLong();
        }
        return line;
    }

    private static UnreadableException tooLong() {
        return new UnreadableException(
                "a line of over " + EnvelopeLimits.LINE_CHARS + " characters; send one log line a message");
    }

    static RawLine of(LineFields fields, RecordOrigin origin) {
        String message = oneLine(fields.get(FieldRole.MESSAGE));
        String host = fields.get(FieldRole.HOST);
        if (host == null && !TextEnvelope.hasSyslogHeader(message)) {
            host = origin.host();
        }
        String tag = fields.get(FieldRole.TAG);
        return new RawLine(
                message,
                host,
                cluster(fields.get(FieldRole.CLUSTER), origin),
                fields.get(FieldRole.FILE),
                tag == null ? null : vouchedFor(program(tag), fields.get(FieldRole.TRANSPORT)),
                pid(fields.get(FieldRole.PID), tag),
                offset(fields),
                EnvelopeTime.parse(fields.get(FieldRole.TIME)),
                EnvelopeTime.parse(fields.get(FieldRole.NEAR_TIME)),
                zone(fields),
                "true".equals(fields.get(FieldRole.BACKFILL)));
    }

    /** Falling back on the default cluster would join the jobs of two clusters. */
    private static @Nullable String cluster(@Nullable String own, RecordOrigin origin) {
        String cluster = own != null ? own : origin.cluster();
        if (cluster != null && !Names.isCluster(cluster)) {
            throw new UnreadableException(
                    "a bad cluster name; use up to 64 letters, digits, dots, dashes and underscores");
        }
        return cluster;
    }

    /** rsyslog and syslog-ng write their time with the host's offset. In UTC it may be any exporter's. */
    private static @Nullable ZoneId zone(LineFields fields) {
        String name = fields.get(FieldRole.TIMEZONE);
        String time = fields.get(FieldRole.TIME);
        if (name == null && time != null && fields.format() == EnvelopeFormat.SYSLOG_JSON) {
            Matcher offset = OFFSET.matcher(time).region(time.length() - "+01:00".length(), time.length());
            name = offset.matches() ? offset.group() : null;
        }
        try {
            // The exception would copy the name, once for each line of a batch.
            return name == null ? null : ZoneId.of(name.length() > 64 ? "" : name);
        } catch (DateTimeException e) {
            throw new UnreadableException("an unknown timezone; use a name such as UTC or Europe/Berlin, or an offset");
        }
    }

    /** Anyone can log under the kernel's tag, but the journal says how an entry came in, and no writer can change that. */
    private static String vouchedFor(String program, @Nullable String transport) {
        boolean byUser = transport != null && USERS_TRANSPORTS.contains(transport);
        return byUser && program.equals("kernel") ? "not-the-kernel" : program;
    }

    /** A whole syslog tag is {@code slurmstepd[8740]:}. */
    private static String program(String tag) {
        int bracket = tag.lastIndexOf('[');
        boolean withPid = bracket > 0 && pidInTag(tag) > 0;
        return withPid ? tag.substring(0, bracket) : tag.endsWith(":") ? tag.substring(0, tag.length() - 1) : tag;
    }

    private static long pid(@Nullable String pid, @Nullable String tag) {
        return pid != null ? Names.number(pid) : tag != null ? pidInTag(tag) : 0;
    }

    private static long pidInTag(String tag) {
        int open = tag.lastIndexOf('[');
        int close = tag.lastIndexOf(']');
        return open >= 0 && close > open ? Math.max(0, Names.number(tag.substring(open + 1, close))) : 0;
    }

    /** A cursor's sequence number keeps the journal's order. */
    private static long offset(LineFields fields) {
        String offset = fields.get(FieldRole.OFFSET);
        String cursor = fields.get(FieldRole.CURSOR);
        if (offset != null || cursor == null) {
            return offset == null ? -1 : Names.number(offset);
        }
        Matcher sequence = CURSOR_SEQUENCE.matcher(cursor);
        return sequence.find() ? Long.parseLong(sequence.group(1), 16) : Integer.toUnsignedLong(cursor.hashCode());
    }
}
