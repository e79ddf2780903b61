package io.slurmcoroner.views.review;

import io.slurmcoroner.views.text.Times;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A row for each node of the repair list. */
public final class RepairCsv {
    private RepairCsv() {}

    public static void write(List<Repair> repairs, Times times, PrintWriter out) {
        CsvRows rows = new CsvRows(out);
        rows.write(Stream.of(
                "cluster",
                "node",
                "faults",
                "parts",
                "devices",
                "relapses",
                "victims",
                "victim_node_hours",
                "last_fault_at",
                "zone",
                "one_user"));
        for (Repair each : repairs) {
            Instant last = each.lastFaultAt();
            rows.write(Stream.of(
                    each.cluster(),
                    each.node(),
                    each.faults(),
                    Repair.describe(each.parts()),
                    Repair.describe(each.devices()),
                    each.relapses(),
                    each.victims(),
                    CsvRows.number(each.victimNodeHours()),
                    last == null ? "" : times.date(last) + " " + times.clock(last),
                    times.zone().getId(),
                    each.oneUser()));
        }
    }
}
