package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.JobId.Family;
import org.jspecify.annotations.Nullable;

/** Reads a job in each of the ways that Slurm has written one. */
final class JobIds {
    private static final String[] WORDS = {
        "JobId=", "job ", "JobID=", "Job ", "JobId ", "jobID ", "job_id ", "jobid ", "job=", "jobid="
    };
    private static final int SLUID_LENGTH = 14;
    private static final long FIRST_SENTINEL = 4_294_967_294L;

    private JobIds() {}

    static void skipWord(Cursor in) {
        in.takeAny(WORDS);
    }

    static @Nullable JobId read(Cursor in) {
        boolean bracketed = in.take("[job ");
        skipWord(in);
        long first = in.number();
        if (first == Cursor.NONE || (bracketed && !in.take(']'))) {
            return null;
        }
        Family family = in.take('_') ? Family.ARRAY : in.take('+') ? Family.HETEROGENEOUS : Family.NONE;
        long id = first;
        long index = -1;
        if (family != Family.NONE) {
            boolean unsplit = in.take('*');
            index = unsplit ? -1 : index(in.number());
            if (in.take('(') || (Cursor.isDigit(in.peek(2)) && in.take(" ("))) {
                id = in.number();
                if (id == Cursor.NONE || !in.take(')')) {
                    return null;
                }
            } else if (!unsplit) {
                return null;
            }
        }
        String sluid = sluidAfter(in);
        skipState(in);
        return new JobId(id, family, family == Family.NONE ? 0 : first, index, sluid);
    }

    static long index(long number) {
        return number >= FIRST_SENTINEL ? -1 : number;
    }

    static @Nullable String sluidAfter(Cursor in) {
        return in.take(" SLUID=") && !in.take("Invalid") ? sluid(in) : null;
    }

    static @Nullable String sluid(Cursor in) {
        if (in.peek() != 's') {
            return null;
        }
        for (int i = 1; i < SLUID_LENGTH; i++) {
            if (!Cursor.isDigit(in.peek(i)) && !Cursor.isLetter(in.peek(i))) {
                return null;
            }
        }
        return in.takeUpTo(in.at + SLUID_LENGTH);
    }

    /** 17.11 follows the id with {@code State=0x8004 NodeCnt=1}. */
    private static void skipState(Cursor in) {
        if (in.take(" State=0x")) {
            in.at = in.endOfWord();
        }
        if (in.take(" NodeCnt=")) {
            in.number();
        }
    }
}
