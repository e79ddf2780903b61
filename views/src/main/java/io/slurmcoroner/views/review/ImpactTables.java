package io.slurmcoroner.views.review;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.Labels;
import io.slurmcoroner.views.text.Amounts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The review's tables of what broke, whom it hurt and what to repair. */
final class ImpactTables {

    private ImpactTables() {}

    static FigureTable parts(Impact now, @Nullable Impact before) {
        Map<Optional<Part>, Double> earlier = new LinkedHashMap<>();
        Stream.ofNullable(before)
                .flatMap(each -> each.parts().stream())
                .forEach(each -> earlier.put(
                        Optional.ofNullable(each.part()), each.hours().nodeHours()));
        List<Impact.ByPart> parts = new ArrayList<>(now.parts());
        // A part that no longer breaks is news too.
        earlier.keySet().stream()
                .filter(old -> now.parts().stream().noneMatch(each -> each.part() == old.orElse(null)))
                .forEach(old -> parts.add(new Impact.ByPart(old.orElse(null), 0, 0, new LostHours.Hours(0, null))));
        double most = Stream.concat(parts.stream().map(each -> each.hours().nodeHours()), earlier.values().stream())
                .reduce(Double.MIN_NORMAL, Math::max);
        List<FigureRow> rows = new ArrayList<>();
        for (Impact.ByPart each : parts) {
            double hoursBefore = earlier.getOrDefault(Optional.ofNullable(each.part()), 0.0);
            rows.add(new FigureRow(
                    "",
                    List.of(
                            name(each.part()),
                            Text.number(each.times()),
                            now.victims() == 0 ? "" : Text.number(each.victims()),
                            Amounts.hours(each.hours().gpuHours()),
                            Amounts.hours(each.hours().nodeHours()),
                            before == null ? "" : Amounts.hours(hoursBefore)),
                    each.hours().nodeHours() / most,
                    hoursBefore / most,
                    tone(each.part()),
                    each.times() == 0 ? null : Map.of("q", Labels.part(each.part()))));
        }
        return new FigureTable(
                "parts",
                "Hours lost by part",
                "",
                List.of("Part", "Times", "Victims", "GPU-hours", "Node-hours", "Before"),
                parts.stream().allMatch(each -> each.part() == null) ? List.of() : rows,
                List.of("The part comes from a kernel line or the reason.", "Planned work is left out."));
    }

    static String name(@Nullable Part part) {
        return part == null ? "no part known" : Terms.of(part);
    }

    static String tone(@Nullable Part part) {
        return Labels.part(part).replace(':', '-');
    }

    static FigureTable costliest(Impact impact, Coverage coverage) {
        List<FigureRow> rows = impact.costliestNodes().stream()
                .map(each -> new FigureRow(
                        "",
                        List.of(
                                coverage.named(each.node(), each.cluster()),
                                Text.number(each.times()),
                                impact.victims() == 0 ? "" : Text.number(each.victims()),
                                impact.victimNodeHours() == 0 ? "" : Amounts.hours(each.victimNodeHours()),
                                Amounts.hours(each.nodeHours())),
                        0,
                        0,
                        "",
                        Map.of("node", each.node(), "cluster", each.cluster())))
                .toList();
        return new FigureTable(
                "costliest",
                "The nodes that cost most",
                "",
                List.of("Node", "Times", "Victims", "Work lost", "Node-hours"),
                rows.size() < 2 ? List.of() : rows,
                List.of(
                        impact.victimNodeHours() == 0
                                ? "These nodes were out longest."
                                : "The order is by the hours that each was out, plus the node-hours of work that its victims lost."));
    }

    static FigureTable relapses(Impact impact) {
        List<FigureRow> rows = Stream.of(
                        Map.entry("a day", impact.withinDay()), Map.entry("a week", impact.withinWeek()))
                .filter(each -> each.getValue().returns() > 0)
                .map(each -> {
                    double share = (double) each.getValue().failedAgain()
                            / each.getValue().returns();
                    return new FigureRow(
                            "",
                            List.of(
                                    each.getKey(),
                                    Text.number(each.getValue().returns()),
                                    Text.number(each.getValue().failedAgain()),
                                    Math.round(100 * share) + "%"),
                            share,
                            0,
                            "fault",
                            share == 0 ? null : Map.of("q", Labels.RELAPSE, "when", "began"));
                })
                .toList();
        return new FigureTable(
                "relapses",
                "Returns that failed again",
                "",
                List.of("Within", "Returns", "Failed again", "Share"),
                rows,
                List.of("Only returns from a fault count, and only if that much time has been seen since."));
    }

    static FigureTable repairs(List<Repair> repairs, Coverage coverage) {
        boolean hurt = repairs.stream().anyMatch(each -> each.victims() > 0);
        List<FigureRow> rows = repairs.stream()
                .map(each -> new FigureRow(
                        "",
                        List.of(
                                coverage.named(each.node(), each.cluster()),
                                Text.number(each.faults()),
                                Text.number(each.relapses()),
                                hurt ? Text.number(each.victims()) : "",
                                Stream.of(
                                                Repair.describe(each.parts()),
                                                Repair.describe(each.devices()),
                                                each.oneUser().isEmpty() ? "" : "all jobs of " + each.oneUser())
                                        .filter(text -> !text.isEmpty())
                                        .collect(Collectors.joining("; "))),
                        0,
                        0,
                        "",
                        Map.of("node", each.node(), "cluster", each.cluster(), "faults", "1")))
                .toList();
        return new FigureTable(
                "repairs",
                "Repair list",
                rows.isEmpty() ? "No node had two faults of its own." : "",
                List.of("Node", "Faults", "Relapses", "Victims", "Parts and devices"),
                true,
                rows,
                List.of(
                        "These nodes had two faults or more. A relapse is a fault within a week of a return.",
                        "Storms, suspicions, planned work and drains by hand that name no broken part do not count.",
                        "`coroner node NAME --evidence` prints what a vendor's ticket needs."));
    }
}
