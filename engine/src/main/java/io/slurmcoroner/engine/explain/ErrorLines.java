package io.slurmcoroner.engine.explain;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.schemas.TimelineEntry;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Which lines count as errors, which of them are alike, and how many are kept. */
public final class ErrorLines {
    /** Of one host's minute. */
    private static final int MOST_WORDINGS = 12;

    /** Errors that have a kind of their own. A cancel line is logged as an error too, but is none. */
    private static final Set<Kind> OF_STEPS = EnumSet.of(
            Kind.EPILOG_FAILED,
            Kind.OOM_KILL,
            Kind.MEMORY_LIMIT_KILL,
            Kind.STEP_MEMORY_HARDWARE_ERROR,
            Kind.UNKILLABLE_PROGRAM_TIMEOUT,
            Kind.CONTAINER_WAIT_GAVE_UP,
            Kind.STEP_UNKILLABLE,
            Kind.STEP_NEVER_STARTED);

    private static final Set<Kind> OF_KERNEL =
            EnumSet.of(Kind.KERNEL_FILESYSTEM, Kind.KERNEL_GPU, Kind.KERNEL_DEVICE, Kind.KERNEL_HUNG_TASK);

    private static final Comparator<Fact> FATAL_FIRST =
            Comparator.comparing((Fact fact) -> !isFatal(fact)).thenComparing(Comparator.naturalOrder());

    private ErrorLines() {}

    public static boolean isOfStep(Fact fact) {
        return OF_STEPS.contains(fact.kind());
    }

    public static boolean isOfKernel(Fact fact) {
        return OF_KERNEL.contains(fact.kind());
    }

    public static boolean isFatal(Fact fact) {
        return fact.line().text().startsWith("fatal:");
    }

    /** Whether slurmstepd logged it, which a job's owner can make it do. */
    public static boolean isByStep(Fact fact) {
        return fact.line().source() == Source.JOB_OUTPUT
                || (fact.line().source() == Source.SLURMD
                        && (fact.line().pid() != 0 || fact.line().text().startsWith("[")));
    }

    static String writerOf(Fact fact) {
        if (fact.kind().subject() == Kind.Subject.CLIENT) {
            String text = fact.line().text();
            return text.substring(0, Math.max(0, text.indexOf(':')));
        }
        return isByStep(fact)
                ? "slurmstepd"
                : fact.line().source() == Source.SLURM
                        ? "Slurm"
                        : fact.line().source().name().toLowerCase(Locale.ROOT);
    }

    /** The line without its numbers, which is the same for lines that are alike. */
    public static String wordingOf(Fact fact) {
        return wordingOf(fact.line().text());
    }

    public static String wordingOf(String text) {
        StringBuilder wording = new StringBuilder(text.length());
        boolean inNumber = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean number = (c >= '0' && c <= '9') || (inNumber && c >= 'a' && c <= 'f');
            if (!number || !inNumber) {
                wording.append(number ? '#' : c);
            }
            inNumber = number;
        }
        return wording.toString();
    }

    /**
     * The first line of each of the first few wordings, and fatal ones before all. That is the same in any order, and an
     * error that repeats for ever changes nothing.
     */
    public static List<Fact> bounded(List<Fact> errors) {
        if (errors.size() < 2) {
            return errors;
        }
        Set<String> seen = new HashSet<>();
        return errors.stream()
                .sorted(FATAL_FIRST)
                .filter(fact -> seen.add(wordingOf(fact)))
                .limit(MOST_WORDINGS)
                .sorted()
                .toList();
    }

    /** A paste does not always say which daemon wrote a line, and then the host is only a guess. */
    public static TimelineEntry entry(Fact fact) {
        Line line = fact.line();
        return new TimelineEntry(
                fact.timed() ? Instant.ofEpochMilli(fact.at()) : null,
                line.source().name().toLowerCase(Locale.ROOT),
                line.host().isEmpty() || line.source() == Source.SLURM ? null : line.host(),
                line.text());
    }
}
