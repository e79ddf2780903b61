package io.slurmcoroner.input.snapshot.read;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.input.snapshot.JobRow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of a table of sacct or squeue, by its header. */
record JobColumns(JobRow.Origin origin, TableColumns table) {
    private static final String NODES_OR_REASON = "NODELIST(REASON)";
    private static final Pattern HEADER = Pattern.compile("(?:[A-Z][\\w:/()+-]{0,40}+[\\s|]*+){2,200}+");
    private static final Set<String> KNOWN = Set.of(
            "JOBID",
            "JOBIDRAW",
            "JOBNAME",
            "STATE",
            "EXITCODE",
            "ELAPSED",
            "START",
            "END",
            "MAXRSS",
            "USER",
            "PARTITION",
            "NODELIST",
            "REASON",
            "TIMELIMIT",
            "REQMEM",
            "NNODES",
            "ALLOCCPUS",
            "ALLOCTRES",
            NODES_OR_REASON);
    private static final Set<String> ONLY_OF_JOBS =
            Set.of("JOBID", "JOBIDRAW", "JOBNAME", "EXITCODE", "ELAPSED", "MAXRSS");
    private static final Set<String> FREE_TEXT = Set.of(
            "JOBNAME",
            "COMMENT",
            "ADMINCOMMENT",
            "SYSTEMCOMMENT",
            "EXTRA",
            "WORKDIR",
            "WORK_DIR",
            "SUBMITLINE",
            "COMMAND",
            "CONSTRAINTS",
            "STDOUT",
            "STDERR",
            "STDIN");

    /** The last cell of squeue's rows. It is cut off where the terminal ends. */
    private static final Pattern REASON_AT_END = Pattern.compile("(?<=\\d)\\s++\\((?=[A-Za-z])");

    private static final Pattern EXIT = Pattern.compile("\\d{1,3}:\\d{1,3}");
    private static final Pattern CELL_EDGE = Pattern.compile("[\\s|]++");

    /** For rows that grep has parted from their header. */
    static final List<JobColumns> USUAL = Stream.of(
                    "JOBID PARTITION NAME USER ST TIME NODES NODELIST(REASON)",
                    "JOBID PARTITION NAME USER STATE TIME TIME_LIMIT NODES NODELIST(REASON)",
                    "JobID JobName State ExitCode")
            .map(header -> requireNonNull(ofHeader(header)))
            .toList();

    /** Null if the line is no header of a table of jobs. */
    static @Nullable JobColumns ofHeader(String line) {
        if (!HEADER.matcher(line).matches()) {
            return null;
        }
        boolean piped = line.contains("|");
        List<String> names = TableColumns.cells(line, piped).stream()
                .map(cell -> JobFields.nameOf(cell.group()))
                .toList();
        boolean ofSqueue = line.equals(line.toUpperCase(Locale.ROOT)) || names.contains(NODES_OR_REASON);
        boolean ofJobs = ofSqueue
                ? names.contains(JobFields.ID)
                : !Collections.disjoint(names, ONLY_OF_JOBS)
                        && (names.contains(JobFields.STATE) || line.contains("JobID"));
        if (!ofJobs || (names.stream().filter(KNOWN::contains).count() < 2 && !line.contains("JobID"))) {
            return null;
        }
        Set<String> free = new HashSet<>(FREE_TEXT);
        if (ofSqueue && !piped && !names.contains("JOBNAME")) {
            free.add(JobFields.REASON);
        }
        return new JobColumns(
                ofSqueue ? JobRow.Origin.SQUEUE : JobRow.Origin.SACCT, new TableColumns(names, piped, free, List.of()));
    }

    /** With the widths that sacct's row of dashes gives. */
    JobColumns ruled(String dashes) {
        return new JobColumns(
                origin,
                table.startingAt(TableColumns.cells(dashes, false).stream()
                        .map(MatchResult::start)
                        .toList()));
    }

    boolean has(String name) {
        return table.names().contains(name);
    }

    boolean hasId() {
        return has(JobFields.ID) || has("JOBIDRAW");
    }

