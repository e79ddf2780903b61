package io.slurmcoroner.input.snapshot.read;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import java.time.ZoneId;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Follows sinfo's output from line to line: its header, its rows, and rows that a mail client has wrapped. */
final class SinfoTable {
    private static final int MAX_WRAPPED = 64 * 1024;
    /** So many lines that are no rows end a table. */
    private static final int MAX_GAP = 2;

    private final ZoneId zone;
    private final Consumer<NodeSnapshot> nodes;
    private final LongConsumer cutOff;
    private final LongConsumer unreadable;
    private @Nullable SinfoColumns columns;
    private int gap;
    private @Nullable String wrapped;
    private long wrappedLine;
    private @Nullable NodeSnapshot unconfirmed;

    /** Each listener hears the numbers of lines: of rows that break off, and of others that cannot be read. */
    SinfoTable(ZoneId zone, Consumer<NodeSnapshot> nodes, LongConsumer cutOff, LongConsumer unreadable) {
        this.unreadable = unreadable;
        this.zone = zone;
        this.nodes = nodes;
        this.cutOff = cutOff;
    }

    /** Returns whether the line is part of sinfo's output. */
    boolean take(String line, long number) {
        confirm();
        if (completesWrapped(line)) {
            return true;
        }
        SinfoColumns header = SinfoColumns.ofHeader(line);
        if (header != null) {
            columns = header;
            gap = 0;
            return true;
        }
        if (read(line)) {
            return true;
        }
        if (SinfoRow.LIST_ROW.matcher(line).lookingAt()) {
            wrapped = line;
            wrappedLine = number;
            return true;
        }
        if (columns != null && !line.contains("$ ") && SinfoRow.looksLikeOne(line, columns)) {
            unreadable.accept(number);
            return true;
        }
        if (++gap >= MAX_GAP || line.contains("$ ") || line.contains("# ")) {
            columns = null;
        }
        return false;
    }

    /** Some line follows, so the row before it was not where the output broke off. */
    void confirm() {
        if (unconfirmed != null) {
            nodes.accept(unconfirmed);
            unconfirmed = null;
        }
    }

    void finish() {
        dropWrapped();
        columns = null;
        unconfirmed = null;
    }

    private boolean read(String row) {
        NodeSnapshot snapshot = columns == null ? null : SinfoRow.read(row, columns, zone);
        snapshot = snapshot != null ? snapshot : SinfoRow.withoutHeader(row, zone);
        if (snapshot == null) {
            return false;
        }
        gap = 0;
        // "cn1" may be all that is left of "cn12".
        if (!snapshot.isOut() && row.endsWith(snapshot.nodes()) && !row.endsWith("]")) {
            unconfirmed = snapshot;
        } else {
            nodes.accept(snapshot);
        }
        return true;
    }

    private boolean completesWrapped(String line) {
        String start = wrapped;
        if (start == null || start.length() > MAX_WRAPPED || line.contains(" ")) {
            dropWrapped();
            return false;
        }
        String last = start.substring(start.lastIndexOf(' ') + 1);
        boolean inList = last.endsWith(",") || (last.contains("[") && !HostList.isValid(last));
        // One word of prose is a valid name too.
        if (!inList && line.chars().noneMatch(Character::isDigit)) {
            dropWrapped();
            return false;
        }
        String row = start + (inList ? "" : " ") + line;
        wrapped = read(row) ? null : row;
        return true;
    }

    private void dropWrapped() {
        if (wrapped != null) {
            cutOff.accept(wrappedLine);
            wrapped = null;
        }
    }
}
