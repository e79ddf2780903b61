package io.slurmcoroner.engine.explain;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.schemas.TimelineEntry;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The errors in some files, folded, for a reader who gets no incident out of them. */
public final class ErrorDigest {
    private static final int MOST_WORDINGS = 10_000;
    private static final int MOST_HOSTS = 1000;

    /**
     * Lines that are alike.
     *
     * @param lastAt null if the last of them has no time
     * @param hosts those that logged them, up to a thousand
     */
    public record Folded(
            TimelineEntry first,
            @Nullable Instant lastAt,
            long count,
            List<String> hosts,
            boolean fatal,
            @Nullable LineMeaning meaning) {}

    private static final class Alike {
        Fact first;
        Fact last;
        long count;
        final Set<String> hosts = new TreeSet<>();

        Alike(Fact fact) {
            first = fact;
            last = fact;
        }
    }

    private final Catalogue catalogue;
    private final Map<String, Alike> byWording = new HashMap<>();
    private final ControllerLog controller = new ControllerLog();
    private long unfolded;

    public ErrorDigest(Catalogue catalogue) {
        this.catalogue = catalogue;
    }

    /** Takes any line. */
    public void add(Fact fact) {
        controller.add(fact);
        if (!isError(fact) || catalogue.isRoutine(fact)) {
            return;
        }
        // Two numbers can mean two things, as in Xid 13 and Xid 79.
        LineMeaning meaning = catalogue.meaningOf(fact);
        String wording = (meaning == null ? "" : meaning.code()) + " " + ErrorLines.wordingOf(fact);
        if (byWording.size() >= MOST_WORDINGS && !byWording.containsKey(wording)) {
            unfolded++;
            return;
        }
        Alike alike = byWording.computeIfAbsent(wording, first -> new Alike(fact));
        alike.count++;
        alike.first = fact.compareTo(alike.first) < 0 ? fact : alike.first;
        alike.last = fact.compareTo(alike.last) > 0 ? fact : alike.last;
        Line line = fact.line();
        if (!line.host().isEmpty() && line.source() != Source.SLURM && alike.hosts.size() < MOST_HOSTS) {
            alike.hosts.add(line.host());
        }
    }

    private boolean isError(Fact fact) {
        return switch (fact.kind()) {
            // A reason can stand in a paste without the state line that would make it an outage.
            case NODE_REASON_SET -> catalogue.meaningOf(fact) != null;
            case ERROR,
                    NODES_NOT_RESPONDING,
                    NODE_LOW_RESOURCE,
                    NODE_PROLOG_ERROR,
                    NODE_EPILOG_ERROR,
                    BATCH_NODE_ERROR,
                    JOB_PROLOG_ERROR,
                    JOB_ABORTED,
                    BATCH_ERROR_NO_DRAIN,
                    BATCH_MISSING,
                    CLIENT_ERROR,
                    CLIENT_TASK_ENDED,
                    CLIENT_NODE_FAILED,
                    CLIENT_PROLOG_FAILED,
                    CLIENT_MEMORY_LIMIT,
                    CLIENT_CANCEL_REFUSED -> true;
            default -> ErrorLines.isOfStep(fact) || ErrorLines.isOfKernel(fact);
        };
    }

    /** Fatal lines first, then those that the catalogue knows, each oldest first. */
    public List<Folded> folded() {
        return byWording.values().stream()
                .sorted(Comparator.comparing(alike -> alike.first))
                .map(alike -> new Folded(
                        ErrorLines.entry(alike.first),
                        ErrorLines.entry(alike.last).getAt(),
                        alike.count,
                        List.copyOf(alike.hosts),
                        ErrorLines.isFatal(alike.first),
                        catalogue.meaningOf(alike.first)))
                .sorted(Comparator.comparing((Folded each) -> !each.fatal())
                        .thenComparing(each -> each.meaning() == null))
                .toList();
    }

    /** The lines that came after there was no room for more wordings. */
    public long unfolded() {
        return unfolded;
    }

    /** The controller's starts and errors in a period, either end of which may be open. */
    public ControllerLog.Summary ofController(@Nullable Instant since, @Nullable Instant until) {
        return controller.in(since, until, catalogue);
    }
}
