package io.slurmcoroner.input.parse;

/** What people put in place of a name or a number before they paste a line: {@code <node>}, {@code [redacted]}. */
final class Redactions {
    private static final int LONGEST = 40;

    private Redactions() {}

    /** Skips one that is in brackets. */
    static boolean skip(Cursor in) {
        int kind = "<[{".indexOf(in.peek());
        if (kind < 0 || !Cursor.isLetter(in.peek(1))) {
            return false;
        }
        for (int i = 2; i < LONGEST; i++) {
            char c = in.peek(i);
            if (c == ">]}".charAt(kind)) {
                in.at += i + 1;
                return true;
            }
            if (!Cursor.isLetter(c) && !Cursor.isDigit(c) && "_- .".indexOf(c) < 0) {
                return false;
            }
        }
        return false;
    }

    /** Where a number belongs, {@code XXXX} and {@code ****} are one too. */
    static boolean skipNumber(Cursor in) {
        int start = in.at;
        while ("xX*#".indexOf(in.peek()) >= 0) {
            in.at++;
        }
        return in.at - start >= 2 || in.backTo(start) || skip(in);
    }
}
