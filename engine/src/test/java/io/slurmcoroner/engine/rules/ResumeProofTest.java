package io.slurmcoroner.engine.rules;

import static io.slurmcoroner.engine.support.Polled.inService;
import static io.slurmcoroner.engine.support.Polled.out;
import static io.slurmcoroner.engine.support.Polled.poll;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Action;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Incident;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResumeProofTest {
    /** The job's start is older than the log. */
    private static Story killFailure() {
        return new Story().verdict("a1", 90, 7, "batch").drain(90, "a1", "Kill task failed");
    }

    private static void assertHeld(Incident incident, String by) {
        assertThat(incident.getHeldBy()).hasToString(by);
        assertThat(incident.getOutage().getHeldByAdmin()).isTrue();
        assertThat(incident.getActions())
                .extracting(Action::getKind)
                .contains(ActionKind.hold)
                .doesNotContain(ActionKind.resume);
        assertThat(incident.getActions()).flatExtracting(Action::getCommand).doesNotContain("nextstate=RESUME");
    }

    private static void assertMayResume(Incident incident) {
        assertThat(incident.getOutage().getHeldByAdmin()).isFalse();
        assertThat(incident.getActions()).extracting(Action::getKind).contains(ActionKind.resume);
    }

    @Test
    void aKillFailureMayHaveOverwrittenADrainThatIsOlderThanTheLog() {
        assertHeld(killFailure().incident(), "unknown");
    }

    @Test
    void theJobsStartProvesThatTheNodeWasInService() {
        assertMayResume(killFailure().start(-600, 7, "a1").incident());
    }

    @Test
    void theStartOfAJobThatRanForWeeksStillDoes() {
        Stages stages = new Stages().feed(new Story().start(-600, 7, "a1")).after(Duration.ofDays(20));

        assertMayResume(stages.feedAtOnce(killFailure()).findings().incidents().get(0));
    }

    @Test
    void soDoesASnapshot() {
        assertMayResume(killFailure().says(poll(30, inService("a1"))).incident());
    }

    @Test
    void aDrainThatOnlyAPollSawHoldsTheNode() {
        List<Incident> incidents = killFailure()
                .start(-600, 7, "a1")
                .says(poll(30, out("a1", "DRAIN", "DIMM B2", -300)))
                .incidents();

        assertHeld(incidents.get(1), "administrator");
    }

    @Test
    void aKillFailureOverAnAdministratorsReasonIsOneFaultAndTheHangHasIt() {
        Story logged = killFailure().drain(-300, "a1", "DIMM B2 replacement");
        Story polled = new Story()
                .drain(-300, "a1", "DIMM B2 replacement")
                .says(poll(200, out("a1", "DRAIN", "Kill task failed", 90)));

        assertThat(List.of(logged, polled))
                .allSatisfy(story -> assertThat(story.incidents())
                        .extracting(incident -> incident.getKind() + " " + incident.getSeverity())
                        .containsExactly("node_outage info", "unkillable_step warning"));
    }

    @Test
    void aRebootRequestSinceTheStartHoldsTheNode() {
        assertHeld(
                killFailure()
                        .start(-600, 7, "a1")
                        .controller(-300, "reboot request queued for nodes a1")
                        .incident(),
                "reboot");
    }

    @Test
    void aReasonThatOnlyALaterPollShowsHoldsTheNode() {
        assertHeld(
                killFailure()
                        .start(-600, 7, "a1")
                        .says(poll(600, out("a1", "DRAIN", "keep for the vendor", 500)))
                        .incident(),
                "administrator");
    }

    @Test
    void anotherFaultSinceHoldsTheNode() {
        Story story = killFailure()
                .start(-600, 7, "a1")
                .controller(200, "error: job_epilog_complete: JobId=8 epilog error on a1, draining the node");

        assertHeld(story.incident(), "unknown");
    }
}
