package io.slurmcoroner.views.review;

import io.slurmcoroner.engine.explain.ControllerLog;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.text.Times;
import java.util.ArrayList;
import java.util.List;

/** The review's table of the controller's starts and its most frequent errors. */
final class ControllerTable {
    private static final int LONGEST_LINE = 100;

    private ControllerTable() {}

    static FigureTable of(ControllerLog.Summary log, Times times) {
        List<ControllerLog.Frequent> errors = log.errors();
        List<String> notes =
                new ArrayList<>(List.of("Lines that differ only in their numbers count as one error, by whole hours."));
        if (log.otherErrors() > 0) {
            notes.add("Other errors have " + Text.count(log.otherErrors(), "more line") + ".");
        }
        notes.add("`coroner doctor` on the same files explains those that it knows.");
        return new FigureTable(
                "controller",
                "The controller",
                (log.starts() == 0 ? "No start of the controller is logged." : log.ofStarts(times::full))
                        + (errors.isEmpty() ? " It logged no unusual error." : ""),
                List.of("Most frequent errors", "Lines"),
                errors.stream()
                        .map(error -> new FigureRow(
                                "",
                                List.of(Text.shorten(error.line(), LONGEST_LINE), Text.number(error.count())),
                                (double) error.count() / errors.get(0).count(),
                                0,
                                "neutral",
                                null))
                        .toList(),
                notes);
    }
}
