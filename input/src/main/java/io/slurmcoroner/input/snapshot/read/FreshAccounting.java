package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.snapshot.AccountingRow;
import io.slurmcoroner.input.snapshot.EndedRun;
import io.slurmcoroner.input.snapshot.JobRow;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what sacct and sacctmgr have just printed for a poller. */
public final class FreshAccounting {
    /**
     * With the number of rows that could not be read.
     */
    public record Rows(List<AccountingRow> all, int unreadable) {}

    private FreshAccounting() {}

    /**
     * Of {@code sacct --noheader} with these columns. Where Slurm enforces no accounts, a user chooses the text of one,
     * line breaks and all. So it must be the last column, and the delimiter one that nobody could know beforehand.
     */
    public static Rows runs(String output, List<String> columns, String delimiter, ZoneId zone) {
        List<AccountingRow> runs = new ArrayList<>();
        int unreadable = 0;
        Pattern between = Pattern.compile(Pattern.quote(delimiter));
        for (String line : output.split("\n", -1)) {
            String[] cells = between.split(line, -1);
            if (cells.length == 1) {
                continue;
            }
            Map<String, String> fields = new HashMap<>();
            for (int i = 0; i < Math.min(cells.length, columns.size()); i++) {
                fields.put(JobFields.nameOf(columns.get(i)), cells[i]);
            }
            JobRow row =
                    cells.length == columns.size() ? JobFields.read(JobRow.Origin.SACCT, null, fields, zone) : null;
            unreadable += row == null ? 1 : 0;
            Stream.ofNullable(row == null ? null : EndedRun.of(row)).forEach(runs::add);
        }
        return new Rows(runs, unreadable);
    }

    /** Of {@code sacctmgr -P show event}, which was asked at this time. */
    public static Rows events(String output, long askedAt, ZoneId zone) {
        List<AccountingRow> events = new ArrayList<>();
        int[] unreadable = {0};
        EventTable table = new EventTable(
                zone, (cluster, event) -> Stream.ofNullable(event).forEach(events::add), line -> unreadable[0]++);
        for (String line : output.split("\n", -1)) {
            // However many lines a reason has, the rows go on after it.
            table.takeWithoutEnding(new PastedLine(line.strip(), 0), askedAt);
        }
        return new Rows(events, unreadable[0]);
    }
}
