package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Message;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values that a template's placeholders have read so far. */
final class ShapeValues {
    private static final String[] KILL_FAILURES = {"Kill task failed", "Job step not running"};
    private static final String[] AFTER_TIME = {" DUE ", " ***", " on "};
    private static final String[] OLD_STEP_WORDS = {"STEP ", "Step ", "step ", "step=", "job "};
    private static final Set<String> STATES = Set.of(
            "DRAIN", "DRAINING", "DRAINED", "FAIL", "FAILING", "DOWN", "IDLE", "ALLOCATED", "MIXED", "INVAL", "REBOOT");
    private static final int MAX_TARGET_LENGTH = 4096;
    private static final int MIN_CUT_REASON = "Kill task f".length();
    private static final int MAX_TIME_LENGTH = 64;

    @Nullable
    JobId job;

    @Nullable
    String step;

    @Nullable
    String target;

    @Nullable
    String nodes;

    boolean oneNode;

    @Nullable
    Long uid;

    @Nullable
    Long number;

    @Nullable
    Stamp at;

    @Nullable
    String text;

    /** Reads one field. If it is not there, the caller takes the cursor back and calls {@link #clear}. */
    boolean read(Placeholder field, Cursor in) {
        return switch (field) {
            case JOB -> {
                job = JobIds.read(in);
                yield job != null;
            }
            case STEP -> step(in);
            case STEP_NAME -> stepName(in);
            case HET_STEP -> hetStep(in);
            case TARGET -> target(in);
            case NODE, NODES -> nodes(in, field == Placeholder.NODE);
            case UID -> {
                long read = in.number();
                uid = read == Cursor.NONE ? null : read;
                yield uid != null || Redactions.skipNumber(in);
            }
            case NUMBER -> {
                number = in.number();
                yield number != Cursor.NONE;
            }
            case AT -> time(in);
            case WORD -> text(in, in.endOfWord());
            case STATE -> state(in);
            case KILL_FAILURE -> killFailure(in);
            case TEXT -> text(in, in.text.length());
            case STARRED_TEXT -> in.text.endsWith(" ***") && text(in, in.text.length() - " ***".length());
            case N -> {
                in.take('-');
                yield in.number() != Cursor.NONE || Redactions.skipNumber(in);
            }
            case ANY -> skipTo(in, in.endOfWord());
            case REST -> skipTo(in, in.text.length());
        };
    }

    /** Forgets what a field read, when its template turns out not to fit. */
    void clear(Placeholder field) {
        switch (field) {
            case JOB -> job = null;
            case STEP, HET_STEP -> {
                job = null;
                step = null;
            }
            case STEP_NAME -> step = null;
            case TARGET -> target = null;
            case NODE, NODES -> nodes = null;
            case UID -> uid = null;
            case NUMBER -> number = null;
            case AT -> at = null;
            case WORD, STATE, KILL_FAILURE, TEXT, STARRED_TEXT -> text = null;
            case N, ANY, REST -> {}
        }
    }

    /** Whether what a field has just read is Slurm's own wording, and not just any text. */
    boolean isFixedWording(Placeholder field) {
        return field == Placeholder.KILL_FAILURE
                || (field == Placeholder.AT && at != null)
                || (field == Placeholder.STATE && text != null && STATES.contains(text.replace("*", "")));
    }

    ShapeValues copy() {
        ShapeValues copy = new ShapeValues();
        copy.job = job;
        copy.step = step;
        copy.target = target;
        copy.nodes = nodes;
        copy.oneNode = oneNode;
        copy.uid = uid;
        copy.number = number;
        copy.at = at;
        copy.text = text;
        return copy;
    }

    private boolean step(Cursor in) {
        if (in.take("EXTERN STEP FOR ")) {
            return wholeStep(in, Message.EXTERN);
        }
        if (in.take("INTERACTIVE STEP FOR ")) {
            return wholeStep(in, StepId.INTERACTIVE);
        }
        if (in.take("JOB ") || in.take("Job ")) {
            return wholeStep(in, Message.BATCH);
        }
        in.takeAny(OLD_STEP_WORDS);
        boolean since2011 = in.take("StepId=");
        long id = in.number();
        // 26.05 prints a SLUID where it does not know the job id; the step prefix still has that.
        if ((id == Cursor.NONE && JobIds.sluid(in) == null) || !in.take('.')) {
            return false;
        }
        boolean named = name(StepId.readName(in, since2011));
        String sluid = JobIds.sluidAfter(in);
        job = id == Cursor.NONE ? null : new JobId(id, JobId.Family.NONE, 0, -1, sluid);
        return named;
    }

