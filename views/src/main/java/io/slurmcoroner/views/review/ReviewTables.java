package io.slurmcoroner.views.review;

import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.text.Amounts;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * A review in words and tables, which the terminal and the pages only lay out.
 *
 * @param before which period the figures are set beside, or empty
 */
public record ReviewTables(
        String headline,
        String period,
        String before,
        List<KeyFigure> totals,
        List<FigureTable> tables,
        Coverage coverage) {

    private static final String NOT_COVERED = "Cannot tell what this period cost: it is not covered";

    public static ReviewTables of(Review review, Times times) {
        PeriodFigures now = review.period();
        PeriodFigures before = review.before();
        String beside = before == null
                ? ""
                : "Before: " + period(before, times)
                        + switch (before.covered()) {
                            case ALL -> ".";
                            case PART -> ", of which a part is not covered.";
                            case NONE -> ", which is not covered.";
                        };
        LostHours lost = now.lostTime();
        if (lost == null && now.hangs() == null && now.kills() == null) {
            return new ReviewTables(NOT_COVERED, period(now, times), "", List.of(), List.of(), review.coverage());
        }
        PeriodFigures compared = before == null || before.lostTime() == null ? null : before;
        List<FigureTable> tables = new ArrayList<>();
        Impact impact = now.impact();
        if (lost != null && impact != null) {
            tables.add(ChangesTable.of(review.changes(), review.coverage()));
            tables.add(ImpactTables.parts(impact, compared == null ? null : compared.impact()));
            tables.add(OutageTables.lostTime(lost, review, compared));
            tables.add(ImpactTables.costliest(impact, review.coverage()));
            tables.add(OutageTables.timeToReturn(now, compared));
            tables.add(ImpactTables.relapses(impact));
        }
        tables.add(repairs(review));
        tables.addAll(KillTables.timeToDie(review));
        if (review.slowCleanUps() != null) {
            tables.add(KillTables.slowCleanUps(review.slowCleanUps(), review));
        }
        tables.add(KillTables.kills(review));
        if (review.controller() != null) {
            tables.add(ControllerTable.of(review.controller(), times));
        }
        return new ReviewTables(
                lost == null ? NOT_COVERED : headline(lost.faults().nodeHours(), now.covered()),
                period(now, times),
                beside,
                KeyFigures.of(now, compared),
                tables.stream()
                        .filter(table ->
                                !table.rows().isEmpty() || !table.reading().isEmpty())
                        .map(FigureTable::trimmed)
                        .toList(),
                review.coverage());
    }

    private static String headline(double nodeHours, Coverage.Covered covered) {
        if (covered == Coverage.Covered.ALL) {
            return Amounts.hours(nodeHours) + " node-hours lost to faults";
        }
        return nodeHours == 0
                ? "No loss was seen, but a part of the period is not covered"
                : Amounts.hours(nodeHours) + " node-hours lost to faults; a part of the period is not covered";
    }

    private static String period(PeriodFigures figures, Times times) {
        Instant since = figures.since();
        Instant until = figures.until();
        if (since == null || until == null) {
            return "No times";
        }
        return since.isAfter(until) ? "From " + times.minuteWithZone(since) : times.range(since, until);
    }

    public static FigureTable repairs(Review review) {
        return ImpactTables.repairs(review.repairList(), review.coverage()).trimmed();
    }
}
