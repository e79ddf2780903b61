package io.slurmcoroner.engine.rules.snapshot;

import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.Reservation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What Slurm said of one node or one reservation. With neither, the poll no longer listed it.
 *
 * @param series the polls that repeat it until the next change; null for saved output
 * @param undated whether the output had no date, so that {@code at} only places it after all else
 */
public record Said(
        long at,
        @Nullable String series,
        @Nullable NodeSnapshot node,
        @Nullable Reservation reservation,
        boolean historical,
        boolean undated) {

    public Said(
            long at,
            @Nullable String series,
            @Nullable NodeSnapshot node,
            @Nullable Reservation reservation,
            boolean historical) {
        this(at, series, node, reservation, historical, false);
    }

    public boolean isAbsent() {
        return node == null && reservation == null;
    }

    /** Whether its poll says only what an earlier one of the same series did. */
    public boolean repeats(Said earlier) {
        return series != null
                && series.equals(earlier.series)
                && Objects.equals(node, earlier.node)
                && Objects.equals(reservation, earlier.reservation);
    }

    public Said againAt(long time) {
        return new Said(time, series, node, reservation, historical, undated);
    }
}
