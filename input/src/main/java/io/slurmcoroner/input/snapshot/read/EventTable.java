package io.slurmcoroner.input.snapshot.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeEvent;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the output of {@code sacctmgr show event} from line to line, as a table or with {@code -P}. */
final class EventTable {
    private static final String NODE = "NODENAME";
    private static final String START = "TIMESTART";
    private static final String END = "TIMEEND";
    private static final String REASON = "REASON";
    private static final Pattern HEADER = Pattern.compile("(?:[A-Z]\\w{0,40}+[\\s|]*+){2,40}+");

    /** Older releases print these in two words. */
    private static final Pattern SPACED_NAME = Pattern.compile("(?<=Node) (?=Name)|(?<=Time) (?=Start|End)");

    private static final Pattern DASHES = Pattern.compile("-{2,}+(?: ++-++)*+");
    private static final Pattern CLUSTER = Pattern.compile("[\\w.-]{1,64}\\+?");
    private static final Pattern TIME_IN_ROW =
            Pattern.compile("[\\s|]\\d{4}-\\d\\d-\\d\\d|\\|\\d{9}|\\d\\d:\\d\\d.*[\\s|]");
    private static final Pattern POWER_SAVING =
            Pattern.compile("(?i)power(?:ed|ing)[ _]down(?: after SuspendTim\\w*)?|POWER_DOWN\\w*|future");
    private static final Pattern POWER_STATE = Pattern.compile(".*[~#%!]");

    /** So many lines that are no rows end a table. The later lines of a reason are such. */
    private static final int MAX_GAP = 5;

    private final ZoneId zone;
    private final EventListener events;
    private final LongConsumer unreadable;
    private @Nullable TableColumns columns;
    private int reasonWidth;
    private int margin;
    private int gap;
    private @Nullable Long readAt;
    private long firstStart;
    private long firstEnd;
    private long last;

    /** {@code unreadable} hears the number of each row that cannot be read, and of a header that lacks a time. */
    EventTable(ZoneId zone, EventListener events, LongConsumer unreadable) {
        this.zone = zone;
        this.events = events;
        this.unreadable = unreadable;
    }

    static boolean isHeader(String line) {
        return namesIn(line).contains(NODE);
    }

    private static List<String> namesIn(String line) {
        if (!line.contains("Node") || !HEADER.matcher(line).matches()) {
            return List.of();
        }
        List<String> names = TableColumns.cells(SPACED_NAME.matcher(line).replaceAll(""), line.contains("|")).stream()
                .map(cell -> cell.group().strip().toUpperCase(Locale.ROOT))
                .map(name -> name.equals("START") || name.equals("END") ? "TIME" + name : name)
                .toList();
        return names.contains(START) || names.contains(END) ? names : List.of();
    }

    boolean isOpen() {
        return columns != null;
    }

    /** For output that holds nothing but one table. */
    void takeWithoutEnding(PastedLine line, long date) {
        TableColumns table = columns;
        if (!take(line, 0, date)) {
            columns = table;
        }
    }

    /** Returns whether the line is part of such output. The date is that of the output, or {@link Snapshot#UNDATED}. */
    boolean take(PastedLine line, long number, long date) {
        String text = line.text();
        List<String> names = namesIn(text);
        if (names.contains(NODE)) {
            finish();
            if (names.contains(START) && names.contains(END)) {
                begin(new TableColumns(names, text.contains("|"), Set.of(REASON), List.of()), line, date);
            } else {
                unreadable.accept(number);
            }
            return true;
        }
        TableColumns table = columns;
        if (table == null) {
            return false;
        }
        if (DASHES.matcher(text).matches()) {
            rule(table, line);
            return true;
        }
        for (Map<String, String> cells : readings(line, table)) {
            if (read(cells, number)) {
                gap = 0;
                return true;
            }
        }
        if (looksLikeRow(text, table)) {
            unreadable.accept(number);
            return true;
        }
        if (++gap >= MAX_GAP || text.contains("$ ") || text.contains("JobID")) {
            finish();
        }
        return false;
    }

    /**
     * Slurm lists every row that reaches into the period that it is asked for, so one may have begun long before it.
     * That period is sure only from the first end; a short time before that is taken to be part of it.
     */
    void finish() {
        if (columns != null && firstStart <= last) {
            long sure = Math.min(firstEnd, last);
            events.covers(firstStart, firstStart);
            events.covers(10 * (sure - firstStart) <= last - sure ? firstStart : sure, last);
        }
        columns = null;
    }

    private void begin(TableColumns header, PastedLine line, long date) {
        columns = header;
        margin = line.indent();
        reasonWidth = 0;
        gap = 0;
        readAt = date == Snapshot.UNDATED ? null : date;
        firstStart = requireNonNullElse(readAt, Long.MAX_VALUE);
        firstEnd = Long.MAX_VALUE;
        last = requireNonNullElse(readAt, Long.MIN_VALUE);
    }

