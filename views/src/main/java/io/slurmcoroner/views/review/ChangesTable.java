package io.slurmcoroner.views.review;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The review's first table: what went out, came back and was still out. */
final class ChangesTable {
    /** A night's nodes are named. A month's are only counted, since half a host list helps nobody. */
    private static final int LONGEST_LIST = 100;

    private ChangesTable() {}

    static FigureTable of(Changes changes, Coverage coverage) {
        List<FigureRow> rows = new ArrayList<>();
        add(rows, "Went out", "began", changes.wentOut(), coverage);
        add(rows, "Came back", "ended", changes.cameBack(), coverage);
        add(rows, "Still out at its end", "lasted", changes.stillOut(), coverage);
        return new FigureTable("changes", "In this period", "", List.of("For", "Nodes", ""), true, rows, List.of());
    }

    private static void add(
            List<FigureRow> rows, String heading, String when, List<Changes.Moved> moved, Coverage coverage) {
        boolean named = moved.stream().allMatch(each -> each.hostlist().length() <= LONGEST_LIST);
        int first = rows.size();
        for (Changes.Moved each : moved) {
            rows.add(new FigureRow(
                    rows.size() == first ? heading : "",
                    List.of(
                            coverage.named(each.why(), each.cluster()),
                            Text.number(each.nodes()),
                            named ? each.hostlist() : ""),
                    0,
                    0,
                    "",
                    Map.of("q", Labels.outFor(each.why()), "cluster", each.cluster(), "when", when)));
        }
    }
}
