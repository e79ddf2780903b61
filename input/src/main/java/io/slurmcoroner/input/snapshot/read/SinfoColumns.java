package io.slurmcoroner.input.snapshot.read;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The columns of one of sinfo's tables.
 *
 * @param reasonWidth where sinfo cuts a reason
 */
record SinfoColumns(TableColumns table, int reasonWidth) {
    static final String REASON = "REASON";
    static final int DEFAULT_WIDTH = 20;

    private static final Pattern HEADER = Pattern.compile("[A-Z][A-Z_:/()|\\s]++");

    /** Null if the line is no header of a table that shows the state of nodes. */
    static @Nullable SinfoColumns ofHeader(String line) {
        if (!HEADER.matcher(line).matches()) {
            return null;
        }
        boolean piped = line.contains("|");
        List<String> names = new ArrayList<>();
        int width = DEFAULT_WIDTH;
        List<MatchResult> cells = TableColumns.cells(line, piped);
        for (int i = 0; i < cells.size(); i++) {
            String name = cells.get(i).group().strip();
            names.add(
                    switch (name) {
                        case "HOSTNAMES" -> line.contains("NODELIST") ? name : "NODELIST";
                        case "STATECOMPLETE" -> "STATE";
                        default -> name;
                    });
            if (name.equals(REASON) && i + 1 < cells.size()) {
                width = Math.max(width, cells.get(i + 1).start() - cells.get(i).start() - 1);
            }
        }
        boolean ofNodes = names.contains("NODELIST") && !names.contains("JOBID");
        // Only a time can hold spaces beside the reason, and sinfo -R keeps all its columns to the left.
        List<Integer> starts = piped || !names.contains("TIMESTAMP")
                ? List.of()
                : cells.stream().map(MatchResult::start).toList();
        return ofNodes && (names.contains("STATE") || names.contains(REASON))
                ? new SinfoColumns(new TableColumns(List.copyOf(names), piped, Set.of(REASON), starts), width)
                : null;
    }

    /** A cut that falls after a space leaves one character fewer. */
    boolean mayHaveCut(String reason) {
        int length = reason.getBytes(StandardCharsets.UTF_8).length;
        return length == reasonWidth || length == reasonWidth - 1 || reason.endsWith("\uFFFD");
    }
}
