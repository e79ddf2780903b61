package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one row of sinfo, under its header or without one. */
final class SinfoRow {
    private static final Set<String> NOTHING = Set.of("none", "Unknown", "(null)", "N/A", "");
    private static final Pattern TIME = Pattern.compile(
            "Unknown|\\d{4}-\\d\\d-\\d\\dT[\\d:]{0,8}|\\d{9,11}|\\d\\d:\\d\\d:\\d\\d|" + TableColumns.SPACED_TIME);
    private static final Pattern DIGIT = Pattern.compile("\\d");

    /** A row of {@code sinfo -R} or {@code -Rl} in its columns, or with its spaces collapsed and a telling user. */
    static final Pattern LIST_ROW = Pattern.compile(
            "(?:.{10,20} (?=\\S)(?:.{9}|.{12})(?<=.{26})"
                    + "|.{1,20} ++(?:root|slurm\\w{0,4}|\\S{1,9}\\(\\d{1,9}\\)) *) (?:\\d{4}-\\d\\d-\\d\\dT\\d\\d:|Unknown {8})");

    private static final List<SinfoColumns> LISTS =
            List.of(columns("REASON USER TIMESTAMP NODELIST"), columns("REASON USER TIMESTAMP STATE NODELIST"));
    private static final List<SinfoColumns> TABLES = List.of(
            columns("PARTITION AVAIL TIMELIMIT NODES STATE NODELIST"),
            columns("NODELIST NODES PARTITION STATE"),
            columns("NODELIST NODES PARTITION STATE CPUS S:C:T MEMORY TMP_DISK WEIGHT AVAIL_FE REASON"),
            columns("NODELIST|STATE|TIMESTAMP|USER|GRES|REASON"));
    private static final Pattern TABLE_ROW = Pattern.compile("\\S++\\s++(?:up|down|drain|inact)\\s++\\S++\\s++\\d++\\s"
            + "|\\S++\\s++\\d++\\s++\\S++\\s++[a-z_]++\\S?(?:$|\\s++\\d++\\s++\\d++:)|[^\\s|]++\\|[a-z]");

    private SinfoRow() {}

    /** Prose can look like a row, so only sinfo's usual forms count here, and only in their exact shape. */
    static @Nullable NodeSnapshot withoutHeader(String row, ZoneId zone) {
        boolean list = LIST_ROW.matcher(row).lookingAt();
        if (!list && !TABLE_ROW.matcher(row).lookingAt()) {
            return null;
        }
        for (SinfoColumns columns : list ? LISTS : TABLES) {
            NodeSnapshot snapshot = read(row, columns, zone);
            if (snapshot != null
                    && (row.contains("  ") || DIGIT.matcher(snapshot.nodes()).find())) {
                return snapshot;
            }
        }
        return null;
    }

    /** Null if it is no row of this table, or shows nothing for sure. */
    static @Nullable NodeSnapshot read(String row, SinfoColumns columns, ZoneId zone) {
        Map<String, String> cells = cellsOf(row, columns.table());
        if (cells == null) {
            return null;
        }
        String nodes = cells.getOrDefault("NODELIST", "");
        String time = cells.get("TIMESTAMP");
        String count = cells.get("NODES");
        if (!HostList.isValid(nodes) || (count != null && !count.equals(Long.toString(HostList.size(nodes))))) {

            return null;
        }
        String text = shown(cells.get(SinfoColumns.REASON));
        String user = shown(cells.get("USER"));
        ShownReason reason = new ShownReason(
                text,
                user == null ? null : user.split("\\(", -1)[0],
                time == null ? null : SlurmTime.ofField(time, zone),
                text != null && columns.mayHaveCut(text));
        // sinfo -R lists only nodes that are out, with a reason or not.
        NodeFlags flags = text == null
                        && columns.table().names().equals(LISTS.get(0).table().names())
                ? NodeFlags.guessedFrom("")
                : flags(cells, text, nodes);
        String gres = cells.get("GRES");
        // sinfo cuts a long list of resources, and says nothing of it.
        int gpus = gres == null || !(columns.table().piped() || gres.length() < SinfoColumns.DEFAULT_WIDTH)
                ? 0
                : NodeFlags.gpusIn(gres);
        return flags == null ? null : flags.snapshot(nodes, reason, gpus == 0 ? null : gpus);
    }

    private static @Nullable NodeFlags flags(Map<String, String> cells, @Nullable String reason, String nodes) {
        String state = cells.get("STATE");
        if (state == null) {
            // Under a header of only reasons and nodes, any sentence would be a row.
            boolean row = cells.containsKey("TIMESTAMP") || DIGIT.matcher(nodes).find();
            return reason == null || !row ? null : NodeFlags.guessedFrom(reason);
        }
        NodeFlags flags = NodeFlags.of(state);
        if (flags == null || flags.isOut() || !state.contains("boot")) {
            return flags;
        }
        // "boot" takes the place of "drain". sinfo -R lists only nodes that are out, and any other table leaves it
        // open.
        boolean listed = cells.keySet().equals(Set.copyOf(LISTS.get(1).table().names()));
        return listed ? NodeFlags.of("DRAIN+" + state) : null;
    }

    /** SLURM_TIME_FORMAT may be any pattern, and then only its place shows where a time begins. */
    private static @Nullable Map<String, String> cellsOf(String row, TableColumns table) {
        Map<String, String> counted = table.counted(row);
        if (counted != null
                && TIME.matcher(counted.getOrDefault("TIMESTAMP", "Unknown")).matches()) {
            return counted;
        }
        Map<String, String> placed = table.piped() ? counted : table.placed(row);
        return placed != null
                        && DIGIT.matcher(placed.getOrDefault("TIMESTAMP", "")).find()
                        && !placed.getOrDefault("USER", "").contains(" ")
                ? placed
                : null;
    }

    /** Of a line under a header that cannot be read: whether it has the look of a row, and not of prose. */
    static boolean looksLikeOne(String line, SinfoColumns columns) {
        Map<String, String> cells = columns.table().counted(line);
        String nodes = cells == null ? "" : cells.getOrDefault("NODELIST", "");
        boolean spaced = line.contains("  ") || columns.table().piped();
        boolean stated = cells != null && NodeFlags.of(cells.getOrDefault("STATE", "")) != null;
        return !nodes.isEmpty()
                && Character.isLetter(nodes.charAt(0))
                && !"0".equals(cells == null ? null : cells.get("NODES"))
                && (stated || (spaced && DIGIT.matcher(nodes).find()));
    }

    private static @Nullable String shown(@Nullable String cell) {
        return cell == null || NOTHING.contains(cell) ? null : cell;
    }

    private static SinfoColumns columns(String header) {
        return Objects.requireNonNull(SinfoColumns.ofHeader(header));
    }
}
