package io.slurmcoroner.engine.explain;

import io.slurmcoroner.input.parse.KernelWordings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A catalogue entry's {@code match}: fixed text, {@code {name}} for one word, {@code {name...}} for any text, and
 * {@code ...} for text that is not kept. After a {@code ^} it must begin the line.
 * It is no regular expression, so no line can make it run away.
 */
final class Wording {
    static final Pattern NAME = Pattern.compile("\\{(\\w+)}");

    private static final Pattern GAP = Pattern.compile("\\{(\\w+)(\\.\\.\\.)?}|\\.\\.\\.");
    private static final int LEAST_FIXED = 5;

    private record Gap(@Nullable String name, boolean oneWord) {}

    /** One more than there are gaps; the first and the last may be empty. */
    private final List<String> fixed = new ArrayList<>();

    private final List<Gap> gaps = new ArrayList<>();
    private final String longest;

    private final boolean anchored;

    /** @throws IllegalArgumentException with what is wrong */
    Wording(String match) {
        anchored = match.startsWith("^");
        String template = anchored ? match.substring(1) : match;
        Matcher gap = GAP.matcher(template);
        int at = 0;
        while (gap.find()) {
            if (gap.start() == at && at > 0) {
                throw new IllegalArgumentException("has two gaps with no text between them");
            }
            fixed.add(template.substring(at, gap.start()));
            gaps.add(new Gap(gap.group(1), gap.group(1) != null && gap.group(2) == null));
            at = gap.end();
        }
        fixed.add(template.substring(at));
        longest = Collections.max(fixed, Comparator.comparingInt(String::length));

        if (longest.length() < LEAST_FIXED) {
            throw new IllegalArgumentException("needs " + LEAST_FIXED + " fixed characters in a row");
        }
        if (template.contains(".*") || template.contains("\\d") || template.contains("\\S")) {
            throw new IllegalArgumentException(
                    "is no regular expression: write {name} for a word and ... for any text");
        }
    }

    /** What the sieve can look for; null if there is nothing. */
    @Nullable
    String keyword() {
        return KernelWordings.keywordIn(fixed);
    }

    /** Every line with this wording holds it. */
    String longest() {
        return longest;
    }

    boolean gives(String name) {
        return gaps.stream().anyMatch(gap -> name.equals(gap.name()));
    }

    /** The values of its named gaps, or null if it is nowhere in the line. */
    @Nullable
    Map<String, String> findIn(String line) {
        String lead = fixed.get(0);
        if ((anchored && !line.startsWith(lead)) || !line.contains(longest)) {
            return null;
        }
        if (anchored || lead.isEmpty()) {
            return valuesFrom(line, lead.length());
        }
        for (int at = line.indexOf(lead); at >= 0; at = line.indexOf(lead, at + 1)) {
            Map<String, String> values = valuesFrom(line, at + lead.length());
            if (values != null) {
                return values;
            }
        }
        return null;
    }

    private @Nullable Map<String, String> valuesFrom(String line, int start) {
        Map<String, String> values = new HashMap<>();
        int at = start;
        for (int i = 0; i < gaps.size(); i++) {
            Gap gap = gaps.get(i);
            String next = fixed.get(i + 1);
            int end = next.isEmpty() ? line.length() : line.indexOf(next, at);
            if (end < 0) {
                return null;
            }
            String value = line.substring(at, end);
            if (gap.oneWord() && at == 0 && !anchored) {
                value = value.substring(value.lastIndexOf(' ') + 1);
            } else if (gap.oneWord() && value.contains(" ")) {
                if (!next.isEmpty()) {
                    return null;
                }
                value = value.substring(0, value.indexOf(' '));
            }
            if (gap.name() != null) {
                values.put(gap.name(), withoutLastMark(value.strip()));
            }
            at = end + next.length();
        }
        return values;
    }

    private static String withoutLastMark(String value) {
        boolean marked = !value.isEmpty() && ".,:".indexOf(value.charAt(value.length() - 1)) >= 0;
        return marked ? value.substring(0, value.length() - 1) : value;
    }
}
