package io.slurmcoroner.input.files.export;

import io.slurmcoroner.input.envelope.FieldRole;
import io.slurmcoroner.input.envelope.LineFields;
import io.slurmcoroner.input.envelope.RankedRole;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.envelope.UnreadableException;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.ShapeMatch;
import io.slurmcoroner.input.parse.Sieve;
import io.slurmcoroner.input.parse.Stamp;
import io.slurmcoroner.input.text.Text;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers the named values of one row, in whatever form it was exported, and makes a log line of them. */
final class ExportRow {
    private static final RankedRole SOURCE_HOST = new RankedRole(FieldRole.HOST, ExportColumns.SOURCE.rank());
    /** A value that reads as a log line, under a name that is not known. */
    private static final RankedRole UNNAMED_MESSAGE = new RankedRole(FieldRole.MESSAGE, 99);

    private static final int OUTER = 100;
    private static final int MOST_CELLS = 200;
    private static final Set<String> NO_VALUE = Set.of("", "-", "(empty)", "(null)", "null", "NULL", "N/A");

    private static final Pattern HOST_AND_TAG =
            Pattern.compile("(?:(?<host>[\\w.-]++) |(?=\\S+\\[\\d+]: ))(?<tag>(?<name>[^\\s:\\[]++)(?:\\[\\d+])?:) ");

    private record Cell(FieldRole role, int rank, String value) {}

    private final ExportColumns columns;
    private final List<Cell> cells = new ArrayList<>();
    private @Nullable Cell message;

    ExportRow(ExportColumns columns) {
        this.columns = columns;
    }

    /** A row inside this one, whose own values count first. */
    ExportRow inner() {
        ExportRow inner = new ExportRow(columns);
        cells.forEach(cell -> inner.cells.add(new Cell(cell.role(), cell.rank() + OUTER, cell.value())));
        return inner;
    }

    boolean isMessage(String name) {
        RankedRole role = columns.roleOf(name);
        return role != null && role.role() == FieldRole.MESSAGE;
    }

    boolean hasMessage() {
        return message != null;
    }

    void offer(String name, String text) {
        // The apostrophe keeps a spreadsheet from taking a cell for a formula.
        String value = (text.startsWith("'") ? text.substring(1) : text).strip();
        RankedRole role = columns.roleOf(name);
        if (role == null && message == null && isLogLine(value)) {
            role = UNNAMED_MESSAGE;
        } else if (ExportColumns.SOURCE.equals(role) && HostList.isName(value) && !value.contains(".log")) {
            role = SOURCE_HOST;
        }
        if (role == null || NO_VALUE.contains(value)) {
            return;
        }
        Cell cell = new Cell(role.role(), role.rank(), value);
        if (role.role() == FieldRole.MESSAGE) {
            message = message == null || cell.rank() < message.rank() ? cell : message;
        } else if (cells.size() < MOST_CELLS) {
            cells.add(cell);
        }
    }

    static boolean isLogLine(String text) {
        if (text.indexOf(' ') < 0) {
            return false;
        }
        LineHead head = LineHead.of(text);
        return (head.beginsLogLine() && head.messageStart() < head.line().length())
                || head.step() != null
                || ShapeMatch.of(head) != null;
    }

    void send(RowSink rows, long number) {
        if (message == null) {
            rows.empty();
            return;
        }
        String text = message.value();
        // A search tool shows a shipper's whole JSON as the message, if nobody told it to take that apart.
        ExportRow inner = text.startsWith("{\"") ? JsonExport.fill(inner(), text) : null;
        if (inner != null && inner.hasMessage()) {
            inner.send(rows, number);
            return;
        }
        try {
            RawLine line = lineOf(text);
            rows.row(line, time(line, rows), number);
            if (text.indexOf('\n') >= 0
                    && text.lines().skip(1).anyMatch(next -> Sieve.mayMatter(next) && isLogLine(next))) {
                rows.unreadable(
                        number,
                        "has several log lines in one message, and only the first is believed, since a job can write"
                                + " a newline; export one line a row, or as raw text");
            }
        } catch (UnreadableException e) {
            lose(rows, number, text, "has " + e.reason());
        } catch (DateTimeException e) {
            lose(rows, number, text, String.valueOf(e.getMessage()));
        }
    }

    /** Null if it holds no line that can be read. */
    @Nullable
    RawLine toLine() {
        try {
            return message == null ? null : lineOf(message.value());
        } catch (UnreadableException e) {
            return null;
        }
    }

    private RawLine lineOf(String text) {
        LineFields fields = new LineFields();
        cells.forEach(cell -> fields.offer(new RankedRole(cell.role(), cell.rank()), cell.value()));
        offerMessage(text, fields);
        return fields.toLine();
    }

    /** Some tools take only the time off a syslog line, and leave its host and tag in the message. */
    private static void offerMessage(String text, LineFields fields) {
        Matcher header = HOST_AND_TAG.matcher(text);
        boolean tagged = fields.get(FieldRole.TAG) == null
                && header.lookingAt()
                && Daemon.ofTag(header.group("name")).isKnown();
        if (tagged) {
            fields.offer(new RankedRole(FieldRole.HOST, -1), Objects.requireNonNullElse(header.group("host"), ""));
            fields.offer(new RankedRole(FieldRole.TAG, 0), header.group("tag"));
        }
        fields.offer(UNNAMED_MESSAGE, tagged ? text.substring(header.end()) : text);
    }

    /** Noise that cannot be read is no loss. */
    static void lose(RowSink rows, long number, String text, String cause) {
        rows.empty();
        if (Sieve.mayMatter(text)) {
            rows.unreadable(number, cause);
        }
    }

    /** The best time that can be read. A line with a time of its own can do without. */
    private @Nullable Stamp time(RawLine line, RowSink rows) {
        String fault = null;
        cells.sort(Comparator.comparingInt(Cell::rank));
        for (Cell cell : cells) {
            if (cell.role() == FieldRole.TIME) {
                try {
                    return ExportTime.of(
                            cell.value(),
                            line.timezone() != null
                                    ? line.timezone()
                                    : rows.zoneOf(Objects.requireNonNullElse(line.host(), "")));
                } catch (DateTimeException e) {
                    fault = fault != null
                            ? fault
                            : "has the time \"" + Text.shorten(cell.value(), 60) + "\": " + e.getMessage()
                                    + "; export times as 2026-03-05T10:15:02.123Z";
                }
            }
        }
        if (fault != null && LineHead.of(line.message()).time() == null) {
            throw new DateTimeException(fault);
        }
        return null;
    }
}
