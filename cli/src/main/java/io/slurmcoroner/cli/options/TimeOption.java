package io.slurmcoroner.cli.options;

import io.slurmcoroner.cli.settings.Setting;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.views.text.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The value of {@code --since} or {@code --until}: an age, a month, a day, or a time with or without a zone. A month or
 * a day stands for its first moment in both, so that {@code --since 2026-11 --until 2026-12} is November.
 */
public final class TimeOption {
    /** For the help of {@code --since}. */
    public static final String FORMS = "12h, 7d, yesterday, 2026-03, 2026-03-05 or 2026-03-05T10:15";

    /** For the help of {@code --until}. */
    public static final String UNTIL =
            "A day or month means its start, so it is left out: to include 2026-11-30," + " write 2026-12-01.";

    private static final String CLOCK = "(?<clock>\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)";
    private static final Pattern DATE = Pattern.compile("(?<year>\\d{4})[-/.](?<month>\\d\\d?)(?:[-/.](?<day>\\d\\d?)"
            + "(?:[Tt _]" + CLOCK + " ?(?<zone>[A-Za-z+-][^\\[]*)?(?:\\[.+])?)?)?");
    private static final Pattern NEAR_DAY = Pattern.compile("(?<day>today|yesterday)? ?" + CLOCK + "?");
    private static final Pattern AGE = Pattern.compile("(?i)(?:now ?)?-? ?(?<age>\\d.*?[a-z])(?: ago)?");
    private static final Pattern MONTHS = Pattern.compile("(?i)(\\d{1,4}) ?(?:(mo|months?)|y|years?)");

    private TimeOption() {}

    public static Instant parse(String option, String text, ZoneId zone, Instant now) {
        try {
            // Slurm's logs have their times in brackets.
            return parse(text.strip().replaceFirst("^\\[(.*)]$", "$1"), now.atZone(zone))
                    .toInstant();
        } catch (DateTimeException | IllegalArgumentException e) {
            throw Failure.usage("bad value for " + option + " (\"" + text + "\"): " + e.getMessage());
        }
    }

    private static ZonedDateTime parse(String text, ZonedDateTime now) {
        Matcher date = DATE.matcher(text);
        Matcher near = NEAR_DAY.matcher(text.toLowerCase(Locale.ROOT));
        Matcher age = AGE.matcher(text);
        if (text.equalsIgnoreCase("now")) {
            return now;
        }
        if (date.matches()) {
            LocalDate day = LocalDate.of(
                    Integer.parseInt(date.group("year")),
                    Integer.parseInt(date.group("month")),
                    date.group("day") == null ? 1 : Integer.parseInt(date.group("day")));
            ZonedDateTime shown = on(day, date, now.getZone());
            String zone = date.group("zone");
            // The output names its zone as CEST or PST, which tells also the two hours apart that autumn repeats.
            return zone == null
                    ? shown
                    : Stream.of(shown, shown.withLaterOffsetAtOverlap())
                            .filter(each -> new Times(now.getZone())
                                    .zoneAt(each.toInstant())
                                    .equalsIgnoreCase(zone))
                            .findFirst()
                            .orElseGet(() -> on(day, date, Setting.zone(zone)));
        }
        if (!text.isEmpty() && near.matches()) {
            return on(now.toLocalDate().minusDays("yesterday".equals(near.group("day")) ? 1 : 0), near, now.getZone());
        }
        if (age.matches()) {
            Matcher months = MONTHS.matcher(age.group("age"));
            return months.matches()
                    ? now.minusMonths(Long.parseLong(months.group(1)) * (months.group(2) == null ? 12 : 1))
                    : now.minus(Setting.duration(age.group("age")));
        }
        throw new IllegalArgumentException(
                (text.matches("\\d\\d?[-/.]\\d\\d?[-/.]\\d.*") ? "the year must come first; " : "") + "write " + FORMS);
    }

    private static ZonedDateTime on(LocalDate day, Matcher found, ZoneId zone) {
        String clock = found.group("clock");
        return clock == null
                ? day.atStartOfDay(zone)
                : day.atTime(LocalTime.parse(clock.charAt(1) == ':' ? "0" + clock : clock))
                        .atZone(zone);
    }
}
