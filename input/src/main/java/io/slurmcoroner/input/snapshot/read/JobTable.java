package io.slurmcoroner.input.snapshot.read;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.snapshot.JobRow;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows the output of sacct and squeue from line to line. Slurm prints a line break in a job's name as it is, so a
 * row is passed on only when the lines after it have shown that they are not the rest of it.
 */
final class JobTable {
    /** Slurm's limit on a name is 1,024 bytes. What stands beside it in a row has to fit in too. */
    private static final int LONGEST_BROKEN_ROW = 4096;

    /** So many lines that are no rows end a table. */
    private static final int MAX_GAP = 2;

    private static final Pattern DASHES = Pattern.compile("-{2,}+(?: ++-++)*+");
    private static final Pattern COMMAND =
            Pattern.compile("\\b(?:sacct|squeue) .{0,300}?(?:-j ?|--jobs?[ =])(\\d{1,10}(?:[_+]\\d{1,10})?)(?!\\S)");
    private static final Pattern LONE_ROW = Pattern.compile("\\d\\S*+\\s.{0,200}\\s(?:"
            + "[A-Z]{1,11}\\s++[\\d-]{0,9}\\d:[\\d:]{2,5}\\s++(?:\\S++\\s++)?\\d++(?:\\s|$)"
            + "|[A-Z_]{6,13}\\+?\\s++\\d{1,3}:\\d{1,3}$)");

    private record Held(String text, long number) {}

    private final ZoneId zone;
    private final Consumer<JobRow> rows;
    private final LongConsumer unreadable;
    private final LongConsumer lacksId;

    /** A row's first line, and those that may be its rest. */
    private final List<Held> held = new ArrayList<>();

    private @Nullable JobColumns columns;
    private @Nullable String cluster;
    private @Nullable String jobOfCommand;
    private int heldLength;
    private int margin;
    private int gap;
    private boolean hadRow;

    /** The listeners hear the numbers of lines: of a row that cannot be read, and of a header with no JobID. */
    JobTable(ZoneId zone, Consumer<JobRow> rows, LongConsumer unreadable, LongConsumer lacksId) {
        this.zone = zone;
        this.rows = rows;
        this.unreadable = unreadable;
        this.lacksId = lacksId;
    }

    /** Whether a table of sacct's is being read, whose rows can look like anything. */
    boolean isInSacct() {
        return columns != null && columns.origin() == JobRow.Origin.SACCT;
    }

    /** Whether a row with bars has broken off in a user's text, so that the next line is more of it. */
    boolean awaitsRest() {
        return columns != null
                && !held.isEmpty()
                && heldLength < LONGEST_BROKEN_ROW
                && columns.table().piped()
                && columns.canBreak()
                && held.get(0).text().chars().filter(c -> c == '|').count()
                        < columns.table().names().size() - 1;
    }

    /** Takes that line as it was saved, whatever it looks like. */
    void takeRest(String line) {
        Held first = held.get(0);
        if (read(line.strip(), requireNonNull(columns)) != null) {
            // It may also be the next row, after one that was cut off.
            unreadable.accept(first.number());
        }
        held.set(0, new Held(first.text() + "\n" + line, first.number()));
        heldLength += line.length() + 1;
    }

    /** Whether the line is the beginning of a row with bars, which no quoting explains. */
    boolean beginsPipedRow(String line) {
        return columns != null
                && columns.table().piped()
                && Character.isDigit(line.charAt(0))
                && columns.beginsRow(line);
    }

    void inCluster(String name) {
        finish();
        cluster = name;
    }

    /** Returns whether the line is part of such output. */
    boolean take(PastedLine line, long number) {
        String text = line.text();
        JobColumns header = isBroken() ? null : JobColumns.ofHeader(text);
        if (header != null) {
            return begin(header, line, number);
        }
        JobColumns table = columns;
        if (table != null && !hadRow && DASHES.matcher(text).matches()) {
            columns = table.ruled(text);
            margin = line.indent();
            return true;
        }
        if (table != null && hold(new Held(" ".repeat(Math.max(0, line.indent() - margin)) + text, number), table)) {
            gap = 0;
            hadRow = true;
            return true;
        }
        Matcher command = COMMAND.matcher(text);
        if (table != null && table.endsInFreeText()) {
            // The line may be more of that text, with further rows below it.
            return false;
        }
        if (text.contains("sacct") || text.contains("squeue")) {
            finish();
            jobOfCommand = command.find() ? command.group(1) : null;
        } else if (++gap >= MAX_GAP || text.contains("$ ")) {
            finish();
        }
        return takeLoneRow(text);
    }

