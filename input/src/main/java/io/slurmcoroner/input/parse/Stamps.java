package io.slurmcoroner.input.parse;

import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the times that Slurm, syslog, journalctl and dmesg print. */
final class Stamps {
    /** How each month begins in English and in the commonest other languages of journalctl. */
    private static final List<String> MONTHS = List.of(
            "jan ene gen янв sty",
            "feb fév fev фев lut",
            "mar mär mrz mrt maa мар",
            "apr avr abr апр kwi",
            "may mai mag mei maj мая май",
            "jun juin giu июн cze",
            "jul juil lug июл lip",
            "aug aoû ago авг sie",
            "sep set сен wrz",
            "oct okt ott out окт paź",
            "nov ноя lis",
            "dec dez déc dic des дек gru");

    private static final String ENGLISH = "JanFebMarAprMayJunJulAugSepOctNovDec";
    private static final String[] WEEKDAYS = {"Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "};
    private static final int MAX_MONTH_LENGTH = 9;

    private Stamps() {}

    /** The time at the cursor, which moves only if there is one. */
    static @Nullable Stamp read(Cursor in) {
        int start = in.at;
        Stamp stamp =
                Cursor.isDigit(in.peek()) && Cursor.isDigit(in.peek(3)) && in.peek(4) == '-' ? iso(in) : named(in);
        if (stamp == null) {
            in.at = start;
        }
        return stamp;
    }

    /** {@code 2024-03-05T10:15:02.123+01:00}; the fraction and the zone may be missing. */
    private static @Nullable Stamp iso(Cursor in) {
        int year = in.digits(4);
        int month = in.take('-') ? in.digits(2) : -1;
        int day = in.take('-') ? in.digits(2) : -1;
        int second = in.take('T') || in.take(' ') ? secondOfDay(in) : -1;
        int millis = fraction(in, false);
        return year < 1970 ? null : stamp(year, true, month, day, second, millis, zone(in));
    }

    /** {@code Mar  5 10:15:02}, perhaps with a weekday, a fraction or a year. */
    private static @Nullable Stamp named(Cursor in) {
        boolean weekday = in.peek(3) == ' ' && in.takeAny(WEEKDAYS);
        if (weekday && in.peek(4) == '-') {
            Stamp full = iso(in);
            return full != null && in.take(" UTC") ? new Stamp(full.local(), true, ZoneOffset.UTC) : zoneName(in, full);
        }
        int nameStart = in.at;
        while (in.peek() > ' ' && in.at - nameStart <= MAX_MONTH_LENGTH) {
            in.at++;
        }
        int nameEnd = in.at;
        in.skipSpaces();
        long day = in.number();
        int second = day > 0 && day <= 31 && in.take(' ') ? secondOfDay(in) : -1;
        if (second < 0) {
            return null;
        }
        int millis = fraction(in, true);
        String zone = weekday ? zoneBeforeYear(in) : "";
        boolean hasYear = weekday && in.peek() == ' ' && Cursor.isDigit(in.peek(1)) && in.take(' ');
        int year = hasYear ? in.digits(4) : Stamp.STAND_IN_YEAR;
        int month = month(in.text.substring(nameStart, nameEnd));
        return year < 1970
                ? null
                : stamp(year, hasYear, month, (int) day, second, millis, zone.equals("UTC") ? ZoneOffset.UTC : null);
    }

    /** {@code date} prints an abbreviation between the clock and the year. */
    private static String zoneBeforeYear(Cursor in) {
        int length = 0;
        while (in.peek(length + 1) >= 'A' && in.peek(length + 1) <= 'Z') {
            length++;
        }
        boolean found = length >= 3 && length <= 5 && in.peek(length + 1) == ' ' && Cursor.isDigit(in.peek(length + 2));
        return found && in.take(' ') ? in.word() : "";
    }

