package io.slurmcoroner.input.files;

import io.slurmcoroner.input.files.ReadCounter.Warning;
import io.slurmcoroner.input.files.ReadCounts.Skip;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.LogName;
import io.slurmcoroner.input.parse.ShapeMatch;
import io.slurmcoroner.input.parse.UserText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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

    private record Held(String text, long offset, long number, boolean sifted) {}

    private final boolean mayBeControllers;
    private final ReadCounter counter;
    private final LineSplitter.SplitLines next;
    private final List<Held> held = new ArrayList<>();
    private @Nullable LineHead opening;
    private String previous = "";

    UserTexts(@Nullable String file, ReadCounter counter, LineSplitter.SplitLines next) {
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
    public void line(String text, long offset, long number, boolean sifted) {
        while (opening != null && number - held.get(0).number() > MOST_LINES) {
            giveUp();
        }
        if (opening != null) {
            held.add(new Held(text, offset, number, sifted));
            if (UserText.closes(text) && mayBelong(opening, text)) {
                close(opening);
            }
        } else if (continuesJournalEntry(text)) {
            hide(text, number);
        } else {
            opening = mayBeControllers ? openedBy(text) : null;
            if (opening == null) {
                pass(text, offset, number, sifted);
            } else {
                held.add(new Held(text, offset, number, sifted));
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

    private static @Nullable LineHead openedBy(String text) {
        if (!text.contains(UserText.KEYWORD) || UserText.closes(text)) {
            return null;
        }
        LineHead head = LineCleaner.clean(text).head();
        boolean oneEntry = head.syslogTime() != null
                && head.ownTime() == null
                && (head.text().length() >= CUT_FOR_SYSLOG || text.contains("#012"));
        return UserText.opens(head) && !oneEntry ? head : null;
    }

    /** Where syslog has tailed the log, each of its lines has a header, and those of other writers stand between. */
    private static boolean mayBelong(LineHead opening, String text) {
        if (opening.syslogTime() == null || opening.ownTime() == null) {
            return true;
        }
        LineHead head = LineCleaner.clean(text).head();
        return Objects.equals(head.host(), opening.host()) && head.daemon() == opening.daemon();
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

    private void close(LineHead opened) {
        for (Held line : afterOpening()) {
            if (mayBelong(opened, line.text())) {
                hide(line.text(), line.number());
            } else {
                line(line.text(), line.offset(), line.number(), line.sifted());
            }
        }
    }

    /** One of the lines that were held may open a text itself. */
    private void giveUp() {
        afterOpening().forEach(line -> line(line.text(), line.offset(), line.number(), line.sifted()));
    }

    /** Passes on the opening line, which is the controller's and says nothing, and returns the others. */
    private List<Held> afterOpening() {
        Held first = held.get(0);
        List<Held> others = List.copyOf(held.subList(1, held.size()));
        held.clear();
        opening = null;
        pass(first.text(), first.offset(), first.number(), first.sifted());
        return others;
    }

    private void pass(String text, long offset, long number, boolean sifted) {
        previous = text;
        next.line(text, offset, number, sifted);
    }

    private void hide(String text, long number) {
        counter.skip(Skip.USER_TEXT);
        if (ShapeMatch.of(LineCleaner.clean(text).head()) != null) {
            counter.warn(Warning.FORGED, number);
        }
    }
}
