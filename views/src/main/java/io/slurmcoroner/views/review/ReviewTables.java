package io.slurmcoroner.views.review;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.explain.SlowCleanUps;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.engine.text.Triggers;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.Labels;
import io.slurmcoroner.views.text.Amounts;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    private static final String UNKNOWN = Amounts.UNKNOWN;
    private static final String NOT_COVERED = "Cannot tell what this period cost: it is not covered";

    /**
     * A figure that heads the review.
     *
     * @param before the same figure for the period before, or empty
     * @param behind the filters under which the list shows the incidents behind it; null if there are none
     */
    public record KeyFigure(
            String label,
            String value,
            String before,
            @Nullable Map<String, String> behind) {}

    /**
     * One table of the review.
     *
     * @param reading what to make of it, or empty
     * @param columns all but the first and any without a heading hold numbers
     */
    public record FigureTable(
            String key, String title, String reading, List<String> columns, List<FigureRow> rows, List<String> notes) {

        /** Without the columns in which nothing is known. */
        FigureTable trimmed() {
            List<Integer> kept = IntStream.range(0, columns.size())
                    .boxed()
                    .filter(i -> i == 0
                            || rows.stream()
                                    .anyMatch(row -> !Set.of("", UNKNOWN).contains(row.cells.get(i))))
                    .toList();
            return new FigureTable(
                    key,
                    title,
                    reading,
                    kept.stream().map(columns::get).toList(),
                    rows.stream()
                            .map(row -> new FigureRow(
                                    row.heading,
                                    kept.stream().map(row.cells::get).toList(),
                                    row.bar,
                                    row.barBefore,
                                    row.tone,
                                    row.behind))
                            .toList(),
                    notes);
        }
    }

    /**
     * One row of a table.
     *
     * @param heading of the rows from here on, or empty
     * @param bar from 0 to 1
     * @param barBefore the same for the period before
     * @param behind the filters under which the list shows the incidents behind it; null if there are none
     */
    public record FigureRow(
            String heading,
            List<String> cells,
            double bar,
            double barBefore,
            String tone,
            @Nullable Map<String, String> behind) {}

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
            tables.add(ImpactTables.changes(review.changes(), review.coverage()));
            tables.add(ImpactTables.parts(impact, compared == null ? null : compared.impact()));
            tables.add(lostTime(lost, review, compared));
            tables.add(ImpactTables.costliest(impact, review.coverage()));
            tables.add(timeToReturn(now, compared));
            tables.add(ImpactTables.relapses(impact));
        }
        tables.add(repairs(review));
        tables.addAll(timeToDie(review));
        if (review.slowCleanUps() != null) {
            tables.add(slowCleanUps(review.slowCleanUps(), review));
        }
        tables.add(kills(review));
        if (review.controller() != null) {
            tables.add(ControllerTable.of(review.controller(), times));
        }
        return new ReviewTables(
                lost == null ? NOT_COVERED : headline(lost.faults().nodeHours(), now.covered()),
                period(now, times),
                beside,
                totals(now, compared),
                tables.stream()
                        .filter(table -> !table.rows.isEmpty() || !table.reading.isEmpty())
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

    private static List<KeyFigure> totals(PeriodFigures now, @Nullable PeriodFigures before) {
        record Total(String label, String search, Function<PeriodFigures, String> figure) {}
        Stream<Total> ofNodes = Stream.of(
                new Total(
                        "Node-hours, faults",
                        Labels.LOSS,
                        it -> lost(it, lost -> Amounts.hours(lost.faults().nodeHours()))),
                new Total(
                        "Node-hours, planned",
                        Labels.PLANNED_TIME,
                        it -> lost(it, lost -> Amounts.hours(lost.planned().nodeHours()))),
                new Total(
                        "GPU-hours, faults",
                        Labels.LOSS,
                        it -> lost(it, lost -> Amounts.hours(lost.faults().gpuHours()))),
                new Total("Median time to return", Labels.OUTAGE, it -> lost(it, lost -> median(it, TimeToReturn.ALL))),
                new Total("Incidents", "", it -> count(it.incidents())),
                new Total("Outages", Labels.OUTAGE, it -> count(it.outages())),
                new Total("Hangs", Labels.HANG, it -> count(it.hangs())),
                new Total("Storms", Terms.of(IncidentKind.storm), it -> count(it.storms())));
        Stream<Total> ofJobs = Stream.of(
                new Total("Jobs lost", Labels.VICTIMS, it -> harm(it, impact -> Text.number(impact.victims()))),
                new Total(
                        "Users hit",
                        Labels.VICTIMS,
                        it -> harm(
                                it,
                                impact -> impact.users() == 0 && impact.victims() > 0
                                        ? UNKNOWN
                                        : Text.number(impact.users()))),
                new Total(
                        "Their work, node-hours",
                        Labels.VICTIMS,
                        it -> harm(it, impact -> Amounts.hours(impact.victimNodeHours()))),
                new Total(
                        "Their work, GPU-hours",
                        Labels.VICTIMS,
                        it -> harm(it, impact -> Amounts.hours(impact.victimGpuHours()))));
        // Without jobs' lines or accounting no victim can be seen, so a count of none says nothing.
        boolean hurt = Stream.of(now, before)
                .anyMatch(it -> it != null && it.impact() != null && it.impact().victims() > 0);
        return Stream.concat(ofNodes, hurt ? ofJobs : Stream.of())
                .map(each -> new KeyFigure(
                        each.label,
                        total(now, each.figure),
                        before == null ? "" : total(before, each.figure),
                        Map.of("q", each.search)))
                .filter(each -> !each.value.equals(UNKNOWN))
                .toList();
    }

    private static String harm(PeriodFigures figures, Function<Impact, String> figure) {
        return Optional.ofNullable(figures.impact()).map(figure).orElse("not covered");
    }

    /** Only a period that is wholly covered has a total of 0. */
    private static String total(PeriodFigures figures, Function<PeriodFigures, String> figure) {
        String value = figure.apply(figures);
        return value.equals("0") && figures.covered() != Coverage.Covered.ALL ? "none seen" : value;
    }

    private static String lost(PeriodFigures figures, Function<LostHours, String> figure) {
        return Optional.ofNullable(figures.lostTime()).map(figure).orElse("not covered");
    }

    private static String count(@Nullable Long count) {
        return count == null ? "not covered" : Text.number(count);
    }

    private static FigureTable lostTime(LostHours lost, Review review, @Nullable PeriodFigures before) {
        List<LostHours.ByCause> earlier =
                before == null ? List.of() : requireNonNull(before.lostTime()).causes();
        List<LostHours.ByCause> causes = new ArrayList<>(lost.causes());
        // A cause that has gone is news too.
        earlier.stream()
                .filter(old -> lost.causes().stream().noneMatch(cause -> isSame(cause, old)))
                .forEach(old ->
                        causes.add(new LostHours.ByCause(old.cause(), old.planned(), 0, new LostHours.Hours(0, 0.0))));
        causes.sort(Comparator.comparing(LostHours.ByCause::planned));
        double most = Stream.concat(causes.stream(), earlier.stream())
                .mapToDouble(cause -> cause.hours().nodeHours())
                .max()
                .orElse(0);
        List<FigureRow> rows = new ArrayList<>();
        for (int i = 0; i < causes.size(); i++) {
            LostHours.ByCause cause = causes.get(i);
            boolean first = i == 0 || causes.get(i - 1).planned() != cause.planned();
            double hoursBefore = earlier.stream()
                    .filter(old -> isSame(cause, old))
                    .mapToDouble(old -> old.hours().nodeHours())
                    .sum();
            rows.add(new FigureRow(
                    first ? (cause.planned() ? "Planned" : "Faults") : "",
                    cells(
                            before,
                            Amounts.hours(hoursBefore),
                            cause.cause(),
                            Text.number(cause.times()),
                            Amounts.hours(cause.hours().gpuHours()),
                            Amounts.hours(cause.hours().nodeHours())),
                    most == 0 ? 0 : cause.hours().nodeHours() / most,
                    most == 0 ? 0 : hoursBefore / most,
                    cause.planned() ? "planned" : "outage",
                    Map.of("q", Labels.lostTo(cause.cause()))));
        }
        List<String> note = new ArrayList<>(List.of("No hour of a node counts twice."));
        note.addAll(review.counting());
        if (lost.nodesWithUnknownGpus() > 0) {
            note.add("The GPUs of " + Text.count(lost.nodesWithUnknownGpus(), "node")
                    + " are not known; `coroner poll` tells them.");
        }
        return new FigureTable(
                "lost-time",
                "Hours lost by cause",
                rows.isEmpty() ? "No outage and no hang is known." : "",
                cells(before, "Before", "Cause", "Times", "GPU-hours", "Node-hours"),
                rows,
                note);
    }

    private static boolean isSame(LostHours.ByCause a, LostHours.ByCause b) {
        return a.planned() == b.planned() && a.cause().equals(b.cause());
    }

    private static FigureTable timeToReturn(PeriodFigures now, @Nullable PeriodFigures before) {
        List<FigureRow> rows = now.timeToReturn().stream()
                .map(row -> new FigureRow(
                        "",
                        cells(
                                before,
                                before == null ? "" : median(before, row.cause()),
                                row.cause(),
                                Text.number(row.returns()),
                                seconds(row.longestSeconds()),
                                seconds(row.p90Seconds()),
                                seconds(row.medianSeconds())),
                        0,
                        0,
                        "",
                        Map.of(
                                "q",
                                row.cause().equals(TimeToReturn.ALL) ? Labels.OUTAGE : Labels.lostTo(row.cause()),
                                "status",
                                "resolved")))
                .toList();
        return new FigureTable(
                "time-to-return",
                "Time to return",
                "",
                cells(before, "Before", "Cause", "Returns", "Longest", "9 in 10", "Median"),
                rows,
                List.of("Of the outages that ended in the period and were not planned."));
    }

    private static String median(PeriodFigures figures, String cause) {
        return figures.timeToReturn().stream()
                .filter(row -> row.cause().equals(cause))
                .map(row -> seconds(row.medianSeconds()))
                .findFirst()
                .orElse("none");
    }

    private static List<FigureTable> timeToDie(Review review) {
        String title = "How long steps take to die";
        if (review.timeToDie().isEmpty()) {
            return List.of(new FigureTable(
                    "time-to-die",
                    title,
                    Objects.equals(review.period().hangs(), 0L) ? "" : TimeToDie.NO_STEPS,
                    List.of(),
                    List.of(),
                    List.of()));
        }
        List<FigureTable> tables = new ArrayList<>();
        for (TimeToDie times : review.timeToDie()) {
            double most = times.bins().stream()
                    .mapToLong(bin -> bin.ended() + bin.gaveUp())
                    .reduce(1, Math::max);
            tables.add(new FigureTable(
                    "time-to-die",
                    title,
                    times.reading(),
                    List.of("From the kill", "Ended", "Given up"),
                    times.bins().stream()
                            .map(bin -> new FigureRow(
                                    bin.limit().isEmpty() ? "" : "From " + bin.limit(),
                                    List.of(bin.range(), Text.number(bin.ended()), Text.number(bin.gaveUp())),
                                    (bin.ended() + bin.gaveUp()) / most,
                                    0,
                                    bin.gaveUp() > bin.ended() ? "kill-failure" : "neutral",
                                    bin.gaveUp() == 0 ? null : Map.of("kind", IncidentKind.unkillable_step.name())))
                            .toList(),
                    notes(
                            times.timeouts() + ".",
                            times.onlySlowestSteps() ? "Of very wide jobs only the slowest steps are known." : "")));
        }
        return tables;
    }

    private static FigureTable slowCleanUps(SlowCleanUps all, Review review) {
        boolean manyClusters = review.coverage().ends().size() > 1;
        return new FigureTable(
                "slow-clean-ups",
                "Slow clean-ups",
                Text.count(all.jobs(), "job") + " stayed in COMPLETING for over a minute."
                        + (all.alike() ? " " + all.likeness() : ""),
                List.of("Node", "Jobs", "Longest", "Median", ""),
                review.slowCleanUpsByNode().stream()
                        .map(row -> plain(List.of(
                                (row.node().isEmpty() ? UNKNOWN : row.node())
                                        + (manyClusters ? " (" + row.cluster() + ")" : ""),
                                Text.number(row.jobs()),
                                seconds(row.longestSeconds()),
                                seconds(row.medianSeconds()),
                                row.alike() ? "most take the same time" : "")))
                        .toList(),
                List.of(
                        "The nodes with the most.",
                        "Slurm does not log which of a job's nodes was slow, so a job counts for each."));
    }

    private static FigureTable kills(Review review) {
        List<Review.KillCount> kills = review.killsByTrigger();
        return new FigureTable(
                "kills",
                "Kills by trigger",
                "",
                List.of("Trigger", "Kills"),
                kills.stream()
                        .map(row -> new FigureRow(
                                "",
                                List.of(Triggers.name(row.trigger()), Text.number(row.count())),
                                (double) row.count() / kills.get(0).count(),
                                0,
                                "neutral",
                                null))
                        .toList(),
                List.of("Clean kills are included."));
    }

    /** The cells, and the one for the period before if there is such a period. */
    private static List<String> cells(@Nullable PeriodFigures before, String ofBefore, String... cells) {
        return Stream.concat(Stream.of(cells), before == null ? Stream.of() : Stream.of(ofBefore))
                .toList();
    }

    private static List<String> notes(String... sentences) {
        return Stream.of(sentences).filter(sentence -> !sentence.isEmpty()).toList();
    }

    private static FigureRow plain(List<String> cells) {
        return new FigureRow("", cells, 0, 0, "", null);
    }

    private static String seconds(long seconds) {
        return Text.duration(seconds * 1000);
    }
}
