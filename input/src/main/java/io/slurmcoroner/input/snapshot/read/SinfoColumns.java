package io.slurmcoroner.input.snapshot.read;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The columns of one of sinfo's tables. Only the reason can hold the separator, so the other cells are counted from
 * both ends of a row.
 *
 * @param piped whether {@code |} separates cells, and not spaces
 * @param reasonWidth where sinfo cuts a reason
 */
record SinfoColumns(List<String> names, boolean piped, int reasonWidth) {
    static final String REASON = "REASON";
    static final int DEFAULT_WIDTH = 20;

    private static final Pattern WORD = Pattern.compile("\\S++");
    private static final Pattern PIPED_CELL = Pattern.compile("(?:^|(?<=\\|))[^|]*+");
    private static final Pattern HEADER = Pattern.compile("[A-Z][A-Z_:/()|\\s]++");

    /** Null if the line is no header of a table that shows the state of nodes. */
    static @Nullable SinfoColumns ofHeader(String line) {
        if (!HEADER.matcher(line).matches()) {
            return null;
        }
        boolean piped = line.contains("|");
        List<String> names = new ArrayList<>();
        int width = DEFAULT_WIDTH;
        List<MatchResult> cells = cells(line, piped);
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
        return ofNodes && (names.contains("STATE") || names.contains(REASON))
                ? new SinfoColumns(List.copyOf(names), piped, width)
                : null;
    }

    /** The cells by column, or null if their number does not fit. */
    @Nullable
    Map<String, String> cellsOf(String row) {
        List<MatchResult> cells = cells(row, piped);
        int reason = names.indexOf(REASON);
        int extra = cells.size() - names.size();
        if (extra < 0 || (extra > 0 && reason < 0)) {
            return null;
        }
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            int start = cells.get(i > reason ? i + extra : i).start();
            int end = cells.get(i >= reason ? i + extra : i).end();
            values.putIfAbsent(names.get(i), row.substring(start, end).strip());
        }
        return values;
    }

    /** A cut that falls after a space leaves one character fewer. */
    boolean mayHaveCut(String reason) {
        int length = reason.getBytes(StandardCharsets.UTF_8).length;
        return length == reasonWidth || length == reasonWidth - 1 || reason.endsWith("\uFFFD");
    }

    private static List<MatchResult> cells(String line, boolean piped) {
        return (piped ? PIPED_CELL : WORD).matcher(line).results().toList();
    }
}