    void finish() {
        while (columns != null && !held.isEmpty()) {
            release(columns);
        }
        columns = null;
    }

    private boolean begin(JobColumns header, PastedLine line, long number) {
        finish();
        if (!header.hasId() && jobOfCommand == null) {
            lacksId.accept(number);
            return true;
        }
        columns = header;
        margin = line.indent();
        gap = 0;
        hadRow = false;
        return true;
    }

    private boolean takeLoneRow(String text) {
        if (!LONE_ROW.matcher(text).lookingAt()) {
            return false;
        }
        for (JobColumns usual : JobColumns.USUAL) {
            JobRow row = read(text, usual);
            if (row != null && row.state() != null) {
                rows.accept(row);
                return true;
            }
        }
        return false;
    }

    private boolean hold(Held line, JobColumns table) {
        boolean whole = read(line.text(), table) != null;
        boolean begins = whole || table.beginsRow(line.text());
        boolean broken = isBroken();
        boolean hasRoom = !held.isEmpty() && heldLength < LONGEST_BROKEN_ROW;
        if (hasRoom && table.canBreak() && (broken || (!begins && table.table().piped()))) {
            String joined = joined(held.size()) + "\n" + line.text();

            // In columns of fixed width the rest of a row fills exactly what is missing, whatever it looks like.
            if ((!whole || table.table().placed(joined) != null) && endsRow(line.text(), joined, table)) {
                Held first = held.get(0);
                held.clear();
                held.add(new Held(joined, first.number()));
                heldLength = joined.length();
                return true;
            }
        }
        if (broken
                && table.canBreak()
                && heldLength < LONGEST_BROKEN_ROW
                && !line.text().contains("$ ")) {
            held.add(line);
            heldLength += line.text().length();
            return true;
        }
        if (!begins) {
            return false;
        }
        while (!held.isEmpty()) {
            release(table);
        }
        held.add(line);
        heldLength = line.text().length();
        return true;
    }

    private boolean endsRow(String line, String joined, JobColumns table) {
        if (read(joined, table) == null) {
            return false;
        }
        List<String> names = table.table().names();
        int after = 0;
        while (!table.table().freeText().contains(names.get(names.size() - 1 - after))) {
            after++;
        }
        return TableColumns.cells(line.strip(), table.table().piped()).size()
                > (table.table().piped() ? after : 0);
    }

    /** Whether the first line that is held is only the beginning of a row. */
    boolean isBroken() {
        return columns != null && !held.isEmpty() && read(held.get(0).text(), columns) == null;
    }

    /** Passes on the first row that is held, made of as few lines as make it whole. */
    private void release(JobColumns table) {
        int count = 1;
        JobRow row = read(held.get(0).text(), table);
        // With spaces between cells, any two rows would pass for one whose name is long.
        boolean tooShort =
                table.table().piped() && table.table().counted(held.get(0).text()) == null;
        if (tooShort && table.canBreak() && held.size() > 1) {
            row = read(joined(2), table);
            count = row == null ? 1 : 2;
        }
        if (count > 1 || (row == null && table.beginsRow(held.get(0).text()))) {
            unreadable.accept(held.get(0).number());
        }
        if (row != null) {
            rows.accept(row);
            // With no ids, the rows below a job's own are its steps.
            if (!table.hasId() && jobOfCommand != null && !jobOfCommand.endsWith(".")) {
                jobOfCommand += ".";
            }
        }
        held.subList(0, count).clear();
    }

    private String joined(int count) {
        return held.stream().limit(count).map(Held::text).collect(Collectors.joining("\n"));
    }

    private @Nullable JobRow read(String text, JobColumns table) {
        for (Map<String, String> cells : table.readings(text)) {
            if (!table.hasId() && jobOfCommand != null) {
                cells.put(JobFields.ID, jobOfCommand);
            }
            JobRow row = JobFields.read(table.origin(), cluster, cells, zone);
            if (row != null) {
                return row;
            }
        }
        return null;
    }
}
