package io.slurmcoroner.engine.explain;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** When the controller started, and which errors it logged most. Neither is an incident, and either can explain many. */
public final class ControllerLog {
    private static final long HOUR = Duration.ofHours(1).toMillis();
    private static final int MOST_STARTS = 100_000;
    private static final int MOST_WORDINGS = 2_000;

    /** Of all wordings together. */
    private static final int MOST_HOURS = 200_000;

    private static final int ERRORS_NAMED = 5;

    /**
     * What a period holds.
     *
     * @param starts from Slurm 23.11 a reconfiguration is one too
     * @param errors the most frequent first, without those that healthy clusters log
     * @param otherErrors how many more lines there are
     */
    public record Summary(int starts, @Nullable Instant lastStart, List<Frequent> errors, long otherErrors) {
        public boolean isEmpty() {
            return starts == 0 && errors.isEmpty();
        }

        /** Empty if it did not start. */
        public String ofStarts(Function<Instant, String> times) {
            if (lastStart == null) {
                return "";
            }
            return "The controller started " + (starts == 1 ? "once, at " : Text.number(starts) + " times, last at ")
                    + times.apply(lastStart) + ". From Slurm 23.11 a reconfiguration counts too.";
        }
    }

    /** Errors that differ only in their numbers, by the first of them. */
    public record Frequent(
            String line, long count, @Nullable String meaning) {}

    private static final class Alike {
        Fact first;
        final NavigableMap<Long, Long> byHour = new TreeMap<>();

        Alike(Fact first) {
            this.first = first;
        }
    }

    private final NavigableSet<Long> starts = new TreeSet<>();
    private final Map<String, Alike> errors = new HashMap<>();
    private int hours;
    private long uncounted;

    /** Takes any line. */
    public void add(Fact fact) {
        if (fact.is(Kind.CONTROLLER_STARTED) && fact.timed() && starts.size() < MOST_STARTS) {
            starts.add(fact.at());
        }
        String text = fact.line().text();
        if (fact.line().source() != Source.SLURMCTLD || !(text.startsWith("error:") || ErrorLines.isFatal(fact))) {
            return;
        }
        String wording = ErrorLines.wordingOf(fact);
        if (hours >= MOST_HOURS || (errors.size() >= MOST_WORDINGS && !errors.containsKey(wording))) {
            uncounted++;
            return;
        }
        Alike alike = errors.computeIfAbsent(wording, first -> new Alike(fact));
        alike.first = fact.compareTo(alike.first) < 0 ? fact : alike.first;
        hours += alike.byHour.merge(fact.timed() ? fact.at() / HOUR : 0, 1L, Long::sum) == 1 ? 1 : 0;
    }

    /** Errors count by whole hours, so those of an hour that the period touches are all in it. */
    public Summary in(@Nullable Instant since, @Nullable Instant until, Catalogue catalogue) {
        long from = since == null ? 0 : since.toEpochMilli();
        long to = Math.max(from, until == null ? Long.MAX_VALUE : until.toEpochMilli() - 1);
        List<Frequent> all = new ArrayList<>();
        for (Alike alike : errors.values()) {
            long count = alike.byHour.subMap(from / HOUR, true, to / HOUR, true).values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            if (count > 0 && !catalogue.isRoutine(alike.first)) {
                LineMeaning meaning = catalogue.meaningOf(alike.first);
                all.add(new Frequent(alike.first.line().text(), count, meaning == null ? null : meaning.text()));
            }
        }
        all.sort(Comparator.comparing(Frequent::count).reversed().thenComparing(Frequent::line));
        NavigableSet<Long> started = starts.subSet(from, true, to, true);
        return new Summary(
                started.size(),
                started.isEmpty() ? null : Instant.ofEpochMilli(started.last()),
                all.stream().limit(ERRORS_NAMED).toList(),
                all.stream().skip(ERRORS_NAMED).mapToLong(Frequent::count).sum()
                        + (since == null && until == null ? uncounted : 0));
    }
}
