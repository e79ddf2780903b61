package io.slurmcoroner.views.review;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.slurmcoroner.views.model.LostSpan;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.TimeRange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The node-hours and GPU-hours that were lost in a period.
 *
 * @param causes faults before planned work, and the costliest first
 * @param nodesWithUnknownGpus those that lost time, and whose GPUs Slurm has not told
 */
public record LostHours(Hours faults, Hours planned, List<ByCause> causes, int nodesWithUnknownGpus) {
    private static final double MILLIS_PER_HOUR = 3_600_000;

    /**
     * Time lost.
     *
     * @param gpuHours of the nodes whose GPUs are known; null if there is none
     */
    public record Hours(double nodeHours, @Nullable Double gpuHours) {
        static Hours of(List<LostSpan> spans, TimeRange period) {
            long millis = 0;
            Long gpuMillis = null;
            for (LostSpan span : spans) {
                millis += span.millisIn(period);
                if (span.gpus() != null) {
                    gpuMillis = requireNonNullElse(gpuMillis, 0L) + span.gpus() * span.millisIn(period);
                }
            }
            return new Hours(millis / MILLIS_PER_HOUR, gpuMillis == null ? null : gpuMillis / MILLIS_PER_HOUR);
        }
    }

    /**
     * Time lost to one cause.
     *
     * @param times how many outages or hangs that was
     */
    public record ByCause(
            String cause,
            boolean planned,
            long times,
            @JsonUnwrapped Hours hours) {}

    private record CauseKey(String cause, boolean planned) {}

    static LostHours of(List<LostSpan> all, TimeRange period) {
        List<LostSpan> spans =
                all.stream().filter(span -> span.millisIn(period) > 0).toList();
        List<ByCause> causes = new ArrayList<>();
        spans.stream()
                .collect(Collectors.groupingBy(span -> new CauseKey(span.cause(), span.planned())))
                .forEach((key, same) -> causes.add(new ByCause(
                        key.cause,
                        key.planned,
                        same.stream()
                                .map(span -> span.incident().getId())
                                .distinct()
                                .count(),
                        Hours.of(same, period))));
        causes.sort(Comparator.comparing(ByCause::planned)
                .thenComparing(cause -> -cause.hours.nodeHours)
                .thenComparing(ByCause::cause));
        return new LostHours(
                Hours.of(spans.stream().filter(span -> !span.planned()).toList(), period),
                Hours.of(spans.stream().filter(LostSpan::planned).toList(), period),
                causes,
                (int) spans.stream()
                        .filter(span -> span.gpus() == null)
                        .map(span -> NodeId.of(span.incident()))
                        .distinct()
                        .count());
    }
}
