package io.slurmcoroner.views.review;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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
        @Nullable Map<String, String> behind) {

    /** With no heading and no bar. */
    static FigureRow plain(List<String> cells, @Nullable Map<String, String> behind) {
        return new FigureRow("", cells, 0, 0, "", behind);
    }
}
