package io.slurmcoroner.input.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What mail, Markdown and HTML put in front of a pasted line. */
public final class Quoting {
    private static final Pattern MARKS = Pattern.compile("(?:[\\s>]++|&gt;|&nbsp;|\\|\\s|<(?:pre|code)>)*+");

    private Quoting() {}

    /** Where the line itself begins, from this index on. */
    public static int end(String text, int from) {
        // Spares the lines of a log, which begin with their time, the matcher.
        if (from == text.length() || text.charAt(from) == '[' || Character.isLetterOrDigit(text.charAt(from))) {
            return from;
        }
        Matcher marks = MARKS.matcher(text).region(from, text.length());
        return marks.lookingAt() ? marks.end() : from;
    }
}
