package io.slurmcoroner.engine.rules;

import static io.slurmcoroner.engine.support.Polled.inService;
import static io.slurmcoroner.engine.support.Polled.out;
import static io.slurmcoroner.engine.support.Polled.poll;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.Polled;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Users can write any line, so only Slurm's own commands confirm an incident. */
class WitnessesTest {
    /** Late enough not to be historical. */
    private static final double T = Duration.between(Story.at(0), Story.NOW).toSeconds() - 3600.0;

    private final Story story = new Story().says(poll(T - 1000, inService("a[1-3]")));

    private Incident storm() {
        return story.incidents().stream()
                .filter(each -> each.getKind() == IncidentKind.storm)
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aHangIsActionableOnceASnapshotShowsItsDrainAndUntilItIsAcknowledged() {
        assertThat(story.hang("a1", T, 7, 1001).incident().getActionable()).isFalse();
        assertThat(story.says(poll(T + 95, out("a1", "DRAIN", "Kill task failed", T + 90)))
                        .incident()
                        .getActionable())
                .isTrue();
        assertThat(story.noted(Polled.note(T + 99, OperatorNote.Verb.ACK, story.incident()))
                        .incident()
                        .getActionable())
                .isFalse();
    }

    @Test
    void aForgedStormIsResolvedAndNeverConfirmed() {
        story.drain(T, "a1", "Kill task failed")
                .drain(T, "a2", "Kill task failed")
                .drain(T, "a3", "Kill task failed")
                .says(poll(T + 5, inService("a[1-3]")));

        assertThat(story.incidents())
                .hasSize(4)
                .noneMatch(each -> each.getConfirmedBySlurm() || each.getStatus() == Status.open);
    }

    @Test
    void aStormNeedsAsManyConfirmedNodesAsMakeOne() {
        story.controller(T, "error: Nodes a[1-3] not responding, setting DOWN")
                .says(Polled.saved(T + 5, out("a[1-2]", "DOWN", "Not responding", T)));
        assertThat(storm().getConfirmedBySlurm()).isFalse();

        story.says(Polled.saved(T + 9, out("a3", "DOWN", "Not responding", T)));
        assertThat(storm().getConfirmedBySlurm()).isTrue();
    }

    @Test
    void anOlderDrainDoesNotConfirmAVerdictThatWasForgedForItsNode() {
        story.says(poll(T - 100, out("a1", "DRAIN", "fan", T - 500)))
                .verdict("a1", T, 7, "batch")
                .says(poll(T + 60, out("a1", "DRAIN", "fan", T - 500)));

        assertThat(story.incidents()).extracting(Incident::getConfirmedBySlurm).containsExactly(true, false);
    }

    @Test
    void aSnapshotThatShowsCompletingConfirmsAStuckJob() {
        story.resend(T, 7, "a1").says(poll(T + 5, inService("a1").flagged(true, false, false)));

        assertThat(story.incident().getConfirmedBySlurm()).isTrue();
    }

    @Test
    void aDrainThatIsDatedNextYearGoesOnceSlurmHasDeniedIt() {
        double now = T + 3600;
        story.drain(now + 3e7, "a1", "Kill task failed");
        assertThat(story.incidents()).hasSize(1);

        assertThat(story.says(poll(now + 70, inService("a[1-3]"))).incidents()).isEmpty();
    }

    @Test
    void verdictsForOtherNodesInOneNodesLogHaveThatNodeAsTheirSoleWitness() {
        for (int other = 1; other <= 3; other++) {
            story.node(
                    "gpu7",
                    T,
                    "[90" + other + ".batch] error: *** JOB 90" + other + " STEPD TERMINATED ON a" + other
                            + " AT 2026-12-25T23:00:00 DUE TO JOB NOT ENDING WITH SIGNALS ***");
        }

        assertThat(story.incidents())
                .hasSize(4)
                .extracting(Incident::getSoleWitness)
                .containsOnly("gpu7");
    }
}
