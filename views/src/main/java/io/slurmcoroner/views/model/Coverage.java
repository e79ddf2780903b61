package io.slurmcoroner.views.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.slurmcoroner.input.summary.LoggedPeriod;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was read, for what time, and what could not be seen. Every view shows it, so that "nothing" never looks like
 * good news when the input could not have shown anything.
 *
 * @param read the same in a sentence
 * @param ends by cluster, the time up to which whatever is still open is counted
 * @param live the clusters whose end is the present
 * @param states when something was read that tells of drains and returns
 * @param severalClusters whether a node's name needs its cluster's beside it
 */
public record Coverage(
        String read,
        @Nullable Instant first,
        @Nullable Instant last,
        List<Gap> gaps,
        @JsonIgnore Map<String, Instant> ends,
        @JsonIgnore Set<String> live,
        @JsonIgnore boolean fromFiles,
        @JsonIgnore LoggedPeriod states,
        @JsonIgnore boolean severalClusters) {
    private static final int SILENCES_NAMED = 3;

    /** How much of a period the evidence reaches. Where it reaches none, a figure of 0 means nothing. */
    public enum Covered {
        ALL,
        PART,
        NONE
    }

    /**
     * Something that could not be seen.
     *
     * @param serious whether a node could be out without the views knowing
     */
    public record Gap(boolean serious, String text) {}

    public @Nullable Instant end(String cluster) {
        return ends.getOrDefault(cluster, last);
    }

    /** The name, with its cluster's if there are several. */
    public String named(String name, String cluster) {
        return severalClusters ? name + " (" + cluster + ")" : name;
    }

    public Coverage and(Gap gap) {
        List<Gap> all = Stream.concat(gaps.stream(), Stream.of(gap)).toList();
        return new Coverage(read, first, last, all, ends, live, fromFiles, states, severalClusters);
    }

    /** Where a view has room for only a few, this one is among them. */
    public Coverage andFirst(Gap gap) {
        List<Gap> all = Stream.concat(Stream.of(gap), gaps.stream()).toList();
        return new Coverage(read, first, last, all, ends, live, fromFiles, states, severalClusters);
    }

    public boolean hasSeriousGap() {
        return gaps.stream().anyMatch(Gap::serious);
    }

    /** Logs seldom begin at the stroke of midnight, so a hundredth may be missing at the ends. */
    public Covered covers(TimeRange period) {
        if (period.equals(TimeRange.ALWAYS)) {
            // Output with no date shows a state, and covers no time.
            return states.first().isEmpty() ? Covered.NONE : states.silences().isEmpty() ? Covered.ALL : Covered.PART;
        }
        Instant from = states.first().orElse(null);
        Instant to = states.last().orElse(null);
        if (from == null || to == null || !period.overlaps(from, to)) {
            return Covered.NONE;
        }
        Instant since = requireNonNullElse(period.since(), from);
        Instant until = requireNonNullElse(period.until(), to);
        List<LoggedPeriod.Stretch> silences = silencesIn(period);
        if (silences.stream()
                .anyMatch(
                        each -> each.fromMillis() < since.toEpochMilli() && each.toMillis() >= until.toEpochMilli())) {
            return Covered.NONE;
        }
        long whole = Duration.between(since, until).toMillis();
        long missing = whole - period.millisOf(from, to);
        return silences.isEmpty() && missing <= Math.min(whole / 100, LoggedPeriod.LONGEST_PAUSE.toMillis())
                ? Covered.ALL
                : Covered.PART;
    }

    /** The same, naming what is missing of this period. */
    public Coverage of(TimeRange period, Times times) {
        Covered covered = covers(period);
        if (covered == Covered.NONE && !period.equals(TimeRange.ALWAYS)) {
            return andFirst(new Gap(true, "The period " + period.describe(times) + " is not covered: " + whyNot()));
        }
        List<LoggedPeriod.Stretch> silences = silencesIn(period);
        if (silences.isEmpty()) {
            return covered == Covered.PART
                    ? andFirst(new Gap(
                            false,
                            "A part of the period " + period.describe(times) + " is not covered: only "
                                    + times.range(
                                            states.first().orElseThrow(),
                                            states.last().orElseThrow()) + " is."))
                    : this;
        }
        String longest = silences.stream()
                .sorted(Comparator.comparingLong(each -> each.fromMillis() - each.toMillis()))
                .limit(SILENCES_NAMED)
                .map(each ->
                        times.range(Instant.ofEpochMilli(each.fromMillis()), Instant.ofEpochMilli(each.toMillis())))
                .collect(Collectors.joining(", "));
        int more = silences.size() - SILENCES_NAMED;
        return andFirst(new Gap(
                false,
                longest + (more > 0 ? " and " + Text.count(more, "shorter gap") : "")
                        + (silences.size() == 1 ? " is" : " are") + " not covered: " + whyNot()));
    }

    private List<LoggedPeriod.Stretch> silencesIn(TimeRange period) {
        return states.silences().stream()
                .filter(each ->
                        period.millisOf(Instant.ofEpochMilli(each.fromMillis()), Instant.ofEpochMilli(each.toMillis()))
                                > 0)
                .toList();
    }

    private String whyNot() {
        return fromFiles
                ? "no known line of the controller and no snapshot is dated then."
                : "no record is dated then, so either nothing happened or no log was read.";
    }
}
