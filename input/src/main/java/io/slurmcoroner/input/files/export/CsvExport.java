package io.slurmcoroner.input.files.export;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.slurmcoroner.input.envelope.FieldRole;
import io.slurmcoroner.input.envelope.RankedRole;
import io.slurmcoroner.input.parse.Sieve;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table with a header, as Kibana, Splunk, Graylog and spreadsheets save it. */
final class CsvExport implements Export.ExportReader {
    private static final List<String> SEPARATORS = List.of(",", ";", "\t", "|");
    private static final int LONGEST_CELL = 4 << 20;
    private static final int SAMPLE_ROWS = 10;

    private final String separator;
    private final boolean padded;
    private final ExportColumns columns;

    private CsvExport(String separator, String sample, ExportColumns columns) {
        this.padded = isPadded(sample, separator);
        this.separator = separator;
        this.columns = columns;
    }

    /** Null unless {@code line}, with which {@code text} begins, is a header. */
    static @Nullable CsvExport withHeader(String line, String text, ExportColumns columns) {
        if (line.matches("\"?(_raw|message)\"?") && text.contains("\n\"")) {
            return new CsvExport(",", text, columns);
        }
        for (String separator : SEPARATORS) {
            String[] names = line.split(Pattern.quote(separator), -1);
            List<FieldRole> roles = Arrays.stream(names)
                    .map(columns::roleOf)
                    .filter(Objects::nonNull)
                    .map(RankedRole::role)
                    .toList();
            if (names.length < 2 || roles.isEmpty() || Arrays.stream(names).anyMatch(ExportRow::isLogLine)) {
                continue;
            }
            List<List<String>> rows = sample(text, separator);
            boolean named = roles.size() > 1 && roles.contains(FieldRole.MESSAGE);
            if (named || rows.stream().anyMatch(row -> row.size() == rows.get(0).size() && logLineIn(row) >= 0)) {
                return new CsvExport(separator, text, columns);
            }
        }
        return null;
    }

    /** Whether log lines have further cells behind them, which reading line by line would take for their ends. */
    static boolean lacksHeader(String text) {
        for (String separator : SEPARATORS) {
            List<List<String>> rows = text.contains(separator) ? sample(text, separator) : List.of();
            // A plain log has commas of its own.
            int least = separator.equals("\t") || text.startsWith("\"") || beginsWithNames(rows) ? 0 : 1;
            long tabular = rows.stream()
                    .filter(row -> logLineIn(row) >= least
                            && row.size() == rows.get(rows.size() - 1).size())
                    .filter(row -> !String.join("", row.subList(logLineIn(row) + 1, row.size()))
                            .isBlank())
                    .count();
            if (tabular > 1 && tabular * 2 > rows.size()) {
                return true;
            }
        }
        return false;
    }

    /** A header in words that are not known. */
    private static boolean beginsWithNames(List<List<String>> rows) {
        return !rows.isEmpty()
                && rows.get(0).size() == rows.get(rows.size() - 1).size()
                && rows.get(0).stream().allMatch(cell -> cell.matches("\\S+( \\S+)?"));
    }

    private static int logLineIn(List<String> row) {
        return IntStream.range(0, row.size())
                .filter(cell -> ExportRow.isLogLine(row.get(cell).strip()))
                .findFirst()
                .orElse(-1);
    }

    private static List<List<String>> sample(String text, String separator) {
        try {
            return open(new StringReader(text), separator, isPadded(text, separator)).stream()
                    .map(CsvRecord::getFields)
                    .filter(row -> !String.join("", row).isBlank())
                    .limit(SAMPLE_ROWS)
                    .toList();
        } catch (CsvParseException noTable) {
            return List.of();
        }
    }

    private static boolean isPadded(String sample, String separator) {
        return !separator.equals("\t") && (sample.contains(separator + " \"") || sample.contains("\n \""));
    }

    /** The library forgives blanks around quotes or stray quotes in a cell, but not both at once. */
    private static CsvReader<CsvRecord> open(Reader text, String separator, boolean padded) {
        return CsvReader.builder()
                .fieldSeparator(separator.charAt(0))
                .allowExtraFields(true)
                .allowMissingFields(true)
                .allowExtraCharsAfterClosingQuote(!padded)
                .trimWhitespacesAroundQuotes(padded)
                .maxBufferSize(LONGEST_CELL)
                .ofCsvRecord(text);
    }

    @Override
    public void read(InputStream text, RowSink rows) throws IOException {
        List<String> header = null;
        try {
            for (CsvRecord record : open(new InputStreamReader(text, StandardCharsets.UTF_8), separator, padded)) {
                List<String> cells = record.getFields();
                // Exports that were joined into one file need not have the same columns.
                if (header == null || isHeader(cells)) {
                    header = cells;
                } else {
                    row(header, cells, rows, record.getStartingLineNumber());
                }
            }
        } catch (UncheckedIOException e) {
            throw new IOException(e.getCause() == null ? null : e.getCause().getMessage(), e);
        } catch (CsvParseException e) {
            throw new IOException("a quote is never closed, or a row is endless; export it again", e);
        }
    }

    private boolean isHeader(List<String> cells) {
        ExportRow names = new ExportRow(columns);
        return cells.size() > 1
                && cells.stream().noneMatch(cell -> cell.length() > 60 || ExportRow.isLogLine(cell))
                && cells.stream().anyMatch(names::isMessage)
                && cells.stream().filter(cell -> columns.roleOf(cell) != null).count() > 1;
    }

    private void row(List<String> header, List<String> given, RowSink rows, long number) {
        ExportRow row = new ExportRow(columns);
        List<String> cells = new ArrayList<>(given);
        while (cells.size() > header.size() && cells.get(cells.size() - 1).isBlank()) {
            cells.remove(cells.size() - 1);
        }
        int last = header.size() - 1;
        if (cells.size() > header.size() && row.isMessage(header.get(last)) && ExportRow.isLogLine(cells.get(last))) {
            // A tool that quotes nothing leaves the separators of a message in the last column as they are.
            cells.set(last, String.join(separator, cells.subList(last, cells.size())));
        } else if (cells.size() != header.size() && !lacksOnlyEmptyCells(header, cells, row)) {
            ExportRow.lose(
                    rows,
                    number,
                    String.join(separator, cells),
                    "has " + cells.size() + " cells, but the header has " + header.size()
                            + "; export it again, with quotes around the values");
            return;
        }
        for (int i = 0; i < Math.min(header.size(), cells.size()); i++) {
            row.offer(header.get(i), cells.get(i));
            if (!row.isMessage(header.get(i)) && swallowsRows(cells.get(i))) {
                rows.unreadable(number, "has a quote that is not closed, which hides the rows after it");
            }
        }
        row.send(rows, number);
    }

    /** Spreadsheets may leave out the empty cells at the end of a row. */
    private static boolean lacksOnlyEmptyCells(List<String> header, List<String> cells, ExportRow row) {
        int message = logLineIn(cells);
        return cells.size() < header.size() && message >= 0 && row.isMessage(header.get(message));
    }

    private boolean swallowsRows(String cell) {
        return cell.indexOf('\n') >= 0
                && cell.contains(separator)
                && Sieve.mayMatter(cell.substring(cell.indexOf('\n')));
    }
}
