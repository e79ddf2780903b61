package io.slurmcoroner.views.review;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.explain.SlowCleanUps;
import io.slurmcoroner.engine.text.Triggers;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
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

    private static final String UNKNOWN = "unknown";
    private static final String NOT_COVERED = "Cannot tell what this period cost: it is not covered";

    /**
     * A figure that heads the review.
     *
     * @param before the same figure for the period before, or empty
     */
    public record KeyFigure(String label, String value, String before) {}

    /**
     * One table of the review.
     *
     * @param reading what to make of it, or empty
     * @param columns all but the first and any without a heading hold numbers
     */
    public record FigureTable(
            String key, String title, String reading, List<String> columns, List<FigureRow> rows, List<String> notes) {}

    /**
     * One row of a table.
     *
     * @param heading of the rows from here on, or empty
     * @param bar from 0 to 1
     * @param faultsOf the node whose faults the row counts
     */
    public record FigureRow(
            String heading,
            List<String> cells,
            double bar,
            String tone,
            @Nullable NodeId faultsOf) {}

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
        if (lost != null) {
            tables.add(lostTime(lost, review, compared));
            tables.add(timeToReturn(now, compared));
        }
        tables.add(offenders(review));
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
                tables,
                review.coverage());
    }

    private static String headline(double nodeHours, Coverage.Covered covered) {
        if (covered == Coverage.Covered.ALL) {
            return hours(nodeHours) + " node-hours lost to faults";
        }
        return nodeHours == 0
                ? "No loss was seen, but a part of the period is not covered"
                : hours(nodeHours) + " node-hours lost to faults; a part of the period is not covered";
    }

    private static String period(PeriodFigures figures, Times times) {
        Instant since = figures.since();
        Instant until = figures.until();
        if (since == null || until == null) {
            return "No times";
        }
        return since.isAfter(until) ? "From " + times.minuteWithZone(since) : times.range(since, until);
    }

    private static List<KeyFigure> totals(PeriodFigures now, @Nullable PeriodFigures before) {
        Map<String, Function<PeriodFigures, String>> figures = new LinkedHashMap<>();
        figures.put(
                "Node-hours, faults", it -> lost(it, lost -> hours(lost.faults().nodeHours())));
        figures.put(
                "Node-hours, planned",
                it -> lost(it, lost -> hours(lost.planned().nodeHours())));
        figures.put(
                "GPU-hours, faults", it -> lost(it, lost -> hours(lost.faults().gpuHours())));
        figures.put("Median time to return", it -> lost(it, lost -> median(it, TimeToReturn.ALL)));
        figures.put("Incidents", it -> count(it.incidents()));
        figures.put("Hangs", it -> count(it.hangs()));
        figures.put("Storms", it -> count(it.storms()));
        return figures.entrySet().stream()
                .map(figure -> new KeyFigure(
                        figure.getKey(),
                        total(now, figure.getValue()),
                        before == null ? "" : total(before, figure.getValue())))
                .toList();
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
        double most = causes.stream()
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
                            hours(hoursBefore),
                            cause.cause(),
                            Text.number(cause.times()),
                            hours(cause.hours().gpuHours()),
                            hours(cause.hours().nodeHours())),
                    most == 0 ? 0 : cause.hours().nodeHours() / most,
                    cause.planned() ? "planned" : "outage",
                    null));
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
                .map(row -> plain(cells(
                        before,
                        before == null ? "" : median(before, row.cause()),
                        row.cause(),
                        Text.number(row.returns()),
                        seconds(row.longestSeconds()),
                        seconds(row.p90Seconds()),
                        seconds(row.medianSeconds()))))
                .toList();
        return new FigureTable(
                "time-to-return",
                "Time to return",
                rows.isEmpty() ? "No node came back from a fault." : "",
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

    private static FigureTable offenders(Review review) {
        boolean manyClusters = review.coverage().ends().size() > 1;
        List<FigureRow> rows = review.repeatOffenders().stream()
                .map(row -> new FigureRow(
                        "",
                        List.of(
                                row.node() + (manyClusters ? " (" + row.cluster() + ")" : ""),
                                Text.number(row.faults()),
                                known(row.jobs(), row.faultsWithNoJob()),
                                known(row.users(), row.faultsWithNoUser()),
                                row.reading()),
                        0,
                        "",
                        new NodeId(row.cluster(), row.node())))
                .toList();
        int more = review.repeatOffenderCount() - rows.size();
        return new FigureTable(
                "offenders",
                "Repeat offenders",
                rows.isEmpty() ? "No node had two faults of its own." : "",
                List.of("Node", "Faults", "Jobs", "Users", ""),
                rows,
                notes(
                        more > 0 ? "And " + Text.number(more) + " more." : "",
                        "Storms, suspicions, planned work and an administrator's own drains do not count."));
    }

    private static String known(@Nullable Integer count, int unknown) {
        return count == null ? UNKNOWN : (unknown > 0 ? "at least " : "") + Text.number(count);
    }

    private static List<FigureTable> timeToDie(Review review) {
        String title = "How long steps take to die";
        if (review.timeToDie().isEmpty()) {
            return List.of(new FigureTable("time-to-die", title, TimeToDie.NO_STEPS, List.of(), List.of(), List.of()));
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
                                    bin.gaveUp() > bin.ended() ? "kill-failure" : "neutral",
                                    null))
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
                kills.isEmpty() ? "No kill is known." : "",
                List.of("Trigger", "Kills"),
                kills.stream()
                        .map(row -> new FigureRow(
                                "",
                                List.of(Triggers.name(row.trigger()), Text.number(row.count())),
                                (double) row.count() / kills.get(0).count(),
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
        return new FigureRow("", cells, 0, "", null);
    }

    private static String seconds(long seconds) {
        return Text.duration(seconds * 1000);
    }

    private static String hours(@Nullable Double hours) {
        if (hours == null) {
            return UNKNOWN;
        }
        if (hours > 0 && hours < 0.005) {
            return "<0.01";
        }
        return String.format(Locale.ROOT, hours == 0 || hours >= 100 ? "%,.0f" : hours >= 1 ? "%.1f" : "%.2f", hours);
    }
}
