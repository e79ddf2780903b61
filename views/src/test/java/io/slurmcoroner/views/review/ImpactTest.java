package io.slurmcoroner.views.review;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static io.slurmcoroner.views.support.Examples.hours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.support.Examples;
import io.slurmcoroner.views.terminal.IncidentText;
import io.slurmcoroner.views.terminal.ReviewText;
import io.slurmcoroner.views.text.Times;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ImpactTest {
    private final ReadModel model = Examples.fromLogs(hours(-400), hours(400), List.of(), List.of());

    /** gpu1 fails, is back for three hours and fails again; gpu2 fails once; cn01 has a fault with no part. */
    @BeforeEach
    void aFortnightOfFaults() {
        Incident first = Examples.gpuFault("gpu1", KILLED, hours(2), 1, 2);
        Incident again = Examples.gpuFault("gpu1", hours(5), null, 3);
        again.setRelapseOf(first.getId());
        Incident storm = Examples.storm(1).get(1);
        storm.setVictimCount(3);
        storm.setVictimNodeHours(24.0);
        model.with(
                List.of(
                        first,
                        again,
                        storm,
                        Examples.gpuFault("gpu2", hours(-10), hours(1)),
                        Examples.fault("cn01", ReasonClass.not_responding, hours(3), hours(4))),
                List.of());
    }

    private String text(TimeRange period) {
        return Examples.printed(layout -> new ReviewText(layout, Times.UTC)
                .print(Review.of(model, period), ClusterStatus.of(model, RecordFilter.NONE)));
    }

    @Test
    void aNightsReviewBeginsWithWhatWentOutCameBackAndWasStillOut() {
        assertThat(text(new TimeRange(hours(1), hours(6))).replaceAll("\\s+", " "))
                .containsSubsequence(
                        "Went out GPU 1 gpu1 not responding 1 cn01",
                        "Came back GPU 2 gpu[1-2] not responding 1 cn01",
                        "Still out at its end GPU 1 gpu1",
                        "Node-hours, faults");
    }

    @Test
    void hoursByPartAddUpToThoseByCauseAndAStormAddsNoVictim() {
        PeriodFigures figures = Review.of(model, TimeRange.ALWAYS).period();

        assertThat(figures.impact().parts())
                .extracting(
                        Impact.ByPart::part,
                        Impact.ByPart::times,
                        each -> each.hours().nodeHours())
                .containsExactly(tuple(Part.gpu, 3L, 408.0), tuple(null, 1L, 1.0));
        assertThat(figures.lostTime().faults().nodeHours()).isEqualTo(409);
        assertThat(figures.impact())
                .extracting(Impact::victims, Impact::users, Impact::victimNodeHours)
                .containsExactly(3L, 1L, 24.0);
        assertThat(figures.impact().costliestNodes())
                .extracting(Impact.ByNode::node)
                .containsExactly("gpu1", "gpu2", "cn01");
    }

    @Test
    void aReturnThatCouldNotBeWatchedForAWeekIsInNeitherPartOfThatShare() {
        model.incidents().put(Examples.gpuFault("gpu3", hours(300), hours(301)));
        Impact impact = Review.of(model, TimeRange.ALWAYS).period().impact();

        assertThat(impact.withinDay()).isEqualTo(new Impact.Relapses(4, 1));
        assertThat(impact.withinWeek()).isEqualTo(new Impact.Relapses(3, 1));
    }

    @Test
    void theRepairListHasEveryNodeWithTwoFaultsInTextAndCsv() {
        IntStream.range(10, 25)
                .forEach(i -> Stream.of(20, 30)
                        .forEach(at -> model.incidents().put(Examples.gpuFault("n" + i, hours(at), hours(at + 1)))));
        List<Repair> repairs = Review.of(model, TimeRange.ALWAYS).repairList();
        StringWriter csv = new StringWriter();
        RepairCsv.write(repairs, Times.UTC, new PrintWriter(csv));

        assertThat(csv.toString().lines())
                .hasSize(17)
                .element(1)
                .asString()
                .startsWith("lab,gpu1,2,GPU (2),0000:9a:00 serial 1324 (2),1,3,24.0000,");
        assertThat(text(TimeRange.ALWAYS))
                .containsSubsequence("Repair list", "gpu1", "serial 1324", "n10", "n24")
                .doesNotContain("GPU-hours");
    }

    @Test
    void anOutageThatContinuesAFaultIsNoSecondOne() {
        Incident outage = Examples.gpuFault("gpu9", hours(2), hours(3));
        outage.setContinues("fault-gpu9");
        model.with(List.of(Examples.broken("gpu9", KILLED), Examples.concluded(outage)), List.of());
        Review review = Review.of(model, TimeRange.ALWAYS);

        assertThat(review.repairList()).extracting(Repair::node).containsExactly("gpu1");
        assertThat(review.period().impact().parts().get(0).times()).isEqualTo(4);
    }

    @Test
    void thePictureHoldsTheSameHoursAsTheTables() {
        OutOverTime picture = OutOverTime.of(model, TimeRange.ALWAYS);

        assertThat(picture.layers()).extracting(OutOverTime.Layer::name).containsExactly("GPU", "no part known");
        assertThat(picture.slices().stream()
                        .mapToDouble(slice -> slice.nodes().get(0) * (slice.to() - slice.from()) / 3_600_000)
                        .sum())
                .isCloseTo(408, within(0.01));
    }

    @Test
    void aVictimIsShownAndItsJobAndOwnerFindTheIncidentOrAWordThatItMayBeUnlisted() {
        Incident fault = Examples.gpuFault("gpu1", KILLED, null, 77);
        RecordFilter filter = new RecordFilter(
                Set.of(),
                Set.of(),
                Set.of("77"),
                Set.of("alice"),
                Set.of(),
                Set.of(),
                Set.of(),
                Set.of(),
                Set.of(),
                null,
                null,
                false,
                TimeRange.ALWAYS);

        Incident cut = Examples.gpuFault("gpu2", KILLED, null, 78);
        cut.setVictimCount(500);
        ClusterStatus status = ClusterStatus.of(Examples.fromLogs(List.of(cut)), filter);

        assertThat(status.headline()).startsWith("Cannot tell");
        assertThat(status.coverage().gaps().get(0).text()).contains("more jobs than it lists", cut.getId());
        assertThat(filter.matches(fault)).isTrue();
        assertThat(filter.matches(Examples.gpuFault("gpu1", KILLED, null, 78))).isFalse();
        assertThat(Examples.printed(layout -> new IncidentText(layout, Times.UTC).print(fault)))
                .contains(
                        "Part     GPU 0000:9a:00, serial 1324",
                        "1 job, which had done 8.0 node-hours",
                        "job 77 of alice (uid 1001) on 4 nodes failed at 10:15:02, probably");
    }
}
