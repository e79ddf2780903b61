package io.slurmcoroner.input.files.export;

import io.slurmcoroner.input.envelope.EnvelopeTime;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites a time as search tools and spreadsheets show it into one that a syslog header can have. */
final class ExportTime {
    private static final Pattern SYSLOG = Pattern.compile("[A-Z][a-z]{2} +\\d\\d? \\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?");
    private static final Pattern DATE_AND_CLOCK = Pattern.compile(
            "(?<date>.{6,30}?)(?:T|,? +(?:@ )?)"
                    + "(?<hour>\\d\\d?)(?<rest>:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?) ?(?<half>[AaPp][Mm]\\b)? ?(?<zone>[A-Z+-][\\w:+-]*)?");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4}|\\d\\d)");
    private static final Pattern MONTH_FIRST =
            Pattern.compile("(?<month>[A-Za-z]{3})[a-z.]* +(?<day>\\d\\d?)[a-z,]* (?<year>\\d{4})");
    private static final Pattern DAY_FIRST =
            Pattern.compile("(?<day>\\d\\d?)[ -](?<month>[A-Za-z]{3})[a-z]*[ -](?<year>\\d{4})");
    private static final String MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec";
    private static final DateTimeFormatter ABBREVIATION = DateTimeFormatter.ofPattern("z", Locale.US);

    private ExportTime() {}

    /**
     * A time that states no zone keeps none, so that it is read like the log's own.
     *
     * @param zone tells what an abbreviation such as CST stands for
     * @throws DateTimeException with the cause, if the text is no time or is ambiguous
     */
    static String of(String text, ZoneId zone) {
        if (text.matches("\\d[.,]\\d{1,8}[Ee]\\+?\\d+")) {
            throw new DateTimeException("a spreadsheet has rounded it");
        }
        Instant instant =
                text.length() > 4 && text.charAt(4) == '-' && !text.endsWith("Z") ? null : EnvelopeTime.parse(text);
        if (instant != null) {
            return instant.toString();
        }
        if (SYSLOG.matcher(text).matches()) {
            return text;
        }
        Matcher parts = DATE_AND_CLOCK.matcher(text.replaceAll("\\h", " "));
        if (!parts.matches()) {
            throw new DateTimeException("it is no date with hours, minutes and seconds");
        }
        int hour = Integer.parseInt(parts.group("hour"));
        if (parts.group("half") != null) {
            hour = hour % 12 + (parts.group("half").equalsIgnoreCase("pm") ? 12 : 0);
        }
        LocalDateTime local = date(parts.group("date"))
                .atTime(LocalTime.parse("00" + parts.group("rest").replace(',', '.'))
                        .withHour(hour));
        ZoneOffset offset = offset(parts.group("zone"), local, zone);
        return offset == null
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local)
                : local.toInstant(offset).toString();
    }

    private static LocalDate date(String text) {
        Matcher iso = YEAR_FIRST.matcher(text);
        if (iso.matches()) {
            return LocalDate.of(number(iso, 1), number(iso, 2), number(iso, 3));
        }
        Matcher numbers = YEAR_LAST.matcher(text);
        if (numbers.matches()) {
            int first = number(numbers, 1);
            int second = number(numbers, 3);
            int year = number(numbers, 4) + (number(numbers, 4) < 100 ? 2000 : 0);
            boolean dayFirst = numbers.group(2).equals(".") || first > 12;
            if (!dayFirst && second <= 12 && first != second) {
                throw new DateTimeException("its day cannot be told from its month");
            }
            return dayFirst ? LocalDate.of(year, second, first) : LocalDate.of(year, first, second);
        }
        return Stream.of(MONTH_FIRST.matcher(text), DAY_FIRST.matcher(text))
                .filter(named -> named.matches() && month(named) > 0)
                .map(named -> LocalDate.of(
                        Integer.parseInt(named.group("year")), month(named), Integer.parseInt(named.group("day"))))
                .findFirst()
                .orElseThrow(() -> new DateTimeException("its date has no known form"));
    }

    private static int month(Matcher named) {
        return Math.floorDiv(MONTHS.indexOf(named.group("month").toLowerCase(Locale.ROOT)), 4) + 1;
    }

    private static int number(Matcher found, int group) {
        return Integer.parseInt(found.group(group));
    }

    private static @Nullable ZoneOffset offset(@Nullable String stated, LocalDateTime local, ZoneId zone) {
        if (stated == null) {
            return null;
        }
        if (stated.matches("Z|[+-].*|(?:UTC|GMT).*")) {
            return ZoneId.of(stated).getRules().getOffset(local);
        }
        return zone.getRules().getValidOffsets(local).stream()
                .filter(offset -> ABBREVIATION
                        .format(local.toInstant(offset).atZone(zone))
                        .equals(stated))
                .findFirst()
                .orElseThrow(() -> new DateTimeException(
                        stated + " is not the time of " + zone + "; give the --timezone that it belongs to"));
    }
}
