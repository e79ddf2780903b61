package io.slurmcoroner.views.review;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.model.Labels;
import io.slurmcoroner.views.text.Amounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The review's tables of the time that nodes were out: by cause, and until their return. */
final class OutageTables {
    private OutageTables() {}

    static FigureTable lostTime(LostHours lost, Review review, @Nullable PeriodFigures before) {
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
                    cause.times() == 0 ? null : Map.of("q", Labels.lostTo(cause.cause()))));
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

    static FigureTable timeToReturn(PeriodFigures now, @Nullable PeriodFigures before) {
        List<FigureRow> rows = now.timeToReturn().stream()
                // The row of an only cause would repeat the row of all.
                .limit(now.timeToReturn().size() == 2 ? 1 : Long.MAX_VALUE)
                .map(row -> new FigureRow(
                        "",
                        cells(
                                before,
                                before == null ? "" : median(before, row.cause()),
                                row.cause(),
                                Text.number(row.returns()),
                                Amounts.seconds(row.longestSeconds()),
                                Amounts.seconds(row.p90Seconds()),
                                Amounts.seconds(row.medianSeconds())),
                        0,
                        0,
                        "",
                        Map.of(
                                "q",
                                row.cause().equals(TimeToReturn.ALL) ? Labels.RETURN : Labels.backFrom(row.cause()),
                                "when",
                                "ended")))
                .toList();
        return new FigureTable(
                "time-to-return",
                "Time to return",
                "",
                cells(before, "Before", "Cause", "Returns", "Longest", "9 in 10", "Median"),
                rows,
                List.of("These are the outages that ended in the period and were not planned."));
    }

    static String median(PeriodFigures figures, String cause) {
        return figures.timeToReturn().stream()
                .filter(row -> row.cause().equals(cause))
                .map(row -> Amounts.seconds(row.medianSeconds()))
                .findFirst()
                .orElse("none");
    }

    /** The cells, and the one for the period before if there is such a period. */
    private static List<String> cells(@Nullable PeriodFigures before, String ofBefore, String... cells) {
        return Stream.concat(Stream.of(cells), before == null ? Stream.of() : Stream.of(ofBefore))
                .toList();
    }
}