    private boolean wholeStep(Cursor in, String name) {
        long id = in.number();
        job = JobId.plain(id);
        step = name;
        return id != Cursor.NONE;
    }

    private boolean stepName(Cursor in) {
        int start = in.at;
        if (in.number() == Cursor.NONE || !in.take('.')) {
            in.at = start;
        }
        boolean named = name(StepId.readName(in, false));
        JobIds.sluidAfter(in);
        return named;
    }

    private boolean name(@Nullable String name) {
        step = StepId.WHOLE_JOB.equals(name) ? null : name;
        return name != null;
    }

    private boolean hetStep(Cursor in) {
        long parent = in.number();
        long index = parent != Cursor.NONE && in.take('+') ? in.number() : Cursor.NONE;
        if (index == Cursor.NONE || !in.take('.') || StepId.readName(in, false) == null) {
            return false;
        }
        if (!in.take(" (") || !step(in) || !in.take(')') || job == null) {
            return false;
        }
        job = new JobId(job.id(), JobId.Family.HETEROGENEOUS, parent, JobIds.index(index), job.sluid());
        return true;
    }

    private boolean target(Cursor in) {
        JobIds.skipWord(in);
        int start = in.at;
        for (char c = in.peek();
                Cursor.isDigit(c) || Cursor.isLetter(c) || "_+-*,:%[]".indexOf(c) >= 0;
                c = in.peek()) {
            in.at++;
        }
        if (in.at == start || in.at - start > MAX_TARGET_LENGTH) {
            return false;
        }
        target = in.text.substring(start, in.at);
        JobIds.sluidAfter(in);
        return true;
    }

    /** Takes any word: a bad name is then refused with a reason instead of passing for noise. */
    private boolean nodes(Cursor in, boolean one) {
        int start = in.at;
        if (Redactions.skip(in) && (in.atEnd() || " ,:".indexOf(in.peek()) >= 0)) {
            return true;
        }
        in.at = start;
        if (in.sees("... CANCELLED")) {
            return in.take("...");
        }
        int end = in.endOfWord();
        if (end > in.at && (in.text.charAt(end - 1) == ',' || in.text.charAt(end - 1) == ':')) {
            end--;
        }
        if (end == in.at || in.sees("...") || in.sees("(null)")) {
            return false;
        }
        nodes = in.takeUpTo(end);
        oneNode = one;
        return true;
    }

    /** SLURM_TIME_FORMAT can make it anything, so it ends where the sentence goes on. */
    private boolean time(Cursor in) {
        int start = in.at;
        at = Stamps.read(in);
        if (at != null && (in.atEnd() || in.peek() == ' ')) {
            return true;
        }
        at = null;
        for (in.at = start + 1; in.at - start < MAX_TIME_LENGTH && !in.atEnd(); in.at++) {
            for (String next : AFTER_TIME) {
                if (in.sees(next)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean state(Cursor in) {
        int end = in.at;
        while (end < in.text.length() && isStateCharacter(in.text.charAt(end))) {
            end++;
        }
        return Cursor.isLetter(in.peek()) && text(in, end);
    }

    private static boolean isStateCharacter(char c) {
        return (c >= 'A' && c <= 'Z') || "_+*$@#~%^!-".indexOf(c) >= 0;
    }

    private boolean killFailure(Cursor in) {
        for (String reason : KILL_FAILURES) {
            if (takeCutOff(in, reason) || in.take(reason)) {
                text = reason;
                return true;
            }
        }
        return false;
    }

    /** A pager ends a line that is too wide with a mark, so what is left is no shorter reason of someone's own. */
    private static boolean takeCutOff(Cursor in, String reason) {
        int left = in.text.length() - 1 - in.at;
        if (left < MIN_CUT_REASON || !(in.text.endsWith(">") || in.text.endsWith("…"))) {
            return false;
        }
        return (reason + " (JobId=").regionMatches(0, in.text, in.at, left) && skipTo(in, in.text.length());
    }

    private boolean text(Cursor in, int end) {
        if (end <= in.at) {
            return false;
        }
        text = cut(in.text, in.at, end);
        in.at = end;
        return true;
    }

    private static boolean skipTo(Cursor in, int end) {
        boolean moved = end > in.at;
        in.at = end;
        return moved;
    }

    /** At most {@link Line#MAX_TEXT} characters, and never half of one. */
    static String cut(String line, int from, int to) {
        int end = Math.min(to, from + Line.MAX_TEXT);
        return line.substring(from, end < to && Character.isHighSurrogate(line.charAt(end - 1)) ? end - 1 : end);
    }
}
