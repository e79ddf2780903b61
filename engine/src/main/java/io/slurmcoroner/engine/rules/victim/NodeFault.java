package io.slurmcoroner.engine.rules.victim;

import io.slurmcoroner.engine.rules.part.PartFault;
import io.slurmcoroner.input.facts.Fact;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A time in which a node was broken and still in service.
 *
 * @param kernel the faults of its own parts that its kernel logged
 * @param blackHole the row of jobs that failed on it at once; empty if there was none
 * @param end null while it goes on
 */
public record NodeFault(
        long from,
        List<PartFault> kernel,
        List<RunEnd> blackHole,
        @Nullable End end) {
    /** What ended it. */
    public enum How {
        MENDED,
        JOB_ENDED_WELL,
        QUIET,
        WENT_OUT,
        UNLISTED,
        CLOSED
    }

    /** Its line is the mend, the close, or the one that took the node out. */
    public record End(long at, How how, @Nullable Fact line) {}

    public long until() {
        return end == null ? Long.MAX_VALUE : end.at();
    }

    /** The line that it began with. */
    public Fact first() {
        return kernel.isEmpty() || kernel.get(0).line().at() > from
                ? blackHole.get(0).line()
                : kernel.get(0).line();
    }

    /** As one with another that begins before this has ended. */
    NodeFault and(NodeFault later) {
        return new NodeFault(
                from,
                Stream.concat(kernel.stream(), later.kernel.stream()).toList(),
                Stream.concat(blackHole.stream(), later.blackHole.stream()).toList(),
                later.until() > until() ? later.end : end);
    }
}
