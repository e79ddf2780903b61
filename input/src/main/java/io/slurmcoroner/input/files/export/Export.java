package io.slurmcoroner.input.files.export;

import io.slurmcoroner.input.parse.LineHead;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file that a search tool, a spreadsheet or journalctl wrote, with fields in place of lines.
 *
 * @param start the byte at which it begins, after a title or a shell's prompt
 */
public record Export(int start, ExportReader reader) {
    /** How many of a file's first bytes tell its form. */
    public static final int SAMPLE = 64 * 1024;

    private static final int MOST_TITLE_LINES = 50;
    private static final Pattern LINE = Pattern.compile("[^\\r\\n]+");

    /** Reads an export from its start. */
    public interface ExportReader {
        /** Line numbers count from the export's start. */
        void read(InputStream text, RowSink rows) throws IOException;
    }

    /** The text is in no form that can be read; the message says what it is, and the way out. */
    public static final class UnknownFormException extends IOException {
        private static final long serialVersionUID = 1;

        public UnknownFormException(String message) {
            super(message);
        }
    }

    /**
     * Null for text that is to be read line by line, as is JSON with one object on each.
     *
     * @param sample the file's first bytes, one character each
     */
    public static @Nullable Export in(String sample, ExportColumns columns) throws UnknownFormException {
        if (sample.startsWith("<?xml") && !sample.contains("<html")) {
            throw new UnknownFormException("it is XML; export as CSV, JSON or raw text");
        }
        Matcher lines = LINE.matcher(sample);
        for (int i = 0; i < MOST_TITLE_LINES && lines.find(); i++) {
            String line = lines.group().strip();
            String rest = sample.substring(lines.start());
            if (JsonExport.isObjectOnOneLine(line, lines.end() == SAMPLE)) {
                return null;
            }
            ExportReader reader = JournalExport.begins(line)
                    ? new JournalExport(columns)
                    : JsonExport.begins(rest) && !holdsPlainLines(rest)
                            ? new JsonExport(columns)
                            : CsvExport.withHeader(line, rest, columns);
            if (reader != null) {
                return new Export(lines.start(), reader);
            }
            if (ExportRow.isLogLine(line)) {
                break;
            }
        }
        if (CsvExport.lacksHeader(sample)) {
            throw new UnknownFormException("it is a table, but no header says which column is which;"
                    + " give it a header such as time,host,message");
        }
        return null;
    }

    /** A paste can have a block of JSON above its log lines. */
    private static boolean holdsPlainLines(String text) {
        return text.lines().anyMatch(line -> LineHead.of(line).beginsLogLine());
    }
}