    /** Whether a line break in free text would part some of a row's cells from its id. */
    boolean canBreak() {
        List<String> names = table.names();
        return names.subList(1, names.size() - 1).stream().anyMatch(table.freeText()::contains);
    }

    /** Whether its rows are known by their ids and bars, and end with a user's text. */
    boolean endsInFreeText() {
        List<String> names = table.names();
        return table.piped()
                && names.get(0).startsWith(JobFields.ID)
                && table.freeText().contains(names.get(names.size() - 1));
    }

    /** Whether the line has a job's id where this table's rows have it, or else the look of a row. */
    boolean beginsRow(String line) {
        String[] cells = CELL_EDGE.split(line.strip(), 2);
        if (table.names().get(0).startsWith(JobFields.ID)) {
            return cells.length > 1 && JobFields.JOB.matcher(cells[0]).matches();
        }
        return table.piped()
                ? line.contains("|")
                : line.strip().contains("   ") && EXIT.matcher(line).find();
    }

    /** The ways to read a row, the surest first. */
    List<Map<String, String>> readings(String row) {
        if (table.names().get(table.names().size() - 1).equals(NODES_OR_REASON) && !table.piped()) {
            return Stream.ofNullable(withNodesOrReason(row.strip())).toList();
        }
        List<Map<String, String>> readings = new ArrayList<>();
        Stream.of(table.placed(row), table.counted(row.strip()))
                .filter(Objects::nonNull)
                .filter(cells -> cells.containsKey(JobFields.STATE) || !has(JobFields.STATE))
                .forEach(readings::add);
        if (origin == JobRow.Origin.SACCT
                && !table.piped()
                && table.names().get(0).equals(JobFields.ID)
                && !isPadded(row)) {
            Stream.ofNullable(squeezed(row)).forEach(readings::add);
        }
        return readings;
    }

    /** Whether the row keeps to the columns as far as it goes. */
    private boolean isPadded(String row) {
        return row.contains("  ") && table.placed(row) != null;
    }

    private @Nullable Map<String, String> withNodesOrReason(String row) {
        // The last such place, since a name can imitate one, and no reason does.
        MatchResult reason = REASON_AT_END
                .matcher(row)
                .results()
                .reduce((first, later) -> later)
                .orElse(null);
        Map<String, String> cells = reason == null ? null : table.counted(row.substring(0, reason.start()) + " -");
        if (reason != null && cells != null && RunState.of(cells.getOrDefault(JobFields.STATE, "PD")) != null) {
            String text = row.substring(reason.end());
            cells.put(JobFields.REASON, text.endsWith(")") ? text.substring(0, text.length() - 1) : text + "+");
            return cells;
        }
        // A job in COMPLETING may have no node left.
        cells = table.counted(Character.isLetter(row.charAt(row.lastIndexOf(' ') + 1)) ? row : row + " ()");
        if (cells != null) {
            cells.put(JobFields.NODES, cells.getOrDefault(NODES_OR_REASON, ""));
        }
        return cells;
    }

    /** A paste that has lost its spacing has lost its empty cells too. A state and an exit code show by their form. */
    private @Nullable Map<String, String> squeezed(String row) {
        List<String> words =
                TableColumns.cells(row, false).stream().map(MatchResult::group).toList();
        List<String> states = words.stream()
                .filter(word -> word.length() > "OOM".length() && RunState.of(word) != null)
                .toList();
        if (states.size() != 1) {
            return null;
        }
        Map<String, String> cells = new HashMap<>(Map.of(JobFields.ID, words.get(0), JobFields.STATE, states.get(0)));
        int exit = words.indexOf(states.get(0))
                + table.names().indexOf("EXITCODE")
                - table.names().indexOf(JobFields.STATE);
        if (has("EXITCODE")
                && exit > 0
                && exit < words.size()
                && EXIT.matcher(words.get(exit)).matches()) {
            cells.put("EXITCODE", words.get(exit));
        }
        return cells;
    }
}
