package io.slurmcoroner.views.review;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.Labels;
import io.slurmcoroner.views.text.Amounts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The figures that head a review. */
final class KeyFigures {
    /** No incident is behind such a figure. */
    private static final Set<String> NOTHING = Set.of("0", "none", "none seen", "not covered");

    private KeyFigures() {}

    static List<KeyFigure> of(PeriodFigures now, @Nullable PeriodFigures before) {
        record Total(String label, Map<String, String> behind, Function<PeriodFigures, String> figure) {
            Total(String label, String search, Function<PeriodFigures, String> figure) {
                this(label, Map.of("q", search), figure);
            }
        }
        Map<String, String> harmful = Map.of("q", Labels.VICTIMS, "when", "began");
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
                new Total(
                        "Median time to return",
                        Map.of("q", Labels.RETURN, "when", "ended"),
                        it -> lost(it, lost -> OutageTables.median(it, TimeToReturn.ALL))),
                new Total("Incidents", "", it -> count(it.incidents())),
                new Total("Outages", Labels.OUTAGE, it -> count(it.outages())),
                new Total("Hangs", Labels.HANG, it -> count(it.hangs())),
                new Total("Storms", Terms.of(IncidentKind.storm), it -> count(it.storms())));
        Stream<Total> ofJobs = Stream.of(
                new Total("Jobs lost", harmful, it -> harm(it, impact -> Text.number(impact.victims()))),
                new Total(
                        "Users hit",
                        harmful,
                        it -> harm(
                                it,
                                impact -> impact.users() == 0 && impact.victims() > 0
                                        ? Amounts.UNKNOWN
                                        : (impact.usersIncomplete() ? "at least " : "") + Text.number(impact.users()))),
                new Total(
                        "Work lost, node-hours",
                        harmful,
                        it -> harm(it, impact -> Amounts.hours(impact.victimNodeHours()))),
                new Total(
                        "Work lost, GPU-hours",
                        harmful,
                        it -> harm(it, impact -> Amounts.hours(impact.victimGpuHours()))));
        // Without jobs' lines or accounting no victim can be seen, so a count of none says nothing.
        boolean hurt = Stream.of(now, before)
                .anyMatch(it -> it != null && it.impact() != null && it.impact().victims() > 0);
        return Stream.concat(ofNodes, hurt ? ofJobs : Stream.of())
                .map(each -> new KeyFigure(
                        each.label,
                        total(now, each.figure),
                        before == null ? "" : total(before, each.figure),
                        NOTHING.contains(total(now, each.figure)) ? null : each.behind))
                .filter(each -> !each.value().equals(Amounts.UNKNOWN))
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
}
