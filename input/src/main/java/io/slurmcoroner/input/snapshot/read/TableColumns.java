package io.slurmcoroner.input.snapshot.read;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table that one of Slurm's commands prints. Nothing is escaped there, so a cell of free text can hold
 * the separator, and the other cells are counted from both ends of a row.
 *
 * @param piped whether {@code |} separates cells, and not spaces
 * @param freeText the names of the columns that can hold anything
 * @param starts where each column begins, in bytes; empty if that is not known
 */
record TableColumns(List<String> names, boolean piped, Set<String> freeText, List<Integer> starts) {
    /** Some values hold a space: times under the common values of SLURM_TIME_FORMAT, and who cancelled a job. */
    static final String SPACED_TIME =
            "(?:\\d{4}-\\d\\d-\\d\\d|Ystday|Tomorr|Mon|Tue|Wed|Thu|Fri|Sat|Sun|\\d\\d? [A-Z][a-z]{2})"
                    + " \\d\\d:\\d\\d(?::\\d\\d)?|\\d\\d? [A-Z][a-z]{2} {1,2}\\d{4}";

    private static final Pattern WORD = Pattern.compile("(?:" + SPACED_TIME + "|CANCELLED by \\d++\\+?)(?!\\S)|\\S++");
    private static final Pattern PIPED_CELL = Pattern.compile("(?:^|(?<=\\|))[^|]*+");

    static List<MatchResult> cells(String line, boolean piped) {
        return (piped ? PIPED_CELL : WORD).matcher(line).results().toList();
    }

    TableColumns startingAt(List<Integer> places) {
        return new TableColumns(names, piped, freeText, places);
    }

    /**
     * The cells by column, or null if their number does not fit. Where a row has too many, the columns between two of
     * free text are left out, since either could hold the separator.
     */
    @Nullable
    Map<String, String> counted(String row) {
        List<MatchResult> cells = cells(row, piped);
        int first = -1;
        int last = -1;
        for (int i = 0; i < names.size(); i++) {
            if (freeText.contains(names.get(i))) {
                first = first < 0 ? i : first;
                last = i;
            }
        }
        int extra = cells.size() - names.size();
        if (extra < 0 || (extra > 0 && first < 0)) {
            return null;
        }
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            if (extra == 0 || first == last || i < first || i > last) {
                int start = cells.get(i > first ? i + extra : i).start();
                int end = cells.get(i >= first ? i + extra : i).end();
                values.putIfAbsent(names.get(i), row.substring(start, end).strip());
            }
        }
        return values;
    }

    /** The cells by their place, which finds empty ones too. Null if the row does not keep to the columns. */
    @Nullable
    Map<String, String> placed(String row) {
        if (starts.size() != names.size()) {
            return null;
        }
        byte[] bytes = row.getBytes(StandardCharsets.UTF_8);
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            int start = Math.min(starts.get(i), bytes.length);
            int end = i + 1 < names.size() ? Math.min(starts.get(i + 1), bytes.length) : bytes.length;
            if (start > 0 && start < bytes.length && bytes[start - 1] != ' ') {
                return null;
            }
            values.putIfAbsent(names.get(i), new String(bytes, start, end - start, StandardCharsets.UTF_8).strip());
        }
        return values;
    }
}
