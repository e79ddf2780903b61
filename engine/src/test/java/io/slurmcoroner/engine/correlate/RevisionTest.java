package io.slurmcoroner.engine.correlate;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.Polled;
import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a subscriber sees while the lines come. */
class RevisionTest {
    private final Stages stages = new Stages();

    @Test
    void aHangKeepsItsIdFromResendToReturnUnderRisingRevisions() {
        stages.feed(new Story()
                .cancelLine("a1", 0, 7, "0")
                .resend(60, 7, "a1")
                .verdict("a1", 90, 7, "0")
                .drain(90, "a1", "Kill task failed")
                .state(500, "a1", "IDLE"));

        assertThat(stages.revisions()).extracting(Incident::getId).containsOnly("lab:a1:7:20260305");
        assertThat(stages.revisions())
                .extracting(Incident::getRevision)
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(stages.revisions().stream()
                        .map(each -> each.getKind() + " " + each.getConfidence() + " " + each.getStatus())
                        .distinct())
                .containsExactly(
                        "stuck_completing reported open",
                        "unkillable_step reported open",
                        "unkillable_step confirmed open",
                        "unkillable_step confirmed resolved");
    }

    @Test
    void aDrainWithNoJobIsWithdrawnAfterItsSuccessorIsPublished() {
        stages.feed(new Story().drain(90, "a1", "Kill task failed"))
                .after(Duration.ofSeconds(5))
                .feed(new Story().verdict("a1", 90, 7, "0"));

        Incident last = stages.revisions().get(stages.revisions().size() - 1);
        assertThat(last.getStatus()).isEqualTo(Status.withdrawn);
        assertThat(last.getSupersededBy()).isEqualTo("lab:a1:7:20260305");
    }

    @Test
    void aHangWhoseDrainOvertakesItsVerdictHasOneId() {
        stages.feed(new Story().drain(90, "a1", "Kill task failed"))
                .after(Duration.ofSeconds(4))
                .feed(new Story().verdict("a1", 90, 7, "0"))
                .settle();

        assertThat(stages.revisions()).extracting(Incident::getId).containsOnly("lab:a1:7:20260305");
    }

    @Test
    void aLateThirdFaultMakesTheLastOneARepeatOffenceInANewRevision() {
        stages.feed(
                new Story().drain(0, "a1", "NHC: ECC").state(60, "a1", "IDLE").drain(90_000, "a1", "NHC: ECC"));
        stages.feed(new Story().drain(40_000, "a1", "NHC: ECC").state(40_060, "a1", "IDLE"));

        assertThat(stages.findings().incidents().get(2).getHistory().getRepeatOffender())
                .isTrue();
    }

    @Test
    void aLineThatAShipperHeldBackForADayAndAHalfIsNews() {
        Duration sinceStoryBegan = Duration.between(Story.at(0), Story.NOW);
        Stages heardEarly = new Stages()
                .after(sinceStoryBegan.negated())
                .feed(new Story().start(0, 7, "a2"))
                .after(sinceStoryBegan);
        double held = sinceStoryBegan.minusHours(36).toSeconds();
        Story late = new Story().drain(held, "a1", "NHC: ECC");

        assertThat(heardEarly.feed(late).findings().incidents().get(0).getHistorical())
                .isFalse();
        assertThat(stages.feed(late).findings().incidents().get(0).getHistorical())
                .isTrue();
    }

    @Test
    void aPollThatOnlyBearsOutAnOldOutageLeavesItHistorical() {
        double now = (double) Duration.between(Story.at(0), Story.NOW).toSeconds();
        stages.feed(new Story()
                .drain(0, "a1", "NHC: ECC")
                .says(Polled.poll(now, Polled.out("a1", "DOWN+DRAIN", "NHC: ECC", 0))));

        Incident incident = stages.findings().incidents().get(0);
        assertThat(incident.getConfirmedBySlurm()).isTrue();
        assertThat(incident.getHistorical()).isTrue();
        assertThat(incident.getActionable()).isFalse();
    }

    @Test
    void aReturnThatIsLoadedAWeekBeforeItsDrainStillEndsIt() {
        stages.feed(new Story().state(600, "a1", "IDLE"))
                .after(Duration.ofDays(7))
                .feed(new Story().drain(0, "a1", "fan"));

        assertThat(stages.findings().incidents())
                .extracting(Incident::getStatus)
                .containsExactly(Status.resolved);
    }

    @Test
    void aLineThatComesAgainPublishesNothing() {
        int published = stages.feed(Story.sample("storm"))
                .after(Duration.ofMinutes(5))
                .revisions()
                .size();

        assertThat(stages.feed(Story.sample("storm"))
                        .after(Duration.ofMinutes(5))
                        .revisions())
                .hasSize(published);
    }

    @Test
    void aSuspicionIsHeldBackForNinetySeconds() {
        stages.feed(new Story().cancelLine("a1", 0, 7, "0").launch("a1", 600, 8, 1001));

        assertThat(stages.after(Duration.ofSeconds(89)).revisions()).isEmpty();
        assertThat(stages.after(Duration.ofSeconds(1)).revisions()).hasSize(1);
    }

    @Test
    void aSuspicionWhoseDoneWasOnItsWayIsNeverPublished() {
        stages.feed(new Story()
                        .cancelLine("a1", 0, 7, "0")
                        .launch("a1", 600, 8, 1001)
                        .done("a1", 1, 7, "0"))
                .settle();

        assertThat(stages.revisions()).isEmpty();
    }

    @Test
    void aGrowingStormIsRevisedCalmlyAndDoesNotRewriteItsMembers() {
        Story story = new Story();
        IntStream.range(0, 50)
                .forEach(i -> story.controller(i, "error: Nodes a" + i + " not responding, setting DOWN"));

        stages.feed(story).settle();

        assertThat(stages.revisions())
                .filteredOn(each -> each.getKind() == IncidentKind.storm)
                .extracting(Incident::getNodeCount)
                .containsExactly(3, 50);
        // Only the two nodes that went before it was a storm are published twice.
        assertThat(stages.revisions())
                .filteredOn(each -> each.getKind() == IncidentKind.node_outage)
                .hasSize(52);
    }

    @Test
    void onlyEvidenceThatWasOldOnArrivalIsHistorical() {
        assertThat(new Story().hang("a1", 0, 7, 1001).incident().getHistorical())
                .isTrue();
        assertThat(Story.sample("stuck-batch").incident().getHistorical()).isFalse();
    }
}
