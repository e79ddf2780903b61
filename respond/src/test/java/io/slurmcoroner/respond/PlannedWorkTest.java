package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.at;
import static io.slurmcoroner.connectors.support.HandBuilt.back;
import static io.slurmcoroner.connectors.support.HandBuilt.fault;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.planned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.connectors.support.HandBuilt;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.Planned;
import io.slurmcoroner.schemas.PlannedTime;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlannedWorkTest {
    private final SimulatedResponder responder = new SimulatedResponder();
    private final Incident.Builder down = fault("a", "cn01", START);

    @Test
    void whatIsStillOutPagesAfterTheWindowThoughTheLogsStandStill() {
        responder
                .publish(planned(down, START, at(60)))
                .until(30)
                .restart()
                .until(65)
                .restart()
                .until(75)
                .restart();
        assertThat(responder.until(120).events()).containsExactly("70 paged");
        assertThat(responder.firing())
                .extracting(page -> page.page().severity())
                .containsExactly(Severity.warning);
    }

    @Test
    void theServiceCatchingUpWithTheClockChangesNothing() {
        Incident.Builder inWindow = planned(down, START, at(60));
        responder.publish(inWindow).until(80).publish(inWindow.setRevision(2)).until(90);
        responder.publish(
                inWindow.setPlanned(null).setSeverity(Severity.warning).setFaultAt(at(60)));
        assertThat(responder.until(120).events()).containsExactly("70 paged");
    }

    @Test
    void aWindowWithNoEndLastsUntilTheServiceEndsIt() {
        responder.publish(planned(down, START, null)).until(100);
        responder.publish(planned(down, START, at(100))
                .setPlanned(null)
                .setSeverity(Severity.warning)
                .setFaultAt(at(100)));
        assertThat(responder.until(130).events()).containsExactly("110 paged");
    }

    @Test
    void theLastOfSeveralWindowsCounts() {
        responder.publish(planned(down, START, at(60))
                .setPlannedTimes(List.of(
                        new PlannedTime(Planned.maintenance, START, at(60), "m"),
                        new PlannedTime(Planned.silenced, at(5), at(20), "ana"))));
        assertThat(responder.until(90).events()).containsExactly("70 paged");
    }

    @Test
    void anAdministratorsOwnDrainIsNoFaultAfterTheWindowUnlessItsReasonNowIs() {
        Outage own = HandBuilt.outage("cn01", START)
                .setReasonClass(ReasonClass.other)
                .build();
        responder.publish(
                planned(down.setOutage(own).setCurrent(null), START, at(20)),
                planned(fault("b", "cn02", START).setOutage(own), START, at(20)));
        assertThat(responder.until(60).all("paged")).containsExactly("cn02");
    }

    @Test
    void aSilenceMutesAFiringPageWithoutResolvingItAndItPagesAgainAfterwards() {
        responder
                .publish(down)
                .until(15)
                .publish(planned(down, at(15), at(60)))
                .until(30)
                .restart()
                .until(65);
        assertThat(responder.firing())
                .extracting(page -> page.page().muted())
                .containsExactly("planned work: maintenance");
        assertThat(responder.until(100).events()).containsExactly("10 paged", "15 muted", "70 paged");
        assertThat(responder.firing())
                .extracting(page -> page.page().round(), page -> page.page().muted())
                .containsExactly(tuple(2, null));
    }

    @Test
    void aHangPagesOnANodeWhoseOutageIsPlanned() {
        assertThat(responder
                        .publish(planned(down, START, null), hang("h", "cn01", START))
                        .until(30)
                        .events())
                .containsExactly("0 paged");
    }

    @Test
    void rebootsInAWindowAreNotFlapping() {
        for (int minute = 0; minute < 50; minute += 5) {
            Incident.Builder outage = planned(fault("f" + minute, "cn01", at(minute)), START, at(60));
            responder.until(minute).publish(outage).after(90).publish(back(outage, responder.now));
        }
        assertThat(responder.until(120).audits).isEmpty();
    }
}
