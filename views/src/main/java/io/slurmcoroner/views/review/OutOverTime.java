package io.slurmcoroner.views.review;

import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.LostSpan;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.TimeRange;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How many nodes were out over a period, by part. Times are milliseconds since 1970.
 *
 * @param layers from the bottom up
 * @param most the highest stack
 */
public record OutOverTime(List<Layer> layers, List<Slice> slices, double most) {
    private static final int SLICES = 90;

    /** A part, or planned work. */
    public record Layer(String name, String tone) {}

    /** A stretch of time, and for each layer how many nodes were out on average. */
    public record Slice(long from, long to, boolean covered, List<Double> nodes) {}

    /** Null if no node was out. */
    public static @Nullable OutOverTime of(ReadModel model, TimeRange period) {
        ReviewInput input = ReviewInput.of(model, period);
        Instant since =
                period.since() != null ? period.since() : input.coverage().first();
        Instant until =
                period.until() != null ? period.until() : input.coverage().last();
        List<LostSpan> spans =
                input.spans().stream().filter(span -> span.millisIn(period) > 0).toList();
        if (since == null || until == null || spans.isEmpty() || !since.isBefore(until)) {
            return null;
        }
        long start = since.toEpochMilli();
        long width = (until.toEpochMilli() - start) / SLICES + 1;
        Map<Layer, double[]> out = new HashMap<>();
        for (LostSpan span : spans) {
            Part part = span.incident().getPart();
            double[] layer = out.computeIfAbsent(
                    span.planned()
                            ? new Layer("planned", "planned")
                            : new Layer(ImpactTables.name(part), ImpactTables.tone(part)),
                    any -> new double[SLICES]);
            long from = Math.max(0, span.from().toEpochMilli() - start);
            long to = span.to().toEpochMilli() - start;
            for (long i = from / width; i < SLICES && i * width < to; i++) {
                layer[(int) i] += (double) (Math.min(to, (i + 1) * width) - Math.max(from, i * width)) / width;
            }
        }
        List<Map.Entry<Layer, double[]>> layers = out.entrySet().stream()
                .sorted(Comparator.comparing((Map.Entry<Layer, double[]> each) ->
                                -Arrays.stream(each.getValue()).sum())
                        .thenComparing(each -> each.getKey().name))
                .toList();
        List<Slice> slices = IntStream.range(0, SLICES)
                .mapToObj(i -> {
                    long from = start + i * width;
                    TimeRange range = new TimeRange(Instant.ofEpochMilli(from), Instant.ofEpochMilli(from + width));
                    return new Slice(
                            from,
                            from + width,
                            input.coverage().covers(range) != Coverage.Covered.NONE,
                            layers.stream().map(each -> each.getValue()[i]).toList());
                })
                .toList();
        return new OutOverTime(
                layers.stream().map(Map.Entry::getKey).toList(),
                slices,
                slices.stream()
                        .mapToDouble(slice ->
                                slice.nodes.stream().mapToDouble(each -> each).sum())
                        .max()
                        .orElse(0));
    }
}
