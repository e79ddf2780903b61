package io.slurmcoroner.input.files;

import io.slurmcoroner.input.files.ReadCounts.Skip;
import io.slurmcoroner.input.parse.Daemon;
import io.slurmcoroner.input.parse.Level;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.parse.ShapeMatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins lines that a mail client or a terminal has wrapped, between words or inside one.
 *
 * <p>Lines are joined where that spells out more of a message that Slurm is known to log, which neither prose nor a
 * shuffled line does. Free text and numbers give no such proof, so they are continued only at the width at which other
 * lines of the file were proven to wrap, and never in a file that is named as a daemon's log.
 */
final class Unwrapper implements LineStage {
    static final int MAX_PIECES = 7;
    private static final int MOST_WORDS_OF_PREFIX = 4;
    private static final int MAX_WRAP_WIDTH = 400;
    private static final int LINES_TO_LEARN_FROM = 500;

    private final ReadCounter counter;
    private final LineStage next;
    private final HeldLines first = new HeldLines();
    private final List<SavedLine> pieces = new ArrayList<>();
    private int seen;
    private boolean learnt;
    private boolean learning;
    private int wrapWidth;
    private boolean wrapsInsideWords;

    /** Pieces put together; bit i of {@code tight} says that no space follows piece i. */
    private record Joined(
            String text, int count, int tight, @Nullable ShapeMatch shape) {}

    Unwrapper(ReadCounter counter, LineStage next) {
        this.counter = counter;
        this.next = next;
    }

    @Override
    public void accept(SavedLine entry) {
        if (learnt) {
            collect(entry);
            return;
        }
        if (first.isEmpty() && (pieces.isEmpty() || !mayContinue(pieces.get(0), entry))) {
            // Until a line may continue another, there is nothing to learn.
            collect(entry);
        } else {
            pieces.forEach(first::add);
            pieces.clear();
            first.add(entry);
        }
        if (++seen == LINES_TO_LEARN_FROM || first.isFull()) {
            learn();
        }
    }

    @Override
    public boolean passAll() {
        if (!first.isEmpty()) {
            return false;
        }
        flush();
        return next.passAll();
    }

    @Override
    public void finish() {
        if (!learnt) {
            learn();
        }
        flush();
        next.finish();
    }

    /** A dry run over the first lines finds the width, so that it holds for them too. */
    private void learn() {
        List<SavedLine> entries = first.release();
        if (entries.isEmpty()) {
            learnt = true;
            return;
        }
        learning = true;
        entries.forEach(this::collect);
        flush();
        learning = false;
        learnt = true;
        entries.forEach(this::collect);
    }

    private void collect(SavedLine entry) {
        if (!pieces.isEmpty() && !mayContinue(pieces.get(pieces.size() - 1), entry)) {
            flush();
        }
        pieces.add(entry);
        if (pieces.size() == MAX_PIECES) {
            passFirst();
        }
    }

    private static boolean mayContinue(SavedLine before, SavedLine entry) {
        LineHead head = entry.head;
        // A piece can begin with the time after AT.
        boolean headless = head.textStart() == 0 || (head.syslogTime() != null && !head.beginsLogLine());
        if (!headless || before.width > MAX_WRAP_WIDTH) {
            return false;
        }
        // A piece that is a message by itself can only have lost its head and function name.
        return entry.shape() == null
                || (!before.head.isBare() && before.text().indexOf(' ', before.head.messageStart()) < 0);
    }

    private void flush() {
        while (!pieces.isEmpty()) {
            passFirst();
        }
    }

    private void passFirst() {
        SavedLine entry = pieces.get(0);
        int count = 1;
        if (pieces.size() > 1 && mayBegin(entry)) {
            Joined alone = new Joined(entry.text(), 1, 0, entry.shape());
            Joined proven = best(alone, alone);
            note(proven);
            Joined joined = extended(proven);
            count = joined.count();
            entry = count == 1 ? entry : entry.with(LineHead.of(joined.text()), 0);
        }
        for (int i = 0; i < count; i++) {
            pieces.remove(0);
            if (i > 0 && !learning) {
                counter.skip(Skip.CONTINUATION);
            }
        }
        if (!learning) {
            next.accept(entry);
        }
    }

