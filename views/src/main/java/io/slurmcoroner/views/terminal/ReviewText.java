package io.slurmcoroner.views.terminal;

import io.slurmcoroner.views.review.FigureRow;
import io.slurmcoroner.views.review.FigureTable;
import io.slurmcoroner.views.review.Review;
import io.slurmcoroner.views.review.ReviewTables;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.text.Times;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** A review for a terminal or a mail, and under it what is still out. */
public final class ReviewText {
    private final TerminalLayout layout;
    private final Times times;

    public ReviewText(TerminalLayout layout, Times times) {
        this.layout = layout;
        this.times = times;
    }

    public void print(Review review, ClusterStatus status) {
        ReviewTables tables = ReviewTables.of(review, times);
        layout.title(tables.headline());
        layout.line(tables.period());
        if (!tables.before().isEmpty()) {
            layout.line(tables.before());
        }
        layout.coverage(tables.coverage());
        // What changed leads, since a short period is asked for to learn just that.
        tables.tables().stream().filter(ReviewText::leads).forEach(this::print);
        if (!tables.totals().isEmpty()) {
            layout.blank();
        }
        TerminalLayout.align(
                        tables.totals().stream()
                                .map(total -> List.of(
                                        total.label(),
                                        total.value(),
                                        total.before().isEmpty() ? "" : "before: " + total.before()))
                                .toList(),
                        column -> column == 1)
                .forEach(line -> layout.line("  " + line));
        tables.tables().stream().filter(table -> !leads(table)).forEach(this::print);
        layout.heading(status.headline());
        new StatusText(layout, times).printOut(status);
    }

    public void printRepairs(Review review) {
        layout.coverage(review.coverage());
        print(ReviewTables.repairs(review));
    }

    private static boolean leads(FigureTable table) {
        return table.key().equals("changes");
    }

    private void print(FigureTable table) {
        layout.heading(table.title());
        if (!table.reading().isEmpty()) {
            layout.line("  " + table.reading());
        }
        if (!table.rows().isEmpty()) {
            Iterator<String> lines = TerminalLayout.align(
                            Stream.concat(
                                            Stream.of(table.columns()),
                                            table.rows().stream().map(FigureRow::cells))
                                    .toList(),
                            table::holdsNumbers)
                    .iterator();
            layout.aside("    " + lines.next());
            for (FigureRow row : table.rows()) {
                if (!row.heading().isEmpty()) {
                    layout.aside("  " + row.heading());
                }
                layout.line("    " + lines.next());
            }
            table.notes().forEach(sentence -> layout.aside("  " + sentence));
        }
    }
}
