package io.slurmcoroner.input.parse;

import io.slurmcoroner.input.facts.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One wording of a message.
 *
 * <p>A template matches from the start of the message, behind any function names and plugin prefixes, to its end.
 * {@code {name}} is a {@link Placeholder} and {@code <a|b>} is a choice. After {@code ~} the meaning is certain, so the line
 * may be cut off or worded otherwise from there on.
 *
 * @param function part of the function name, for the few wordings that mean nothing without it
 */
record Shape(
        Kind kind, Writer writer, String template, @Nullable String function) {
    /** What one JSON writer or another escapes, so that the sieve cannot look for it in a whole record. */
    private static final String ESCAPED = "\"\\/<>&'=+";

    enum Writer {
        SLURMSTEPD,
        /** slurmstepd, but never as an error, which is the level that {@code scontrol notify} lets a user write at. */
        SLURMSTEPD_NO_ERROR,
        SLURMD,
        SLURMCTLD
    }

    Shape in(String functionName) {
        return new Shape(kind, writer, template, functionName);
    }

    /** The template once for each combination of its choices. */
    List<String> wordings() {
        List<String> wordings = new ArrayList<>();
        addWordings(template, wordings);
        return wordings;
    }

    private static void addWordings(String template, List<String> wordings) {
        int open = template.indexOf('<');
        if (open < 0) {
            wordings.add(template);
            return;
        }
        int close = template.indexOf('>', open);
        for (String choice : template.substring(open + 1, close).split("\\|", -1)) {
            addWordings(template.substring(0, open) + choice + template.substring(close + 1), wordings);
        }
    }

    /** The longest text that every line with this wording holds. */
    String keyword(String wording) {
        String longest = function == null ? "" : function;
        int end = wording.indexOf('~') < 0 ? wording.length() : wording.indexOf('~');
        int start = 0;
        for (int at = 0; at <= end; at++) {
            char c = at < end ? wording.charAt(at) : '/';
            if (c == '{' || ESCAPED.indexOf(c) >= 0) {
                longest = at - start > longest.length() ? wording.substring(start, at) : longest;
                at = c == '{' ? wording.indexOf('}', at) : at;
                start = at + 1;
            }
        }
        return longest;
    }
}
