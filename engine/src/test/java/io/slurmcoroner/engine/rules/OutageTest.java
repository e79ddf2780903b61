package io.slurmcoroner.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutageTest {
    @Test
    void aLostNodeIsAnOutageUntilItReturns() {
        Incident incident = Story.sample("lost-node").incident();

        assertThat(incident.getOutage().getReasonClass()).isEqualTo(ReasonClass.not_responding);
        assertThat(incident.getStatus()).isEqualTo(Status.resolved);
    }

    @Test
    void aHangOnADrainedNodeCarriesTheAdministratorsOutage() {
        List<Incident> incidents = Story.sample("held-by-admin").incidents();

        assertThat(incidents)
                .extracting(Incident::getKind)
                .containsExactly(IncidentKind.node_outage, IncidentKind.unkillable_step);
        assertThat(incidents.get(1).getOutage()).isEqualTo(incidents.get(0).getOutage());
    }

    @Test
    void returnedToServiceLeavesADrainInPlace() {
        Story story = new Story().drain(0, "a1", "fan").controller(60, "node a1 returned to service");

        assertThat(story.incident().getStatus()).isEqualTo(Status.open);
    }

    @Test
    void aRebootEndsAnOlderDrainOnlyOnceSomethingProvesIt() {
        Story story = new Story()
                .drain(0, "a1", "fan")
                .controller(30, "reboot request queued for nodes a1")
                .controller(400, "node a1 returned to service");

        assertThat(story.incident().getSummary()).endsWith("the logs cannot tell whether it is still drained");
        assertThat(story.start(900, 7, "a1").incident().getEndedAt()).isEqualTo(Story.at(400));
    }

    @Test
    void aLaterStartProvesALostReturnAndSeparatesTwoOutages() {
        Story story = new Story().drain(0, "a1", "fan").start(600, 7, "a[1-2]").drain(1200, "a1", "disk");

        assertThat(story.incidents())
                .extracting(
                        Incident::getStatus,
                        Incident::getEndedAt,
                        incident -> incident.getOutage().getBackBy())
                .containsExactly(tuple(Status.resolved, null, Story.at(600)), tuple(Status.open, null, null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "update_node: node a1 reason set to: fan",
                "error: Nodes a1 not responding",
                "update_node: node a1 state set to DOWN~",
                "Invalid node state transition requested for node a1 from=IDLE to=RESUME"
            })
    void theseLinesOpenNothing(String line) {
        assertThat(new Story().controller(0, line).incidents()).isEmpty();
    }

    @Test
    void aDrainToPowerDownIsRoutine() {
        Story story = new Story()
                .controller(0, "powering down node a1")
                .controller(0, "drain_nodes: node a1 state set to DRAIN");

        assertThat(story.incidents()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"NHC: check_fs_mount,health_check,warning", "[HC] GPU,health_check,warning", "fan,other,info"})
    void theReasonGivesTheClassAndTheSeverity(String reason, ReasonClass reasonClass, Severity severity) {
        Incident incident = new Story().drain(0, "a1", reason).incident();

        assertThat(incident.getOutage().getReasonClass()).isEqualTo(reasonClass);
        assertThat(incident.getSeverity()).isEqualTo(severity);
    }

    @Test
    void aStateThatNoKillFailureExplainsIsAnAdministratorsEvenWithoutItsReasonLine() {
        Story story = new Story().hang("a1", 0, 7, 1001);
        assertThat(story.incident().getOutage().getHeldByAdmin()).isFalse();

        assertThat(story.state(600, "a1", "FAILING").incident().getOutage().getHeldByAdmin())
                .isTrue();
    }

    @Test
    void aNodeThatIsSetToFutureIsOutNoLonger() {
        Incident incident = new Story()
                .controller(0, "error: Nodes a1 not responding, setting DOWN")
                .state(3600, "a1", "FUTURE")
                .incident();

        assertThat(incident.getEndedAt()).isEqualTo(Story.at(3600));
        assertThat(incident.getSummary()).endsWith("it is no longer part of the cluster");
    }
}
