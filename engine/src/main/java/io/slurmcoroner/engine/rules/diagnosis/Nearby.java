package io.slurmcoroner.engine.rules.diagnosis;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.explain.Catalogue;
import io.slurmcoroner.engine.explain.ErrorLines;
import io.slurmcoroner.engine.explain.LineMeaning;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.TimelineEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the errors that were logged beside an incident, and the causes that lines state outright. */
public final class Nearby {
    /** How long before a failure a lapse of the node counts. */
    public static final long LAPSES = Duration.ofHours(1).toMillis();

    private static final int MOST_ERRORS = 12;
    private static final int MOST_LAPSES = 6;
    private static final int MOST_EXPLANATIONS = 4;

    /**
     * The lines beside a failure, and what they mean.
     *
     * @param cut whether there were more lines
     * @param clause what the summary should add, if anything
     */
    public record Found(List<TimelineEntry> lines, boolean cut, List<Explanation> explanations, String clause) {}

    private final List<TimelineEntry> timeline;
    private final String failure;
    private final long failedAt;
    private final Catalogue catalogue;

    private Nearby(List<TimelineEntry> timeline, String failure, long failedAt, Catalogue catalogue) {
        this.timeline = timeline;
        this.failure = failure;
        this.failedAt = failedAt;
        this.catalogue = catalogue;
    }

    /**
     * Finds them.
     *
     * @param failure the class of the outage, or {@link LineMeaning#HANG}
     * @param fault the kernel's line about the part that broke, which is always shown
     * @param onHost the sorted lines of the node's hosts around the failure, with the controller's errors that name it
     * @param ofNode the controller's sorted lines about the node before the failure
     */
    public static Found of(
            List<TimelineEntry> timeline,
            String failure,
            long failedAt,
            @Nullable Fact fault,
            List<Fact> onHost,
            List<Fact> ofNode,
            Catalogue catalogue) {
        Nearby nearby = new Nearby(timeline, failure, failedAt, catalogue);
        List<Fact> errors = nearby.errors(onHost, fault);
        List<Fact> lapses = Evidence.all(ofNode, fact -> fact.is(Kind.NODES_NOT_RESPONDING) && nearby.isNew(fact));
        List<Fact> causes = nearby.causes(errors, onHost);
        return new Found(
                list(errors, lapses),
                errors.size() > MOST_ERRORS || lapses.size() > MOST_LAPSES,
                nearby.explain(causes),
                causes.isEmpty()
                        ? ""
                        : nearby.when(causes.get(0))
                                + asClause(requireNonNull(nearby.causeIn(causes.get(0)))
                                        .text()));
    }

    private boolean isNew(Fact fact) {
        Instant at = fact.timed() ? Instant.ofEpochMilli(fact.at()) : null;
        return timeline.stream()
                .noneMatch(entry -> entry.getLine().equals(fact.line().text()) && Objects.equals(entry.getAt(), at));
    }

    /** One line of each wording, the most telling first. */
    private List<Fact> errors(List<Fact> onHost, @Nullable Fact fault) {
        Set<String> seen = new HashSet<>();
        List<Fact> errors = onHost.stream()
                .filter(fact -> fact.is(Kind.ERROR) || fact.is(Kind.SLURMD_STOPPED) || ErrorLines.isOfKernel(fact))
                .filter(fact -> isNew(fact) && !catalogue.isRoutine(fact))
                .sorted(Comparator.comparing((Fact fact) -> !fact.equals(fault))
                        .thenComparing(fact -> fact.at() > failedAt)
                        .thenComparingLong(fact -> Math.abs(fact.at() - failedAt)))
                .filter(fact -> seen.add(ErrorLines.wordingOf(fact)))
                .toList();
        Map<Boolean, List<Fact>> explained = errors.stream()
                .sorted(Comparator.comparing(fact -> !ErrorLines.isFatal(fact)))
                .collect(Collectors.partitioningBy(
                        fact -> ErrorLines.isFatal(fact) || fact.equals(fault) || causeIn(fact) != null));
        return Stream.of(true, false)
                .flatMap(each -> requireNonNull(explained.get(each)).stream())
                .toList();
    }

    private static List<TimelineEntry> list(List<Fact> errors, List<Fact> lapses) {
        return Evidence.sorted(
                        errors.subList(0, Math.min(errors.size(), MOST_ERRORS)),
                        lapses.subList(Math.max(0, lapses.size() - MOST_LAPSES), lapses.size()))
                .stream()
                .map(ErrorLines::entry)
                .toList();
    }

    /** A known error explains only the kinds of failure that it can cause. */
    private @Nullable LineMeaning causeIn(Fact error) {
        LineMeaning meaning = catalogue.meaningOf(error);
        boolean ofJob = failure.equals(ReasonClass.launch_failure.name()) || failure.equals(LineMeaning.HANG);
        return meaning != null && meaning.explains().contains(failure) && (ofJob || !ErrorLines.isByStep(error))
                ? meaning
                : null;
    }

    /** An exit explains nothing if slurmd has started again since. */
    private List<Fact> causes(List<Fact> errors, List<Fact> onHost) {
        Fact started = Evidence.last(onHost, fact -> fact.is(Kind.SLURMD_STARTED) && fact.at() <= failedAt);
        return Evidence.all(errors, error -> {
            boolean exited = ErrorLines.isFatal(error) || error.is(Kind.SLURMD_STOPPED);
            return causeIn(error) != null && !(exited && started != null && started.at() > error.at());
        });
    }

    private List<Explanation> explain(List<Fact> causes) {
        Map<String, Explanation> found = new LinkedHashMap<>();
        for (Fact error : causes) {
            LineMeaning meaning = requireNonNull(causeIn(error));
            found.putIfAbsent(meaning.code(), meaning.of(ErrorLines.entry(error)));
        }
        for (TimelineEntry own : timeline) {
            LineMeaning meaning = own.getSource().equals("job_output")
                    ? null
                    : catalogue.meaningOf(own.getLine(), own.getSource(), "");
            // A kernel line is in a hang's timeline because it is a hint, and a hint is no finding.
            if (meaning != null && meaning.explainsNode() && !own.getSource().equals("kernel")) {
                found.putIfAbsent(meaning.code(), meaning.of(own));
            }
        }
        return found.values().stream().limit(MOST_EXPLANATIONS).toList();
    }

    /** The summary says only when it was logged, since nothing proves that one led to the other. */
    private String when(Fact error) {
        long before = failedAt - error.at();
        if (!error.timed() || Math.abs(before) < 2000) {
            return "; at the same time, ";
        }
        return "; " + Text.duration(Math.abs(before)) + (before > 0 ? " before the failure, " : " after the failure, ");
    }

    private static String asClause(String sentences) {
        int stop = sentences.indexOf(". ");
        String first = stop > 0 ? sentences.substring(0, stop) : sentences.replaceFirst("\\.$", "");
        boolean plainWord = Stream.of("A ", "An ", "The ", "Its ").anyMatch(first::startsWith);
        return plainWord ? Character.toLowerCase(first.charAt(0)) + first.substring(1) : first;
    }
}
