package io.slurmcoroner.views.review;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import io.slurmcoroner.views.text.SafeText;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes rows in which log text stays text. */
final class CsvRows {
    /** What a spreadsheet would take for a formula. */
    private static final Pattern FORMULA = Pattern.compile("(?U)\\s*[=+@-]");

    private final CsvWriter writer;

    CsvRows(PrintWriter out) {
        writer = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .bufferSize(0)
                .build(out);
    }

    void write(Stream<? extends @Nullable Object> values) {
        writer.writeRecord(values.map(CsvRows::cell).toList());
    }

    static String number(double hours) {
        return String.format(Locale.ROOT, "%.4f", hours);
    }

    private static String cell(@Nullable Object value) {
        String text = value == null ? "" : SafeText.of(value.toString());
        return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }
}
