package io.slurmcoroner.engine.rules;

import static io.slurmcoroner.engine.support.Polled.endSilence;
import static io.slurmcoroner.engine.support.Polled.inService;
import static io.slurmcoroner.engine.support.Polled.out;
import static io.slurmcoroner.engine.support.Polled.poll;
import static io.slurmcoroner.engine.support.Polled.reservation;
import static io.slurmcoroner.engine.support.Polled.reservationLine;
import static io.slurmcoroner.engine.support.Polled.reservations;
import static io.slurmcoroner.engine.support.Polled.silence;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.Polled;
import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Planned;
import io.slurmcoroner.schemas.PlannedTime;
import io.slurmcoroner.schemas.Severity;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlannedTest {
    private static final String LOST = "error: Nodes a1 not responding, setting DOWN";
    private static final String REBOOT = "reboot request queued for nodes a1";

    private static Story reserved(String name) {
        return new Story().controller(-100, reservationLine("Created", name, "a[1-4]", 0, 3600));
    }

    private static void assertFaultFrom(Incident incident, double seconds) {
        assertThat(incident.getPlanned()).isNull();
        assertThat(incident.getSeverity()).isEqualTo(Severity.warning);
        assertThat(incident.getFaultAt()).isEqualTo(Story.at(seconds));
    }

    @Test
    void nodesThatGoDownInAMaintenanceArePlannedAndNoStorm() {
        List<Incident> incidents = reserved("Maint_march")
                .controller(100, "error: Nodes a[1-4] not responding, setting DOWN")
                .incidents();

        assertThat(incidents)
                .hasSize(4)
                .allMatch(each -> each.getPlanned() == Planned.maintenance && each.getSeverity() == Severity.info);
    }

    @Test
    void whatIsStillOutWhenTheWindowEndsIsAFaultFromThen() {
        Story story = reserved("maint").controller(100, LOST).start(3700, 9, "b1");

        Incident incident = new Stages().feed(story).findings().incidents().get(0);

        assertFaultFrom(incident, 3600);
        assertThat(incident.getPlannedTimes())
                .containsExactly(new PlannedTime(Planned.maintenance, Story.at(100), Story.at(3600), "maint"));
    }

    @Test
    void aReservationEndsWithItsDeletion() {
        assertFaultFrom(
                reserved("maint")
                        .controller(100, LOST)
                        .controller(900, "_slurm_rpc_resv_delete complete for maint usec=9")
                        .incident(),
                900);
    }

    @Test
    void aReservationEndsWithThePollThatNoLongerListsIt() {
        Story listed = reserved("maint")
                .controller(100, LOST)
                .says(reservations(60, reservation("maint", "a[1-4]", 0, 3600, true)));
        assertFaultFrom(listed.says(reservations(900)).incident(), 900);
    }

    @Test
    void slurmsFlagOutranksTheName() {
        assertFaultFrom(reserved("course").controller(100, LOST).incident(), 100);
        assertFaultFrom(
                reserved("maint")
                        .controller(100, LOST)
                        .says(reservations(200, reservation("maint", "a[1-4]", 0, 3600, false)))
                        .incident(),
                100);
        assertThat(reserved("course")
                        .controller(100, LOST)
                        .says(reservations(200, reservation("course", "a[1-4]", 0, 3600, true)))
                        .incident()
                        .getPlanned())
                .isEqualTo(Planned.maintenance);
    }

    @Test
    void aHangIsNeverPlanned() {
        assertThat(reserved("maint").hang("a1", 100, 7, 1000).incident().getPlanned())
                .isNull();
    }

    @Test
    void aRebootRequestOpensNothing() {
        assertThat(new Story()
                        .controller(0, REBOOT)
                        .controller(300, "node a1 returned to service")
                        .incidents())
                .isEmpty();
    }

    @Test
    void fromLogsAloneARebootIsWaitedForAnHour() {
        Story story = new Story().controller(0, REBOOT).controller(100, LOST);
        assertThat(story.incident().getPlanned()).isEqualTo(Planned.reboot);

        assertFaultFrom(story.start(4000, 9, "b1").incident(), 3700);
    }

    @Test
    void aRequestNeverQuietsAnOlderFault() {
        assertFaultFrom(new Story().controller(0, LOST).controller(100, REBOOT).incident(), 0);
    }

    @Test
    void aRebootThatTimesOutIsAFaultFromThen() {
        Story story = new Story()
                .says(poll(0, inService("a1")))
                .says(poll(60, out("a1", "DOWN+DRAIN+REBOOT_ISSUED", "Reboot ASAP : reboot issued", 30)));
        assertThat(story.incident().getPlanned()).isEqualTo(Planned.reboot);

        story.says(poll(660, out("a1", "DOWN+DRAIN", "Reboot ASAP : reboot issued : reboot timed out", 630)));

        assertFaultFrom(story.incident(), 630);
    }

    @Test
    void aSilenceCoversItsNodesUntilItIsEnded() {
        Story story = new Story().noted(silence(0, "a[1-2]", 9000)).controller(100, LOST);
        assertThat(story.incident().getPlanned()).isEqualTo(Planned.silenced);

        assertFaultFrom(story.noted(endSilence(500, "a1")).incident(), 500);
    }

    @Test
    void aStormIsPlannedOnceAllItsNodesAreSilenced() {
        Story story = new Story()
                .controller(0, "error: Nodes a[1-4] not responding, setting DOWN")
                .noted(silence(60, "a[1-4]", 9000));

        assertThat(story.incidents())
                .hasSize(5)
                .allMatch(each -> each.getPlanned() == Planned.silenced && each.getSeverity() == Severity.info);
    }

    @ParameterizedTest
    @CsvSource({"maint_2026,true", "q3-Maintenance,true", "weeklyMaint,true", "domaintuning,false"})
    void withoutPollsAWordOfTheNameMustBeginWithMaint(String name, boolean planned) {
        Story story = new Story()
                .controller(0, Polled.reservationLine("Created", name, "a1", 0, 3600))
                .drain(100, "a1", "NHC: disk");

        assertThat(story.incident().getPlanned() != null).isEqualTo(planned);
    }
}
