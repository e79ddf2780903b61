package io.slurmcoroner.views.review;

import io.slurmcoroner.views.text.Amounts;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One table of the review.
 *
 * @param reading what to make of it, or empty
 * @param endsInWords whether the last column, like the first, holds words and not numbers
 */
public record FigureTable(
        String key,
        String title,
        String reading,
        List<String> columns,
        boolean endsInWords,
        List<FigureRow> rows,
        List<String> notes) {

    /** All columns but the first hold numbers. */
    FigureTable(
            String key, String title, String reading, List<String> columns, List<FigureRow> rows, List<String> notes) {
        this(key, title, reading, columns, false, rows, notes);
    }

    public boolean holdsNumbers(int column) {
        return column > 0 && !(endsInWords && column == columns.size() - 1);
    }

    /** Without the columns in which nothing is known. */
    FigureTable trimmed() {
        List<Integer> kept = IntStream.range(0, columns.size())
                .boxed()
                .filter(i -> i == 0
                        || rows.stream()
                                .anyMatch(row -> !Set.of("", Amounts.UNKNOWN)
                                        .contains(row.cells().get(i))))
                .toList();
        return new FigureTable(
                key,
                title,
                reading,
                kept.stream().map(columns::get).toList(),
                endsInWords && kept.contains(columns.size() - 1),
                rows.stream()
                        .map(row -> new FigureRow(
                                row.heading(),
                                kept.stream().map(row.cells()::get).toList(),
                                row.bar(),
                                row.barBefore(),
                                row.tone(),
                                row.behind()))
                        .toList(),
                notes);
    }
}
