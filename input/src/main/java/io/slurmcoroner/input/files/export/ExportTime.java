package io.slurmcoroner.input.files.export;

import io.slurmcoroner.input.envelope.EnvelopeTime;
import io.slurmcoroner.input.parse.Stamp;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a row's time: as a log or a shipper writes it, or as search tools and spreadsheets show it. */
final class ExportTime {
    private static final Pattern DATE_AND_CLOCK = Pattern.compile(
            "(?<date>.{6,30}?)(?:T|,? +(?:@ )?)"
                    + "(?<hour>\\d\\d?)(?<rest>:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?) ?(?<half>[AaPp][Mm]\\b)? ?(?<zone>[A-Z+-][\\w:+-]*)?");
    /** With any separator written as a blank, and a month's name cut to three letters. */
    private static final List<DateTimeFormatter> DATES = Stream.of(
                    "uuuu M d", "d M uuuu", "d M uu", "M d uuuu", "M d uu", "MMM d uuuu", "d MMM uuuu")
            .map(pattern -> new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT))
            .toList();

    private static final Pattern ENDINGS = Pattern.compile("(?<=\\d|[A-Za-z]{3})[a-z]+");
    private static final Pattern SEPARATORS = Pattern.compile("[-/., ]+");
    private static final DateTimeFormatter ABBREVIATION = DateTimeFormatter.ofPattern("z", Locale.US);

    private ExportTime() {}

    /**
     * A time that states no zone keeps none, so that it is read like the log's own.
     *
     * @param zone tells what an abbreviation such as CST stands for
     * @throws DateTimeException with the cause, if the text is no time or is ambiguous
     */
    static Stamp of(String text, ZoneId zone) {
        Stamp logged = Stamp.of(text);
        if (logged != null) {
            return logged;
        }
        if (text.matches("\\d[.,]\\d{1,8}[Ee]\\+?\\d+")) {
            throw new DateTimeException("a spreadsheet has rounded it");
        }
        Instant shipped = EnvelopeTime.parse(text);
        if (shipped != null) {
            return Stamp.of(shipped);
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
        return new Stamp(local, true, offset(parts.group("zone"), local, zone));
    }

    private static LocalDate date(String text) {
        String plain = SEPARATORS.matcher(ENDINGS.matcher(text).replaceAll("")).replaceAll(" ");
        TreeSet<LocalDate> readings = new TreeSet<>();
        for (DateTimeFormatter form : DATES) {
            // Asked first, since an exception for each form that does not fit would cost every row.
            ParsePosition end = new ParsePosition(0);
            TemporalAccessor fields = form.parseUnresolved(plain, end);
            boolean fits = fields != null
                    && end.getIndex() == plain.length()
                    && fields.getLong(ChronoField.MONTH_OF_YEAR) <= 12
                    && fields.getLong(ChronoField.DAY_OF_MONTH) <= 31;
            // With dots, the day comes first wherever they are written.
            if (fits && (readings.isEmpty() || !text.contains("."))) {
                readings.add(LocalDate.parse(plain, form));
            }
        }
        if (readings.size() != 1) {
            throw new DateTimeException(
                    readings.isEmpty() ? "its date has no known form" : "its day cannot be told from its month");
        }
        return readings.first();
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
