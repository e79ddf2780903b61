package io.slurmcoroner.input.files;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.files.ReadCounter.Warning;
import io.slurmcoroner.input.files.ReadCounts.Skip;
import io.slurmcoroner.input.files.export.ExportColumns;
import io.slurmcoroner.input.files.export.JsonExport;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.parse.ShapeMatch;
import io.slurmcoroner.input.parse.Stamp;
import io.slurmcoroner.input.parse.UserText;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out the further lines of a text that a user wrote into a log, however whole they look. It works on lines as
 * they were saved, so that nothing in the text can make a later stage cut off the words that close it.
 */
final class UserTexts implements LineSplitter.SplitLines {
    /** A text that has not closed within so many lines hides nothing. */
    static final int MOST_LINES = 100;

    /** Slurm cuts a message for syslog at 500 characters, and with it the words that would close the text. */
    private static final int CUT_FOR_SYSLOG = 490;

    private record Held(String text, long offset, long number, LineSplitter.Form form) {}

    /**
     * A line without the JSON around it.
     *
     * @param writer whose it is, by its syslog header or its fields
     */
    private record Logged(String text, LineHead head, String writer, boolean isRow) {}

    private final JsonExport json;
    private final boolean mayBeControllers;
    private final ReadCounter counter;
    private final LineSplitter.SplitLines next;
    private final List<Held> held = new ArrayList<>();
    private @Nullable Logged opening;
    private String previous = "";

    UserTexts(@Nullable String file, ReadOptions options, ReadCounter counter, LineSplitter.SplitLines next) {
        this.json = new JsonExport(new ExportColumns(options.fields()));
        Daemon daemon = LogName.of(file).daemon();
        this.mayBeControllers = daemon == Daemon.SLURMCTLD || daemon == Daemon.UNKNOWN;
        this.counter = counter;
        this.next = next;
    }

    @Override
    public boolean wantsNoise() {
        return opening != null;
    }

    @Override
    public void line(String text, long offset, long number, LineSplitter.Form form) {
        while (opening != null && number - held.get(0).number() > MOST_LINES) {
            giveUp();
        }
        if (opening != null) {
            held.add(new Held(text, offset, number, form));
            if (closes(opening, logged(text, opening.isRow()))) {
                close(opening);
            }
        } else if (continuesJournalEntry(text)) {
            hide(text, number);
        } else {
            opening = mayBeControllers ? openedBy(text) : null;
            if (opening == null) {
                pass(text, offset, number, form);
            } else {
                held.add(new Held(text, offset, number, form));
            }
        }
    }

    /** The file has ended. */
    void finish() {
        while (opening != null) {
            giveUp();
        }
    }

    /** Forgets a text that is still open, and returns its offset, from which it must be read again. */
    OptionalLong putBack() {
        OptionalLong offset = opening == null
                ? OptionalLong.empty()
                : OptionalLong.of(held.get(0).offset());
        opening = null;
        held.clear();
        return offset;
    }

    /** Inside a text in a plain log, JSON is the user's, and is not taken off. */
    private Logged logged(String text, boolean mayBeRow) {
        RawLine row = mayBeRow && text.startsWith("{") ? json.lineIn(text) : null;
        if (row != null) {
            return new Logged(
                    row.message(),
                    LineHead.of(row.message()).inRow(null, row.tag(), 0),
                    row.host() + " " + row.file() + " " + row.tag(),
                    true);
        }
        LineHead head = LineCleaner.clean(text).head();
        return new Logged(text, head, head.host() + " " + head.daemon(), false);
    }

    private @Nullable Logged openedBy(String text) {
        Logged line = text.contains(UserText.KEYWORD) ? logged(text, true) : null;
        if (line == null || UserText.closes(line.text()) || !UserText.opens(line.head())) {
            return null;
        }
        LineHead head = line.head();
        boolean oneEntry = (line.isRow() || head.syslogTime() != null)
                && head.ownTime() == null
                && (head.text().length() >= CUT_FOR_SYSLOG || text.contains("#012"));
        return oneEntry ? null : line;
    }

    /** Where a shipper or syslog has tailed the log, the lines of other writers stand between. */
    private static boolean mayBelong(Logged opening, Logged line) {
        boolean tailed = opening.isRow()
                || (opening.head().syslogTime() != null && opening.head().ownTime() != null);
        return !tailed || line.writer().equals(opening.writer());
    }

    /** A search tool lists the newest row first, and then what follows the opening is older and none of its text. */
    private static boolean closes(Logged opening, Logged line) {
        Stamp opened = opening.head().time();
        Stamp time = line.head().time();
        boolean older = opening.isRow()
                && opened != null
                && time != null
                && time.local().isBefore(opened.local());
        return UserText.closes(line.text()) && mayBelong(opening, line) && !older;
    }

    /** journalctl indents the further lines of a message by the width of its header, whoever logged it. */
    private boolean continuesJournalEntry(String text) {
        if (!text.startsWith("                ")) {
            return false;
        }
        int header = previous.indexOf(": ") + 2;
        return header > 1
                && text.length() - text.stripLeading().length() >= header
                && LineHead.of(previous.stripLeading()).host() != null;
    }

    private void close(Logged opened) {
        for (Held line : afterOpening()) {
            if (mayBelong(opened, logged(line.text(), opened.isRow()))) {
                hide(line.text(), line.number());
            } else {
                line(line.text(), line.offset(), line.number(), line.form());
            }
        }
    }

    /** One of the lines that were held may open a text itself. */
    private void giveUp() {
        afterOpening().forEach(line -> line(line.text(), line.offset(), line.number(), line.form()));
    }

    /** Passes on the opening line, which is the controller's and says nothing, and returns the others. */
    private List<Held> afterOpening() {
        Held first = held.get(0);
        List<Held> others = List.copyOf(held.subList(1, held.size()));
        held.clear();
        opening = null;
        pass(first.text(), first.offset(), first.number(), first.form());
        return others;
    }

    private void pass(String text, long offset, long number, LineSplitter.Form form) {
        previous = text;
        next.line(text, offset, number, form);
    }

    private void hide(String text, long number) {
        counter.skip(Skip.USER_TEXT);
        if (ShapeMatch.of(logged(text, true).head()) != null) {
            counter.warn(Warning.FORGED, number);
        }
    }
}
