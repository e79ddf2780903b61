package io.slurmcoroner.engine.explain;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A catalogue entry's {@code where}: the words or numbers that a gap must hold, as in {@code xid in 46, 126-135}. */
record Choice(String gap, Set<String> values) {
    private static final Pattern FORM = Pattern.compile("\\{?(\\w+)}?\\s+in\\s+(.+)");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})-(\\d{1,9})");
    private static final int WIDEST_RANGE = 1000;

    /** @throws IllegalArgumentException with what is wrong */
    static Choice of(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            throw new IllegalArgumentException("must be a gap's name, \"in\" and a list, such as: xid in 46, 126-135");
        }
        Set<String> values = new HashSet<>();
        for (String value : form.group(2).split("[\\s,]+", -1)) {
            Matcher range = RANGE.matcher(value);
            if (range.matches()) {
                int from = Integer.parseInt(range.group(1));
                int to = Integer.parseInt(range.group(2));
                if (to < from || to - from > WIDEST_RANGE) {
                    throw new IllegalArgumentException(
                            "has " + value + ", and a range must rise by at most " + WIDEST_RANGE);
                }
                IntStream.rangeClosed(from, to).forEach(number -> values.add(Integer.toString(number)));
            } else if (!value.isEmpty()) {
                values.add(value);
            }
        }
        return new Choice(form.group(1), values);
    }

    boolean allows(Map<String, String> gaps) {
        return values.contains(gaps.get(gap));
    }
}
