package io.slurmcoroner.views.review;

import io.slurmcoroner.engine.explain.ControllerLog;
import io.slurmcoroner.engine.explain.SlowCleanUps;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.TriggerKind;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.KillStore;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.TimeRange;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Every figure of a report. They are computed once, here, so that the text, the JSON and the pages cannot disagree.
 *
 * @param before the period before, if this one was given a start
 * @param controller its starts and errors, if its log was read from files
 * @param counting how the outages with no logged end were counted
 */
public record Review(
        PeriodFigures period,
        @Nullable PeriodFigures before,
        Changes changes,
        List<Repair> repairList,
        List<TimeToDie> timeToDie,
        List<KillCount> killsByTrigger,
        @Nullable SlowCleanUps slowCleanUps,
        List<SlowCleanUps> slowCleanUpsByNode,
        ControllerLog.@Nullable Summary controller,
        List<String> counting,
        Coverage coverage) {

    private static final int SLOW_NODES_LISTED = 10;

    /** The number of killed runs with one trigger. */
    public record KillCount(TriggerKind trigger, long count) {}

    /** Reviews the period, and the one before it. */
    public static Review of(ReadModel model, TimeRange period) {
        ZoneId calendar = model.times().zone();
        ReviewInput input = ReviewInput.of(model, period);
        List<Incident> incidents = input.incidentsIn(period);
        List<KillStore.KillTimes> kills = input.killsIn(period);

        PeriodFigures figures = PeriodFigures.of(input, period);
        List<SlowCleanUps.CleanUp> slow = kills.stream()
                .map(KillStore.KillTimes::cleanUp)
                .filter(Objects::nonNull)
                .toList();
        Instant since = period.since();
        Instant until = figures.until();
        return new Review(
                figures,
                since == null || until == null || !since.isBefore(until)
                        ? null
                        : PeriodFigures.of(input, before(since.atZone(calendar), until.atZone(calendar))),
                Changes.of(input.outages(), period),
                Repair.of(incidents),
                TimeToDie.of(incidents, kills),
                byTrigger(kills),
                SlowCleanUps.together(slow),
                SlowCleanUps.of(slow).stream().limit(SLOW_NODES_LISTED).toList(),
                model.source().controller(period),
                counting(input, period),
                withGaps(input.coverage(), model));
    }

    /** Before whole months come as many whole months; before any other period, one as long. */
    private static TimeRange before(ZonedDateTime since, ZonedDateTime until) {
        long months = ChronoUnit.MONTHS.between(since, until);
        boolean wholeMonths =
                since.getDayOfMonth() == 1 && since.plusMonths(months).equals(until);
        ZonedDateTime start = wholeMonths ? since.minusMonths(months) : since.minus(Duration.between(since, until));
        return new TimeRange(start.toInstant(), since.toInstant());
    }

    private static List<KillCount> byTrigger(List<KillStore.KillTimes> kills) {
        return kills.stream()
                .collect(Collectors.groupingBy(KillStore.KillTimes::trigger, Collectors.counting()))
                .entrySet()
                .stream()
                .map(group -> new KillCount(group.getKey(), group.getValue()))
                .sorted(Comparator.comparing(KillCount::count).reversed().thenComparing(KillCount::trigger))
                .toList();
    }

    private static List<String> counting(ReviewInput input, TimeRange period) {
        Map<String, Integer> counted = new TreeMap<>();
        for (Incident first : input.outages()) {
            if (!period.overlaps(first)) {
                continue;
            }
            if (first.getOutage().getStartedAt() == null) {
                counted.merge("Outages that have no times, and are not counted", 1, Integer::sum);
            } else if (first.getStatus() == Status.open) {
                boolean live = input.coverage().live().contains(first.getCluster());
                counted.merge(
                        "Outages that are still open, and count up to " + (live ? "now" : "the end of the logs")
                                + " at most",
                        1,
                        Integer::sum);
            } else if (first.getOutage().getStartedAt().equals(first.getOutage().getEndedAt())) {
                counted.merge("Outages of no length, which are not in this table", 1, Integer::sum);
            } else if (first.getOutage().getEndedAt() == null) {
                counted.merge(
                        "Outages with no return line, which count up to the proof of a return or a close",
                        1,
                        Integer::sum);
            }
        }
        return counted.entrySet().stream()
                .map(how -> how.getKey() + ": " + Text.number(how.getValue()) + ".")
                .toList();
    }

    private static Coverage withGaps(Coverage all, ReadModel model) {
        return model.kills().dropped() == 0
                ? all
                : all.and(new Coverage.Gap(
                        false,
                        "The oldest kills are left out: only " + Text.number(KillStore.MOST_KILLS) + " are held."));
    }
}
