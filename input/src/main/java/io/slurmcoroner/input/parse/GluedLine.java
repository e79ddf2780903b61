package io.slurmcoroner.input.parse;

/** A full disk or a crash leaves half a line, and the next whole one is appended to it. */
public final class GluedLine {
    /** Both lines are in one format, so they begin alike: {@code [20}, {@code 202} or {@code Mar}. */
    private static final int ALIKE = 3;

    private static final int MOST_TRIES = 8;
    /** Threads write a little out of order. */
    private static final long EARLIER_SECONDS = 5;

    private GluedLine() {}

    /** Where a whole line begins inside this one, or -1. What a user may have written is never one. */
    public static int start(String line) {
        char first = line.length() > ALIKE ? line.charAt(0) : ' ';
        if (first != '[' && !Character.isUpperCase(first) && !Cursor.isDigit(first)) {
            return -1;
        }
        String alike = line.substring(0, ALIKE);
        int at = line.indexOf(alike, ALIKE);
        for (int tries = 0; at > 0 && tries < MOST_TRIES; tries++, at = line.indexOf(alike, at + 1)) {
            if (isTime(line, at) && follows(LineHead.of(line.substring(at)), line.substring(0, at))) {
                return at;
            }
        }
        return -1;
    }

    /** Quick to rule out Slurm's own time behind a syslog header, and the one after {@code AT}. */
    private static boolean isTime(String line, int at) {
        boolean bracketed = line.charAt(at) == '[';
        return (bracketed || !(line.startsWith(" [", at - 2) || line.startsWith(" AT ", at - 4)))
                && Stamps.read(new Cursor(line, bracketed ? at + 1 : at)) != null;
    }

    private static boolean follows(LineHead whole, String halfLine) {
        LineHead half = LineHead.of(halfLine);
        Stamp before = half.time();
        Stamp after = whole.time();
        // A reason may quote an older line.
        if (after == null
                || (before != null && after.local().isBefore(before.local().minusSeconds(EARLIER_SECONDS)))) {
            return false;
        }
        if (holdsUserText(half)) {
            return false;
        }
        if (halfLine.startsWith("[")) {
            return whole.ownTime() != null;
        }
        // Under any other tag, all that follows the header may be a user's.
        boolean endsInHeader = !halfLine.contains(": ") && !halfLine.endsWith(" ");
        return whole.host() != null
                && whole.daemon().isKnown()
                && (endsInHeader || half.daemon() == Daemon.SLURMCTLD || half.daemon() == whole.daemon());
    }

    /** Slurm logs a notification as its step's error, and shippers and syslog write a newline as an escape. */
    private static boolean holdsUserText(LineHead half) {
        boolean steps = half.step() != null || half.daemon() == Daemon.SLURMSTEPD;
        return UserText.opens(half)
                || (steps && half.level() == Level.ERROR && !half.message().startsWith("*** "))
                || half.line().contains("\\n")
                || half.line().contains("\\r")
                || half.line().contains("#012");
    }
}
