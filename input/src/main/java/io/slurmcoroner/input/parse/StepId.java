package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.Message;
import org.jspecify.annotations.Nullable;

/**
 * A step of a job.
 *
 * @param step {@code batch}, {@code extern}, {@code interactive} or a number
 */
public record StepId(long job, String step) {
    /** What {@link #readName} gives for the sentinels that stand for no step. */
    static final String WHOLE_JOB = "";

    static final String INTERACTIVE = "interactive";

    private static final long NO_VALUE = 4_294_967_294L;
    private static final long FIRST_SENTINEL = 4_294_967_280L;

    /**
     * Reads what follows the dot in {@code 4101.batch}, or gives null.
     *
     * @param since2011 whether the wording is that of Slurm 20.11 or later, which renumbered the sentinels
     */
    static @Nullable String readName(Cursor in, boolean since2011) {
        long number = in.number();
        if (number == Cursor.NONE) {
            if (in.take(Message.BATCH) || in.take("Batch")) {
                return Message.BATCH;
            }
            if (in.take(Message.EXTERN) || in.take("Extern")) {
                return Message.EXTERN;
            }
            if (in.take("TBD") || in.take("TDB")) {
                return WHOLE_JOB;
            }
            return in.take(INTERACTIVE) ? INTERACTIVE : null;
        }
        if (in.peek() == '+' && Cursor.isDigit(in.peek(1))) {
            in.at++;
            in.number();
        }
        if (number < FIRST_SENTINEL) {
            return number == 0 ? "0" : Long.toString(number);
        }
        if (number == NO_VALUE - 3 || (number == NO_VALUE && !since2011)) {
            return Message.BATCH;
        }
        if (number == NO_VALUE - 2 || number == NO_VALUE + 1) {
            return Message.EXTERN;
        }
        return number == NO_VALUE - 4 ? INTERACTIVE : WHOLE_JOB;
    }
}
