package io.slurmcoroner.input.files.export;

import io.slurmcoroner.input.envelope.EnvelopeLimits;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.EndianUtils;
import org.apache.commons.io.input.UnsynchronizedBufferedInputStream;
import org.jspecify.annotations.Nullable;

/** The journal with one field a line: {@code journalctl -o export} and {@code -o verbose}. */
final class JournalExport implements Export.ExportReader {
    private static final Pattern EXPORT_START = Pattern.compile("__(?:CURSOR|REALTIME_TIMESTAMP|SEQNUM)=");
    private static final Pattern VERBOSE_START = Pattern.compile("\\S+ (\\d{4}-\\d\\d-\\d\\d \\S+ \\S+) \\[s=");
    /** The further lines of a value are indented more, so they cannot pose as fields. */
    private static final Pattern FIELD = Pattern.compile("(?: {4})?([A-Z0-9_]{1,64})(?:=(.*))?", Pattern.DOTALL);

    private final ExportColumns columns;
    private final byte[] buffer = new byte[EnvelopeLimits.LINE_CHARS + 100];

    JournalExport(ExportColumns columns) {
        this.columns = columns;
    }

    static boolean begins(String line) {
        return EXPORT_START.matcher(line).lookingAt()
                || VERBOSE_START.matcher(line).lookingAt();
    }

    @Override
    public void read(InputStream text, RowSink rows) throws IOException {
        InputStream in =
                UnsynchronizedBufferedInputStream.builder().setInputStream(text).get();
        ExportRow row = new ExportRow(columns);
        long first = 1;
        long number = 1;
        for (String line = nextLine(in); line != null; line = nextLine(in), number++) {
            Matcher verbose = VERBOSE_START.matcher(line);
            Matcher field = FIELD.matcher(line);
            boolean dated = verbose.lookingAt();
            if (dated || line.isBlank() || (line.startsWith("__CURSOR=") && row.hasMessage())) {
                row.send(rows, first);
                row = new ExportRow(columns);
                first = line.isBlank() ? number + 1 : number;
            }
            if (dated) {
                row.offer("__REALTIME_TIMESTAMP", verbose.group(1));
            } else if (field.matches()) {
                String value = field.group(2) != null ? field.group(2) : binaryValue(in);
                // The line's other fields, such as its command line, are whatever a user made them.
                if (columns.roleOf(field.group(1)) != null) {
                    row.offer(field.group(1), value);
                }
            } else if (!line.isBlank() && !line.startsWith("     ")) {
                ExportRow.lose(rows, number, line, "is no field of the journal; save the export again, unwrapped");
            }
        }
        row.send(rows, first);
    }

    /** A value with a newline or a control character follows its length. */
    private String binaryValue(InputStream in) throws IOException {
        long length = EndianUtils.readSwappedLong(in);
        if (length < 0) {
            throw new EOFException();
        }
        int kept = in.readNBytes(buffer, 0, (int) Math.min(length, buffer.length));
        in.skipNBytes(length - kept + 1);
        return new String(buffer, 0, kept, StandardCharsets.UTF_8);
    }

    /** Cut just past the longest message, so that it is still refused. */
    private @Nullable String nextLine(InputStream in) throws IOException {
        int length = 0;
        int next = in.read();
        for (; next >= 0 && next != '\n'; next = in.read()) {
            if (length < buffer.length && next != '\r') {
                buffer[length++] = (byte) next;
            }
        }
        return next < 0 && length == 0 ? null : new String(buffer, 0, length, StandardCharsets.UTF_8);
    }
}
