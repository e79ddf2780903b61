package io.slurmcoroner.engine.why;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.explain.LineMeaning;
import io.slurmcoroner.input.text.Text;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The one line of a program's output that says most about its end. It keeps a line for each entry of the catalogue,
 * however long the output is.
 */
final class LastWords {
    /** A thousand ranks print that many lines of stack between a cause and its last effect. */
    private static final long ONE_FAILURE = 20_000;

    /** With more lines after it, the program went on. */
    private static final long NEAR_END = 2_000;

    private static final Pattern RANK = Pattern.compile("\\d{1,5}");
    private static final int LONGEST_SEARCHED = 4_000;
    private static final int LONGEST_QUOTED = 300;
    private static final Pattern PROGRESS_BAR = Pattern.compile("(?:[a-zB]/s|s/it)[^\\]]{0,300}+]");

    /**
     * A line and its meaning.
     *
     * @param atEnd false if much output follows it
     * @param ranks all that printed such a line, where it names one
     */
    record Quote(String line, LineMeaning meaning, boolean atEnd, SortedSet<Integer> ranks) {}

    private record Found(String line, LineMeaning meaning, long number) {}

    private final Catalogue catalogue;
    private final Map<String, Found> lastByCode = new HashMap<>();
    private final Map<String, SortedSet<Integer>> ranksByCode = new HashMap<>();
    private long lines;

    LastWords(Catalogue catalogue) {
        this.catalogue = catalogue;
    }

    void add(String whole) {
        lines++;
        String line = whole.length() <= LONGEST_SEARCHED
                ? whole
                : whole.substring(0, LONGEST_SEARCHED / 2) + " ... "
                        + whole.substring(whole.length() - LONGEST_SEARCHED / 2);
        LineMeaning meaning = catalogue.meaningOfOutput(line);
        if (meaning != null) {
            lastByCode.put(meaning.code(), new Found(line, meaning, lines));
            String rank = meaning.values().getOrDefault("rank", "");
            if (RANK.matcher(rank).matches()) {
                ranks(meaning.code()).add(Integer.valueOf(rank));
            }
        }
    }

    private SortedSet<Integer> ranks(String code) {
        return ranksByCode.computeIfAbsent(code, first -> new TreeSet<>());
    }

    /** Takes over the lines that came after its own. */
    void append(LastWords later) {
        later.lastByCode.forEach((code, found) ->
                lastByCode.put(code, new Found(found.line(), found.meaning(), lines + found.number())));
        later.ranksByCode.forEach((code, ranks) -> ranks(code).addAll(ranks));
        lines += later.lines;
    }

    boolean hasLines() {
        return lines > 0;
    }

    boolean saysAnything() {
        return !lastByCode.isEmpty();
    }

    Optional<Quote> quote() {
        long last = lastByCode.values().stream().mapToLong(Found::number).max().orElse(0);
        return lastByCode.values().stream()
                .filter(found -> last - found.number() <= ONE_FAILURE)
                .min(Comparator.comparingInt(found -> catalogue.rankOfOutput(found.meaning())))
                .map(found -> new Quote(
                        quoted(found),
                        found.meaning(),
                        lines - last <= NEAR_END,
                        ranks(found.meaning().code())));
    }

    /** A progress bar leaves its line open, so the error may stand behind one. */
    private String quoted(Found found) {
        int afterBar = PROGRESS_BAR
                .matcher(found.line())
                .results()
                .mapToInt(MatchResult::end)
                .max()
                .orElse(0);
        String rest = found.line().substring(afterBar);
        LineMeaning ofRest = catalogue.meaningOfOutput(rest);
        return Text.shorten(
                (ofRest != null && ofRest.code().equals(found.meaning().code()) ? rest : found.line()).strip(),
                LONGEST_QUOTED);
    }
}
