package io.slurmcoroner.views.review;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static io.slurmcoroner.views.support.Examples.hours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.LostCause;
import io.slurmcoroner.schemas.LostTime;
import io.slurmcoroner.schemas.Planned;
import io.slurmcoroner.schemas.PlannedTime;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.support.Examples;
import io.slurmcoroner.views.text.SafeText;
import io.slurmcoroner.views.text.Times;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReviewTest {
    private static Review of(TimeRange period, Incident... incidents) {
        return Review.of(Examples.fromLogs(List.of(incidents)), period);
    }

    private static LostHours lost(Incident... incidents) {
        return of(TimeRange.ALWAYS, incidents).period().lostTime();
    }

    @Test
    void theHoursAreThoseThatTheRecordsBookAndNoneBeyondTheEndOfTheLogs() {
        Incident drain = Examples.drain("cn01", "fan", KILLED, null);
        drain.setLost(List.of(
                new LostTime(LostCause.outage, hours(1), hours(3)),
                new LostTime(LostCause.silenced, hours(3), hours(99)),
                new LostTime(LostCause.outage, hours(99), null)));
        Incident hang = Examples.hang("cn01", 1, KILLED);
        hang.setOutage(drain.getOutage());
        hang.setLost(List.of(new LostTime(LostCause.completing, KILLED, hours(1))));
        PeriodFigures figures = Review.of(
                        Examples.fromLogs(List.of()).with(List.of(hang, drain), List.of()), TimeRange.ALWAYS)
                .period();

        assertThat(figures.outages()).isEqualTo(1L);
        assertThat(figures.lostTime().causes())
                .extracting(LostHours.ByCause::cause, cause -> cause.hours().nodeHours())
                .containsExactly(tuple("other reason", 2.0), tuple("job in COMPLETING", 1.0), tuple("silenced", 7.0));
    }

    @Test
    void plannedStretchesStandApartFromFaultsAndGpusMultiplyBoth() {
        Incident down = Examples.fault("gpu1", ReasonClass.not_responding, KILLED, hours(8));
        down.setGpus(4);
        down.setPlannedTimes(List.of(
                new PlannedTime(Planned.maintenance, hours(-9), hours(2), "maint"),
                new PlannedTime(Planned.silenced, hours(1), hours(3), "bob")));

        LostHours lost = lost(down, Examples.drain("cn01", "fan", KILLED, hours(1)));

        assertThat(lost.planned()).isEqualTo(new LostHours.Hours(3, 12.0));
        assertThat(lost.faults()).isEqualTo(new LostHours.Hours(6, 20.0));
        assertThat(lost.nodesWithUnknownGpus()).isEqualTo(1);
    }

    @Test
    void aPeriodCutsWhatSpansItsEndsAndThePeriodBeforeIsAsLong() {
        Review review = of(
                new TimeRange(hours(4), hours(8)),
                Examples.drain("cn01", "before", hours(1), hours(2)),
                Examples.drain("cn02", "spans", hours(3), hours(6)),
                Examples.drain("cn03", "open", hours(7), null),
                Examples.drain("cn04", "after", hours(8), null));

        assertThat(review.period().incidents()).isEqualTo(2L);
        assertThat(review.period().lostTime().faults().nodeHours()).isEqualTo(3);
        assertThat(review.period().timeToReturn().get(0))
                .isEqualTo(new TimeToReturn("all faults", 1, 10_800, 10_800, 10_800));
        assertThat(review.before().since()).isEqualTo(KILLED);
        assertThat(review.before().lostTime().faults().nodeHours()).isEqualTo(2);
    }

    @Test
    void aPeriodAfterTheLogsEndHasNoFigures() {
        ReviewTables tables = ReviewTables.of(
                of(new TimeRange(hours(11), null), Examples.drain("cn01", "fan", KILLED, null)), Times.UTC);

        assertThat(tables.headline()).startsWith("Cannot tell");
        assertThat(tables.totals()).isEmpty();
        assertThat(tables.coverage().hasSeriousGap()).isTrue();
    }

    @Test
    void neitherAStormNorPlannedWorkPutsANodeOnTheRepairList() {
        List<Incident> all = new ArrayList<>(Examples.storm(3));
        Incident planned = Examples.fault("n1", ReasonClass.not_responding, hours(7), hours(8));
        planned.setPlanned(Planned.reboot);
        all.addAll(List.of(
                planned,
                Examples.hang("n1", 1, hours(5)),
                Examples.hang("cn07", 2, hours(1)),
                Examples.hang("cn07", 3, hours(9)),
                Examples.fault("cn08", ReasonClass.launch_failure, hours(1), hours(2)),
                Examples.fault("cn08", ReasonClass.launch_failure, hours(3), hours(4))));

        assertThat(of(TimeRange.ALWAYS, all.toArray(Incident[]::new)).repairList())
                .extracting(Repair::node, Repair::faults, Repair::oneUser)
                .containsExactly(tuple("cn07", 2, "uid 1001"), tuple("cn08", 2, ""));
    }

    @Test
    void anOutageWithNoTimesIsSaidNotToBeCounted() {
        assertThat(of(TimeRange.ALWAYS, Examples.drain("cn01", "fan", null, null))
                        .counting())
                .containsExactly("Outages that have no times, and are not counted: 1.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"=HYPERLINK(\"x\",1)", "+1", "-1", "@SUM(A1)", "  =1", "\t=1", "a\r\n=1"})
    void inTheCsvNoReasonBecomesAFormulaOrAnotherRow(String reason) {
        StringWriter csv = new StringWriter();
        IncidentCsv.write(
                Examples.fromLogs(List.of(Examples.drain("cn01", reason, KILLED, null))),
                TimeRange.ALWAYS,
                new PrintWriter(csv));

        assertThat(csv.toString().lines()).hasSize(2);
        NamedCsvRecord row =
                CsvReader.builder().ofNamedCsvRecord(csv.toString()).iterator().next();
        assertThat(row.getFields()).noneMatch(cell -> cell.strip().matches("[=+@-].*"));
        assertThat(row.getField("reason")).endsWith(SafeText.of(reason));
        assertThat(row.getField("fault_node_hours")).isEqualTo("10.0000");
    }

    @Test
    void aPeriodOfWhichOnlyAnHourIsCoveredHasNoTotalOfZero() {
        ReviewTables tables = ReviewTables.of(of(new TimeRange(hours(9), hours(700))), Times.UTC);

        assertThat(tables.headline()).isEqualTo("No loss was seen, but a part of the period is not covered");
        assertThat(tables.totals())
                .extracting(KeyFigure::value)
                .contains("none seen")
                .doesNotContain("0");
    }
}