    /** Skips an abbreviation such as CET, which several zones share. */
    private static @Nullable Stamp zoneName(Cursor in, @Nullable Stamp stamp) {
        if (in.take(' ')) {
            in.at = in.endOfWord();
        }
        return stamp;
    }

    private static int month(String name) {
        int english = name.length() == 3 ? ENGLISH.indexOf(name) : -1;
        if (english % 3 == 0) {
            return english / 3 + 1;
        }
        if (name.endsWith("월") || name.endsWith("月")) {
            return name.length() <= 3 ? (int) new Cursor(name, 0).number() : -1;
        }
        String lower = name.toLowerCase(Locale.ROOT);
        for (int month = 0; month < MONTHS.size(); month++) {
            for (String start : MONTHS.get(month).split(" ", -1)) {
                if (lower.startsWith(start) && lower.indexOf(':') < 0) {
                    return month + 1;
                }
            }
        }
        return -1;
    }

    /** Skips a time of day that has no date. */
    static boolean skipClock(Cursor in) {
        int start = in.at;
        if (in.peek(2) != ':' || secondOfDay(in) < 0) {
            return in.backTo(start);
        }
        fraction(in, false);
        return true;
    }

    private static int secondOfDay(Cursor in) {
        int hour = in.digits(2);
        int minute = in.take(':') ? in.digits(2) : -1;
        int second = in.take(':') ? in.digits(2) : -1;
        boolean valid = hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second <= 60;
        return valid ? hour * 3600 + minute * 60 + Math.min(second, 59) : -1;
    }

    private static int fraction(Cursor in, boolean mayBeThreadId) {
        if ((in.peek() != '.' && in.peek() != ',') || !Cursor.isDigit(in.peek(1))) {
            return 0;
        }
        int start = ++in.at;
        long value = Math.max(in.number(), 0);
        int digits = in.at - start;
        // LogTimeFormat=thread_id prints microseconds with no zeros in front, and then a pid.
        if (mayBeThreadId && digits <= 6 && endOfThread(in) >= 0) {
            digits = 6;
        }
        for (; digits > 3; digits--) {
            value /= 10;
        }
        for (; digits < 3; digits++) {
            value *= 10;
        }
        return (int) value;
    }

    /** Where {@code   28730 slurmstepd   0x7f3a5c0} ends, if that is what follows; else -1. */
    static int endOfThread(Cursor from) {
        Cursor in = new Cursor(from.text, from.at);
        in.skipSpaces();
        if (in.at == from.at || in.number() == Cursor.NONE || in.peek() != ' ') {
            return -1;
        }
        int address = in.text.indexOf(" 0x", in.at);
        if (address < 0 || address - in.at > 24) {
            return -1;
        }
        in.at = address + 3;
        while (Character.digit(in.peek(), 16) >= 0) {
            in.at++;
        }
        return in.at;
    }

    private static @Nullable ZoneOffset zone(Cursor in) {
        if (in.take('Z')) {
            return ZoneOffset.UTC;
        }
        int start = in.at;
        int sign = in.take('+') ? 1 : in.take('-') ? -1 : 0;
        int hours = sign == 0 ? -1 : in.digits(2);
        if (hours < 0 || hours > 17) {
            in.at = start;
            return null;
        }
        if (in.peek() == ':' && Cursor.isDigit(in.peek(1))) {
            in.at++;
        }
        int minutes = Math.min(Math.max(in.digits(2), 0), 59);
        return ZoneOffset.ofTotalSeconds(sign * (hours * 3600 + minutes * 60));
    }

    private static @Nullable Stamp stamp(
            int year, boolean hasYear, int month, int day, int second, int millis, @Nullable ZoneOffset offset) {
        if (second < 0
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))) {
            return null;
        }
        LocalDateTime local =
                LocalDateTime.of(year, month, day, second / 3600, second / 60 % 60, second % 60, millis * 1_000_000);
        return new Stamp(local, hasYear, offset);
    }
}
