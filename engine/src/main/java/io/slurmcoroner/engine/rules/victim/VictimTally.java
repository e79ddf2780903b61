package io.slurmcoroner.engine.rules.victim;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The victims of an incident, or of all in a storm.
 *
 * @param gpuMillis null unless the GPUs of any are known
 * @param largest the largest of them first, at most {@link #MOST}
 */
public record VictimTally(
        int count, long nodeMillis, @Nullable Long gpuMillis, List<Hurt> largest) {
    public static final VictimTally NONE = new VictimTally(0, 0, null, List.of());
    public static final int MOST = 100;

    private static final Comparator<Hurt> LARGEST_FIRST = Comparator.comparingLong(
                    (Hurt hurt) -> -hurt.end().nodeMillis())
            .thenComparingInt(hurt -> -requireNonNullElse(hurt.end().nodeCount(), 1))
            .thenComparingLong(hurt -> hurt.end().jobId())
            .thenComparingLong(hurt -> hurt.end().at());

    /** One victim. */
    public record Hurt(RunEnd end, boolean certain, boolean otherCandidates) {}

    public static VictimTally of(List<Hurt> all) {
        return sum(all.stream()
                .map(hurt -> {
                    RunEnd end = hurt.end();
                    return new VictimTally(
                            1, end.nodeMillis(), end.gpus() == null ? null : end.length() * end.gpus(), List.of(hurt));
                })
                .toList());
    }

    public static VictimTally sum(List<VictimTally> all) {
        return new VictimTally(
                all.stream().mapToInt(VictimTally::count).sum(),
                all.stream().mapToLong(VictimTally::nodeMillis).sum(),
                all.stream()
                        .map(VictimTally::gpuMillis)
                        .filter(Objects::nonNull)
                        .reduce(Long::sum)
                        .orElse(null),
                all.stream()
                        .flatMap(each -> each.largest.stream())
                        .sorted(LARGEST_FIRST)
                        .limit(MOST)
                        .toList());
    }
}
