package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.rules.outage.Starts;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The starts and good ends that a reader of files has kept back, since the rules ask for few of them. Before a table of
 * them is searched from a time, it gets those around that time: the ones in the same five minutes, and in the nearest
 * five minutes on either side that have any. Each is handed over once.
 */
public interface UnfiledRuns {
    /** No shorter than the stretches within which a table keeps only some. */
    long STRETCH = Duration.ofMinutes(5).toMillis();

    /** The stream files them all. */
    UnfiledRuns NONE = new UnfiledRuns() {};

    default List<Starts.Start> takeStarts(String cluster, String node, long time) {
        return List.of();
    }

    /** With no node, those of the whole cluster. */
    default List<ToCorrelate.EndedWell> takeGoodEnds(String cluster, @Nullable String node, long time) {
        return List.of();
    }
}
