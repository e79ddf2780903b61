package io.slurmcoroner.engine.rules;

import static io.slurmcoroner.engine.support.Polled.config;
import static io.slurmcoroner.engine.support.Polled.inService;
import static io.slurmcoroner.engine.support.Polled.out;
import static io.slurmcoroner.engine.support.Polled.poll;
import static io.slurmcoroner.engine.support.Polled.saved;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.Polled;
import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.input.snapshot.UserName;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.Timeouts;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnapshotTest {
    private static Story watched() {
        return new Story().says(poll(-1000, inService("a[1-4]")));
    }

    @Test
    void anOutageThatOnlySlurmShowsOpensAtItsReasonsTime() {
        Incident incident = watched()
                .says(poll(60, out("a1", "DOWN", "Not responding", 10)))
                .incident();

        assertThat(incident.getStartedAt()).isEqualTo(Story.at(10));
        assertThat(incident.getSeverity()).isEqualTo(Severity.warning);
        assertThat(incident.getOldNews()).isFalse();
        assertThat(incident.getCurrent())
                .isEqualTo(new Current(
                        OutageState.down,
                        "Not responding",
                        "root",
                        Story.at(10),
                        Story.at(60),
                        ReasonClass.not_responding));
    }

    @Test
    void whatOnlyTheFirstPollShowsIsOldNewsAndNoStorm() {
        List<Incident> incidents = new Story()
                .says(poll(60, out("a[1-4]", "DOWN", "Not responding", 10)))
                .incidents();

        assertThat(incidents).hasSize(4).allMatch(incident -> incident.getOldNews() && incident.getFaultAt() == null);
    }

    @Test
    void whatSomebodyPastesWithNoDateCanBeAStorm() {
        Story story = new Story()
                .says(saved(0, out("a[1-4]", "DRAIN", "Kill task failed", 10)).datedAt(Snapshot.UNDATED));

        assertThat(story.incidents()).extracting(Incident::getKind).containsOnlyOnce(IncidentKind.storm);
    }

    @Test
    void oldNewsIsNewsOnceSomethingHappensToIt() {
        Story story = new Story().controller(0, "Down nodes: a1");
        assertThat(story.incident().getOldNews()).isTrue();

        Incident incident = story.drain(500, "a1", "NHC: disk").incident();

        assertThat(incident.getOldNews()).isFalse();
        assertThat(incident.getFaultAt()).isEqualTo(Story.at(500));
    }

    @Test
    void aPollThatRepeatsItsPredecessorStillEndsAnOutageBetweenThem() {
        Incident incident = watched()
                .drain(0, "a1", "fan")
                .says(poll(60, inService("a[1-4]")))
                .incident();

        assertThat(incident.getStatus()).isEqualTo(Status.resolved);
        assertThat(incident.getOutage().getBackBy()).isEqualTo(Story.at(60));
        assertThat(incident.getEndedAt()).isNull();
    }

    @Test
    void aPollThatWasReadJustBeforeTheDrainDoesNotEndIt() {
        Incident incident = watched()
                .drain(0, "a1", "fan")
                .says(poll(0.5, inService("a[1-4]")))
                .incident();

        assertThat(incident.getStatus()).isEqualTo(Status.open);
    }

    @Test
    void aPollThatConfirmsALineIsNoFreshEvidence() {
        Incident incident = new Story()
                .hang("a1", 0, 7, 1000)
                .says(poll(9000, out("a1", "DRAIN", "Kill task failed", 90)))
                .incident();

        assertThat(incident.getLastEvidenceAt()).isEqualTo(Story.at(90));
        assertThat(incident.getCurrent().getReasonBy()).isEqualTo("root");
    }

    @Test
    void unchangedPollsMakeNoRevision() {
        Stages stages = new Stages()
                .feed(watched()
                        .drain(0, "a1", "fan")
                        .says(poll(60, out("a1", "DRAIN", "fan", 0), inService("a[2-4]"))));
        int revisions = stages.revisions().size();
        Story later = new Story();
        IntStream.range(2, 200)
                .forEach(minute -> later.says(poll(60 * minute, out("a1", "DRAIN", "fan", 0), inService("a[2-4]"))));

        assertThat(stages.feed(later).revisions()).hasSize(revisions);
    }

    @Test
    void aSeriesThatIsTakenUpAgainUndoesWhatAnotherHasSaid() {
        Snapshot other = new Snapshot(
                "lab",
                Story.at(60).toEpochMilli(),
                "2",
                List.of(out("a1", "DRAIN", "fan", 10)),
                List.of(),
                false,
                SlurmConfig.UNKNOWN,
                List.of());

        Incident incident =
                watched().says(other).says(poll(120, inService("a[1-4]"))).incident();

        assertThat(incident.getOutage().getBackBy()).isEqualTo(Story.at(120));
    }

    @Test
    void aSnapshotOutranksTheLineOfACancelledReboot() {
        Incident incident = new Story()
                .drain(0, "a1", "fan")
                .state(100, "a1", "IDLE")
                .says(saved(160, out("a1", "DRAIN", "fan", 0)))
                .incident();

        assertThat(incident.getStatus()).isEqualTo(Status.open);
    }

    @Test
    void anOutageThatSlurmShowsToBeOlderSupersedesTheOneFromTheLog() {
        Stages stages = new Stages().feed(new Story().controller(0, "error: Nodes a1 not responding, setting DOWN"));
        String logged = stages.revisions().get(0).getId();

        Incident older = stages.feed(new Story().says(poll(60, out("a1", "DOWN+DRAIN", "fan", -5000))))
                .findings()
                .incidents()
                .get(0);

        assertThat(older.getStartedAt()).isEqualTo(Story.at(-5000));
        assertThat(stages.revisions())
                .anyMatch(each -> each.getId().equals(logged) && older.getId().equals(each.getSupersededBy()));
    }

    @Test
    void aKillFailureInASnapshotNamesItsJob() {
        Incident incident = watched()
                .says(saved(60, out("a1", "DRAIN", "Kill task failed (JobId=7 StepId=0)", 10)))
                .incident();

        assertThat(incident.getKind()).isEqualTo(IncidentKind.unkillable_step);
        assertThat(incident.getJob().getId()).isEqualTo(7);
    }

    @Test
    void aKillFailureInASnapshotJoinsTheNodesVerdict() {
        Incident incident = new Story()
                .verdict("a1", 10, 7, "batch")
                .says(saved(600, out("a1", "DRAIN", "Kill task failed", 10)))
                .incident();

        assertThat(incident.getConfidence()).isEqualTo(Confidence.confirmed);
    }

    @Test
    void goingDownKeepsTheReasonAndAReturnLeavesTheDrain() {
        Story story = new Story().drain(0, "a1", "fan").controller(50, "error: Nodes a1 not responding, setting DOWN");
        assertThat(story.incident().getCurrent())
                .extracting(Current::getState, Current::getReason)
                .containsExactly(OutageState.down, "fan");

        story.controller(90, "node a1 returned to service");

        assertThat(story.incident().getCurrent())
                .extracting(Current::getState, Current::getReason)
                .containsExactly(OutageState.drain, "fan");
    }

    @Test
    void aKillFailureAfterTheNodesReturnIsANewIncidentOfTheSameRun() {
        List<Incident> incidents = new Story()
                .hang("a1", 0, 7, 1000)
                .state(300, "a1", "IDLE")
                .verdict("a1", 900, 7, "extern")
                .drain(900, "a1", "Kill task failed")
                .incidents();

        assertThat(incidents)
                .extracting(Incident::getId)
                .containsExactly("lab:a1:7:20260305", "lab:a1:7:20260305:part2");
        assertThat(incidents).extracting(Incident::getStatus).containsExactly(Status.resolved, Status.open);
    }

    @Test
    void aVerdictOnAFastClockIsNoSecondHang() {
        Story story = new Story()
                .drain(0, "a1", "Kill task failed (JobId=7 StepId=0)")
                .state(300, "a1", "IDLE")
                .verdict("a1", 3600, 7, "0");

        assertThat(story.incident().getConfidence()).isEqualTo(Confidence.confirmed);
    }

    @Test
    void theNodesGpusReachItsIncidents() {
        Story story = new Story().drain(0, "a1", "fan").says(poll(600, NodeSnapshot.inService("a1", false, 8)));

        assertThat(new Stages().feed(story).findings().incidents())
                .extracting(Incident::getGpus)
                .containsExactly(8);
    }

    @Test
    void aJobIsJudgedByTheTimeoutsOfItsOwnDay() {
        Story story = new Story()
                .hang("a1", 0, 7, 1000)
                .hang("a2", 9000, 8, 1000)
                .says(config(-100, 10, 120))
                .says(config(5000, 20, 300));

        assertThat(new Stages().feed(story).findings().incidents())
                .extracting(Incident::getTimeouts)
                .containsExactly(new Timeouts(10L, false, 120L, false), new Timeouts(20L, false, 300L, false));
    }

    @Test
    void timeoutsThatNobodyGaveAreShownAsAssumedAndASettingOutranksSlurm() {
        assertThat(new Story().hang("a1", 0, 7, 1000).incident().getTimeouts())
                .isEqualTo(new Timeouts(30L, true, 60L, true));
        assertThat(new Story()
                        .withKillWait(5)
                        .hang("a1", 0, 7, 1000)
                        .says(config(0, 10, 120))
                        .incident()
                        .getTimeouts())
                .isEqualTo(new Timeouts(5L, false, 120L, false));
    }

    @Test
    void aUserIsNamedOnceAPollKnowsTheName() {
        Story story = new Story().says(config(-100, 30, 60, new UserName(5, "other")));
        Stages stages = new Stages().feed(story).feed(new Story().hang("a1", 0, 7, 1000));

        Incident incident = stages.feed(new Story().says(config(200, 30, 60, new UserName(1000, "alice"))))
                .findings()
                .incidents()
                .get(0);

        assertThat(incident.getSummary()).contains("job 7 (alice)");
        assertThat(incident.getRequestedBy()).isEqualTo("alice");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Prolog error: mount /scratch                          | prolog
            epilog: GPU 3 has stray processes                     | epilog
            firmware : reboot issued : reboot timed out           | not_responding
            firmware : Not responding                             | other
            GCP Error: Quota 'CPUS' exceeded                      | resume_timeout
            (Code:InsufficientInstanceCapacity)Failure when resuming nodes | resume_timeout
            Low RealMemory (reported:1 < 100.00% of configured:2) | registration
            gres/gpu count reported lower than configured (3 < 4) | registration
            node_health_check: /scratch not mounted               | health_check
            prolog rewrite test by alice - keep drained           | other
            Not responding to ipmi, ticket 7                      | other
            rerun the health check before resuming                | other
            switch_g_job_postfini failed                          | epilog
            Bad core count                                        | registration
            Node unexpectedly re                                  | unexpected_reboot
            testing a new epilog, ask ana                         | other
            Kill task failed, do not resume                       | other
            """)
    void aReasonsTextDecidesItsClass(String reason, ReasonClass expected) {
        assertThat(new Story().drain(0, "a1", reason).incident().getOutage().getReasonClass())
                .isEqualTo(expected);
    }

    @Test
    void aWholePollEndsTheOutageOfANodeThatItDoesNotList() {
        Story story = new Story()
                .controller(0, "error: Nodes a1 not responding, setting DOWN")
                .says(Polled.listing(60, "a[1-4]"));
        assertThat(story.incident().getStatus()).isEqualTo(Status.open);

        Incident gone = story.says(Polled.listing(120, "a[2-4]")).incident();
        assertThat(gone.getOverAt()).isEqualTo(Story.at(120));
        assertThat(gone.getSummary()).endsWith("it is no longer part of the cluster");
    }

    @Test
    void butNotAResumeTimeoutSinceSlurmCanHideNodesThatArePoweredDown() {
        Story story = new Story()
                .controller(0, "node a1 not resumed by ResumeTimeout(600), setting DOWN and POWERED_DOWN")
                .says(Polled.listing(60, "a[2-4]"));

        assertThat(story.incident().getStatus()).isEqualTo(Status.open);
    }

    @Test
    void aPollThatShowsNoJobCompletingEndsAForgedResend() {
        Story story = new Story()
                .resend(0, 7, "a1")
                .says(poll(60, inService("a[1-4]")))
                .says(Polled.listing(60, "a[1-4]"));

        assertThat(story.incident().getStatus()).isEqualTo(Status.resolved);
    }
}
