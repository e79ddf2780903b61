package io.slurmcoroner.input.files;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.files.ReadCounter.Warning;
import io.slurmcoroner.input.files.ReadCounts.Skip;
import io.slurmcoroner.input.files.export.RowSink;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.parse.Stamp;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Passes on the rows of an export as saved lines, each with the file that it came from. */
final class ExportLines implements RowSink {
    private final @Nullable String file;
    private final LogName name;
    private final ReadOptions options;
    private final ReadCounter counter;
    private final LineStage next;
    private final long linesBefore;
    private final boolean countsRows;
    private long offset;

    /** With {@code countsRows} false, the rows are lines that have been counted already. */
    ExportLines(@Nullable String file, ReadOptions options, ReadCounter counter, boolean countsRows, LineStage next) {
        // People name an export after their search, and slurmd.csv may well hold the controller's lines.
        boolean misleading = file != null
                && LogName.of(file).daemon() != Daemon.UNKNOWN
                && !file.substring(file.lastIndexOf('/') + 1).contains(".log");
        this.file = misleading ? null : file;
        this.name = LogName.of(this.file);
        this.options = options;
        this.counter = counter;
        this.countsRows = countsRows;
        this.linesBefore = countsRows ? counter.lines : 0;
        this.next = next;
    }

    /** Where the next row is in its file. It tells lines with no time apart. */
    void moveTo(long byteOffset) {
        offset = byteOffset;
    }

    @Override
    public void row(RawLine row, @Nullable Stamp time, long number) {
        counter.lines += countsRows ? 1 : 0;
        boolean namesFile = row.file() != null && name.daemon() == Daemon.UNKNOWN;
        LineHead head = LineHead.of(LineCleaner.withoutInvisibles(row.message()));
        // A message may be the whole syslog line, of which the other fields are copies.
        boolean whole = head.syslogTime() != null;
        SavedLine line = new SavedLine(
                whole ? head : head.inRow(time, row.tag(), row.pid()),
                offset++,
                linesBefore + number,
                namesFile ? LogName.of(row.file()) : name);
        // The name of the export must not vouch for a row that another program logged.
        boolean foreign = row.tag() != null && Daemon.ofTag(row.tag()) == Daemon.OTHER;
        line.file = namesFile || foreign ? row.file() : file;
        line.exported = true;
        line.rowTime = whole ? null : time;
        line.tag = whole && row.tag() != null && Daemon.ofTag(row.tag()) == head.daemon() ? null : row.tag();
        line.host = row.host();
        line.cluster = row.cluster();
        line.timezone = row.timezone();
        if (row.message().indexOf('\uFFFD') >= 0) {
            counter.warn(Warning.NOT_UTF8, line.number);
        }
        if (line.head.time() == null && line.shape() != null) {
            counter.warn(Warning.ROW_WITHOUT_TIME, line.number);
        }
        next.accept(line);
    }

    @Override
    public void empty() {
        if (countsRows) {
            counter.lines++;
            counter.skip(Skip.BLANK);
        }
    }

    @Override
    public void unreadable(long number, String cause) {
        counter.lose(Skip.UNREADABLE, linesBefore + number, cause);
    }

    @Override
    public ZoneId zoneOf(String host) {
        return options.zoneOfHost().apply(host);
    }
}
