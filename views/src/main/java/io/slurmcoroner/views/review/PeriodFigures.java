package io.slurmcoroner.views.review;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.KnownHangs;
import io.slurmcoroner.views.model.TimeRange;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a period cost. An incident counts in every period that it overlaps, and lost time only where it falls.
 *
 * @param since null, like {@code until}, where neither the caller nor the evidence gives one
 * @param lostTime null where the period is not covered, as are {@code impact} and every count of 0
 */
public record PeriodFigures(
        @Nullable Instant since,
        @Nullable Instant until,
        Coverage.Covered covered,
        @Nullable Long incidents,
        @Nullable Long hangs,
        @Nullable Long storms,
        @Nullable Long outages,
        @Nullable Long kills,
        @Nullable LostHours lostTime,
        @Nullable Impact impact,
        List<TimeToReturn> timeToReturn) {

    static PeriodFigures of(ReviewInput input, TimeRange period) {
        Coverage coverage = input.coverage();
        Coverage.Covered covered = coverage.covers(period);
        List<Incident> incidents = input.incidentsIn(period);
        return new PeriodFigures(
                period.since() != null ? period.since() : coverage.first(),
                period.until() != null ? period.until() : coverage.last(),
                covered,
                count(incidents.stream(), covered),
                count(incidents.stream().filter(KnownHangs::includes), covered),
                count(incidents.stream().filter(each -> each.getKind() == IncidentKind.storm), covered),
                count(input.outages().stream().filter(period::overlaps), covered),
                count(input.killsIn(period).stream(), covered),
                covered == Coverage.Covered.NONE ? null : LostHours.of(input.spans(), period),
                covered == Coverage.Covered.NONE ? null : Impact.of(input, period),
                TimeToReturn.of(input.outages(), period));
    }

    private static @Nullable Long count(Stream<?> some, Coverage.Covered covered) {
        long count = some.count();
        return count == 0 && covered == Coverage.Covered.NONE ? null : count;
    }
}