    /** Spares the search for prose and a job's own output. */
    private static boolean mayBegin(SavedLine entry) {
        String text = entry.text();
        LineHead head = entry.head;
        // A program's logger puts a date in front too. Words behind it that begin none of Slurm's messages never will.
        boolean onlyDated = head.syslogTime() != null
                && !head.beginsLogLine()
                && head.step() == null
                && head.level() == Level.INFO
                && head.message().split(" ", MOST_WORDS_OF_PREFIX + 1).length > MOST_WORDS_OF_PREFIX;
        return (!head.isBare() && !onlyDated)
                || entry.shape() != null
                || text.startsWith("*** ")
                || text.contains("JobId=")
                || text.contains("_node")
                || text.contains("_job");
    }

    /** Tries each way of adding the further pieces to {@code start}. */
    private Joined best(Joined start, Joined bestSoFar) {
        Joined best = bestSoFar;
        if (start.count() < pieces.size()) {
            boolean spaced = pieces.get(start.count() - 1).spaceAfter;
            boolean tightFirst = wrapsInsideWords && !spaced && !pieces.get(start.count()).spaceBefore;
            for (int way = 0; way < (spaced ? 1 : 2); way++) {
                Joined longer = add(start, tightFirst == (way == 0));
                best = best(longer, isBetter(longer, best) ? longer : best);
            }
        }
        return best;
    }

    private Joined add(Joined start, boolean tight) {
        String text = start.text() + (tight ? "" : " ") + pieces.get(start.count()).asPiece;
        int bits = start.tight() | (tight ? 1 << (start.count() - 1) : 0);
        return new Joined(text, start.count() + 1, bits, ShapeMatch.of(LineHead.of(text)));
    }

    private static boolean isBetter(Joined candidate, Joined best) {
        ShapeMatch shape = candidate.shape();
        ShapeMatch other = best.shape();
        if (shape == null || other == null) {
            return shape != null;
        }
        if (shape.whole() != other.whole()) {
            return shape.whole()
                    ? shape.known() >= other.known()
                    : shape.kind() != other.kind() && shape.known() > other.known();
        }
        if (shape.known() == other.known()) {
            return candidate.count() < best.count();
        }
        // Any next line would supply one more space.
        return shape.known() > other.known() + (shape.whole() ? 0 : 1);
    }

    private void note(Joined proven) {
        for (int i = 0; i < proven.count() - 1; i++) {
            wrapWidth = Math.max(wrapWidth, pieces.get(i).width);
            wrapsInsideWords |= (proven.tight() & (1 << i)) != 0;
        }
    }

    /** Goes on through free text for as long as the layout says that the line was wrapped. */
    private Joined extended(Joined proven) {
        Joined joined = proven;
        while (joined.shape() != null && joined.count() < pieces.size()) {
            ShapeMatch shape = joined.shape();
            SavedLine before = pieces.get(joined.count() - 1);
            SavedLine after = pieces.get(joined.count());
            if (!looksWrapped(before, after)) {
                break;
            }
            boolean tight = wrapsInsideWords && before.width == wrapWidth && !before.spaceAfter && !after.spaceBefore;
            Joined longer = add(joined, tight);
            if (longer.shape() == null
                    || !longer.shape().whole()
                    || longer.shape().known() < shape.known()) {
                break;
            }
            joined = longer;
        }
        return joined;
    }

    private boolean looksWrapped(SavedLine before, SavedLine after) {
        if (after.afterBlank || before.quoted != after.quoted) {
            return false;
        }
        if (before.quoted && before.spaceAfter) {
            return true;
        }
        if (wrapWidth == 0 || (before.name.daemon() != Daemon.UNKNOWN && !before.quoted)) {
            return false;
        }
        if (wrapsInsideWords) {
            return before.width == wrapWidth || before.width == wrapWidth - 1;
        }
        int space = after.text().indexOf(' ');
        return before.width + 1 + (space < 0 ? after.text().length() : space) > wrapWidth;
    }
}
