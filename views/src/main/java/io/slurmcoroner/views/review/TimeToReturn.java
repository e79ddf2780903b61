package io.slurmcoroner.views.review;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.KillStore;
import io.slurmcoroner.views.model.TimeRange;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** How long the outages of one cause lasted, of those that were not planned and that ended in a period. */
public record TimeToReturn(String cause, int returns, long medianSeconds, long p90Seconds, long longestSeconds) {
    static final String ALL = "all faults";

    /** All causes together come first. */
    static List<TimeToReturn> of(List<Incident> outages, TimeRange period) {
        Map<String, List<Long>> byCause = new HashMap<>();
        for (Incident each : outages) {
            Instant start = each.getOutage().getStartedAt();
            Instant back = Chronology.back(each.getOutage());
            if (start != null && back != null && period.contains(back) && each.getPlanned() == null) {
                for (String cause : List.of(ALL, Terms.of(each.getOutage().getReasonClass()))) {
                    byCause.computeIfAbsent(cause, any -> new ArrayList<>()).add((long) KillStore.seconds(start, back));
                }
            }
        }
        return byCause.entrySet().stream()
                .map(cause ->
                        of(cause.getKey(), cause.getValue().stream().sorted().toList()))
                .sorted(Comparator.comparing((TimeToReturn row) -> !row.cause.equals(ALL))
                        .thenComparing(row -> -row.returns)
                        .thenComparing(TimeToReturn::cause))
                .toList();
    }

    private static TimeToReturn of(String cause, List<Long> sorted) {
        IntFunction<Long> percentile = percent -> sorted.get((int) ((sorted.size() * (long) percent + 99) / 100) - 1);
        return new TimeToReturn(
                cause, sorted.size(), percentile.apply(50), percentile.apply(90), percentile.apply(100));
    }
}