    private void rule(TableColumns table, PastedLine dashes) {
        List<MatchResult> cells = TableColumns.cells(dashes.text(), false);
        int reason = table.names().indexOf(REASON);
        columns = table.startingAt(cells.stream().map(MatchResult::start).toList());
        reasonWidth =
                reason >= 0 && reason < cells.size() ? cells.get(reason).group().length() : 0;
        margin = dashes.indent();
    }

    /** The ways to read a row, the surest first. */
    private List<Map<String, String>> readings(PastedLine line, TableColumns table) {
        String text = line.text();
        int missing =
                table.names().size() - TableColumns.cells(text, table.piped()).size();
        int reason = table.names().indexOf(REASON);
        // A line break in the reason leaves the cells after it to the next line.
        boolean broken = table.piped()
                && reason >= 0
                && missing > 0
                && missing < table.names().size() - reason;
        return Stream.of(
                        table.placed(" ".repeat(Math.max(0, line.indent() - margin)) + text),
                        table.counted(broken ? text + "|".repeat(missing) : text),
                        // What stands in front of a pasted line includes a bar, and so an empty first cell.
                        table.piped() ? table.counted("|" + text) : null)
                .filter(Objects::nonNull)
                .toList();
    }

    private static boolean looksLikeRow(String text, TableColumns table) {
        return !text.contains("Cluster Registered")
                && text.contains("|") == table.piped()
                && (table.piped() || text.contains("  "))
                && !text.startsWith("[")
                && TIME_IN_ROW.matcher(text).find();
    }

    /** Returns whether these are the cells of a row. */
    private boolean read(Map<String, String> cells, long number) {
        String node = cells.getOrDefault(NODE, "");
        String cluster = cells.getOrDefault("CLUSTER", "");
        String shownEnd = cells.getOrDefault(END, "");
        Long start = SlurmTime.ofField(cells.getOrDefault(START, ""), zone);
        Long end = SlurmTime.ofField(shownEnd, zone);
        if (start == null
                || (end == null && !shownEnd.equals("Unknown"))
                || !(cluster.isEmpty() || CLUSTER.matcher(cluster).matches())) {
            return false;
        }
        // In the hour that repeats, a row can seem to end before it began.
        end = end == null ? null : Long.valueOf(Math.max(end, start));
        firstStart = Math.min(firstStart, start);
        firstEnd = Math.min(firstEnd, requireNonNullElse(end, Long.MAX_VALUE));
        last = Math.max(last, requireNonNullElse(end, start));
        String state = cells.get("STATE");
        NodeFlags flags = state == null ? NodeFlags.guessedFrom(cells.getOrDefault(REASON, "")) : flags(state);
        NodeEvent event = null;
        if (flags != null && HostList.isName(node)) {
            event = flags.isOut() ? event(node, start, end, flags, cells) : null;
        } else if (!node.isEmpty()) {
            unreadable.accept(number);
        }
        events.row(cluster.isEmpty() ? null : cluster, event);
        return true;
    }

    /** Only a node that is out gets a row, so these two stand in place of a drain. */
    private static @Nullable NodeFlags flags(String state) {
        boolean hidesDrain = state.startsWith("MAINT") || (state.startsWith("BOOT") && !state.endsWith("^"));
        return NodeFlags.of(hidesDrain ? "DRAIN+" + state : state);
    }

    private NodeEvent event(String node, long start, @Nullable Long end, NodeFlags flags, Map<String, String> cells) {
        String reason = cells.getOrDefault(REASON, "");
        boolean cut = reason.endsWith("+")
                && !requireNonNull(columns).piped()
                && (reasonWidth == 0 || reason.getBytes(StandardCharsets.UTF_8).length >= reasonWidth);
        reason = cut ? reason.substring(0, reason.length() - 1).strip() : reason;
        reason = reason.equals("(null)") ? "" : reason;
        String user = cells.getOrDefault("USER", "").split("\\(", -1)[0];
        NodeSnapshot shown = flags.snapshot(node, new ShownReason(reason, user, start, cut), null);
        boolean powerSaving = POWER_SAVING.matcher(reason).matches()
                || (reason.isEmpty()
                        && POWER_STATE.matcher(cells.getOrDefault("STATE", "")).matches());
        return new NodeEvent(
                node,
                start,
                end,
                end == null ? readAt : null,
                shown.down(),
                shown.drain(),
                shown.fail(),
                shown.rebooting(),
                shown.reason(),
                shown.reasonBy(),
                shown.reasonCut(),
                shown.stateGuessed(),
                powerSaving);
    }
}
