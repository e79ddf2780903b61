package io.slurmcoroner.input.envelope;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads a shipper's time: ISO 8601 with a zone, or epoch seconds, milliseconds, microseconds or nanoseconds. */
public final class EnvelopeTime {
    private static final int SECONDS_END = "2026-03-02T03:14:07".length();
    private static final int NANO_DIGITS = 9;

    private EnvelopeTime() {}

    /** Rules out syslog's dates, which have no year, and the zero that stands for no time. */
    static boolean looksLikeOne(String text) {
        return text.length() >= 10 && text.length() <= 40 && text.charAt(0) > '0' && text.charAt(0) <= '9';
    }

    public static @Nullable Instant parse(@Nullable String text) {
        if (text == null || !looksLikeOne(text)) {
            return null;
        }
        try {
            return text.charAt(4) == '-' ? iso(text) : epoch(text);
        } catch (DateTimeException | NumberFormatException | IndexOutOfBoundsException e) {
            return null;
        }
    }

    /** By hand, because DateTimeFormatter would take as long as the rest of the record. */
    private static Instant iso(String text) {
        long seconds = LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10))
                .atTime(digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, SECONDS_END))
                .toEpochSecond(ZoneOffset.UTC);
        int zone = text.charAt(SECONDS_END) == '.' ? endOfDigits(text, SECONDS_END + 1) : SECONDS_END;
        int offset = text.charAt(zone) == 'Z'
                ? 0
                : ZoneOffset.of(text.substring(zone)).getTotalSeconds();
        return Instant.ofEpochSecond(seconds - offset, nanos(text, SECONDS_END + 1, zone));
    }

    /** Epoch seconds have ten digits from 2001 to 2286, so whatever follows them is the fraction in any unit. */
    private static @Nullable Instant epoch(String text) {
        if (text.indexOf('e') > 0 || text.indexOf('E') > 0) {
            double value = Double.parseDouble(text);
            return value >= 1e9 && value < 1e10 ? Instant.ofEpochMilli(Math.round(value * 1000)) : null;
        }
        int whole = endOfDigits(text, 0);
        if (whole < 10 || whole > 19 || (whole - 10) % 3 != 0) {
            return null;
        }
        long fraction = whole == 10 ? nanos(text, 11, text.length()) : nanos(text, 10, whole);
        return Instant.ofEpochSecond(Long.parseLong(text, 0, 10, 10), fraction);
    }

    private static long nanos(String text, int from, int to) {
        long nanos = 0;
        for (int i = from; i < from + NANO_DIGITS; i++) {
            nanos = nanos * 10 + (i < to ? digits(text, i, i + 1) : 0);
        }
        return nanos;
    }

    private static int digits(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }

    private static int endOfDigits(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }
}
