package io.slurmcoroner.input.files;

import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.parse.ShapeMatch;
import io.slurmcoroner.input.parse.Stamp;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A line on its way through the reader; each stage fills in what it can tell. */
final class SavedLine {
    final LineHead head;
    final long offset;
    final long number;

    /** The columns that it took as saved, with its prefixes, and how it lay there. */
    int width;

    /** Its text in case it continues another line, where what looked like a prefix is none. */
    String asPiece;

    boolean quoted;
    boolean spaceBefore;
    boolean spaceAfter;
    boolean afterBlank;

    LineSplitter.Form form = LineSplitter.Form.CHANGED;

    /** Whether it was a row of an export, where its place says nothing. */
    boolean exported;

    /** The time and the syslog tag that a row has beside its message. */
    @Nullable
    Stamp rowTime;

    @Nullable
    String tag;

    @Nullable
    Instant time;

    @Nullable
    String file;

    LogName name;

    @Nullable
    String host;

    @Nullable
    String cluster;

    @Nullable
    Instant nearTime;

    @Nullable
    ZoneId timezone;

    private @Nullable ShapeMatch shape;
    private boolean shapeKnown;

    SavedLine(LineHead head, long offset, long number, LogName name) {
        this.head = head;
        this.offset = offset;
        this.number = number;
        this.name = name;
        this.asPiece = head.line();
    }

    /** The same line with another text. */
    SavedLine with(LineHead other, int shift) {
        SavedLine entry = new SavedLine(other, offset + shift, number, name);
        entry.exported = exported;
        entry.tag = tag;
        entry.width = width;
        entry.quoted = quoted;
        entry.spaceAfter = spaceAfter;
        entry.file = file;
        entry.host = host;
        entry.cluster = cluster;
        entry.timezone = timezone;
        return entry;
    }

    String text() {
        return head.line();
    }

    @Nullable
    ShapeMatch shape() {
        if (!shapeKnown) {
            shape = ShapeMatch.of(head);
            shapeKnown = true;
        }
        return shape;
    }

    /** Cheaper than {@link #shape()} for the many lines that are no {@code ***} line. */
    @Nullable
    ShapeMatch starred() {
        return head.line().startsWith("*** ", head.messageStart()) ? shape() : null;
    }

    boolean isControllers() {
        Daemon daemon = head.daemon() == Daemon.UNKNOWN ? name.daemon() : head.daemon();
        if (daemon != Daemon.UNKNOWN && daemon != Daemon.OTHER) {
            return daemon == Daemon.SLURMCTLD;
        }
        ShapeMatch found = head.step() == null ? shape() : null;
        return found != null && found.kind().isControllers();
    }
}
