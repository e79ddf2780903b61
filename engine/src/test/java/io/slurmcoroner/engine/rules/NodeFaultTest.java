package io.slurmcoroner.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.engine.support.Polled;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A node that is broken and still in service. */
class NodeFaultTest {
    private static final String XID_79 = "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=0, GPU has fallen off the bus.";

    private final Story story = new Story();

    private Story runs(String node, long job, long uid, double at, int exit) {
        return story.start(at, job, node)
                .launch(node, at, job, uid)
                .controller(at + 2, "_job_complete: JobId=" + job + " WEXITSTATUS " + exit);
    }

    private void failAtOnce(String node, int jobs, int users) {
        IntStream.range(0, jobs).forEach(i -> runs(node, 100 + i, 1000 + i % users, 10 * i, 1));
    }

    @Test
    void aGpuThatFallsOffTheBusOpensOneUntilTheNodeBoots() {
        Incident open = story.syslog("a1", 0, XID_79).incident();
        assertThat(List.of(open))
                .extracting(Incident::getKind, Incident::getStatus, Incident::getPart, Incident::getCountsAgainstNode)
                .containsExactly(tuple(IncidentKind.node_fault, Status.open, Part.gpu, true));

        assertThat(story.syslog("a1", 900, "kernel: Linux version 5.14.0 (builder@example) #1 SMP")
                        .incident()
                        .getEndedAt())
                .isEqualTo(Story.at(900));
    }

    @Test
    void aNodeThatGoesOutWithinFiveMinutesHasOnlyItsOutage() {
        assertThat(story.syslog("a1", 0, XID_79)
                        .drain(200, "a1", "NHC: check 7")
                        .incident()
                        .getKind())
                .isEqualTo(IncidentKind.node_outage);
    }

    @Test
    void aLaterOutageContinuesItAndTheTwoAreOneFault() {
        List<Incident> both =
                story.syslog("a1", 0, XID_79).drain(9000, "a1", "NHC: check 7").incidents();

        assertThat(both)
                .extracting(
                        Incident::getStatus, Incident::getCountsAgainstNode, Incident::getContinues, Incident::getPart)
                .containsExactly(
                        tuple(Status.resolved, true, null, Part.gpu),
                        tuple(Status.open, false, both.get(0).getId(), Part.gpu));
    }

    @Test
    void aDayOfSilenceEndsItOnlyOnceAJobHasEndedWellThere() {
        story.syslog("a1", 0, XID_79).start(100_000, 9, "a2");
        assertThat(story.incident().getStatus()).isEqualTo(Status.open);

        assertThat(runs("a1", 8, 1001, 5000, 0).incident().getEndedAt()).isEqualTo(Story.at(86_400));
    }

    @Test
    void aFileServerIsNoPartOfTheNode() {
        assertThat(story.syslog("a1", 0, "kernel: nfs: server fs1 not responding, still trying")
                        .incidents())
                .isEmpty();
    }

    @Test
    void aHostThatAWholePollDoesNotListIsNoNode() {
        assertThat(story.syslog("login1", 0, XID_79)
                        .says(Polled.listing(60, "a[1-4]"))
                        .incidents())
                .isEmpty();
    }

    @Test
    void anOperatorCanCloseOne() {
        story.syslog("a1", 0, XID_79);

        assertThat(story.noted(Polled.note(500, OperatorNote.Verb.CLOSE, story.incident()))
                        .incident()
                        .getStatus())
                .isEqualTo(Status.resolved);
    }

    @Test
    void eightQuickFailuresOfThreeUsersAreABlackHoleUntilAJobEndsWellThere() {
        failAtOnce("a1", 8, 3);
        assertThat(runs("a2", 50, 1000, 30, 0).incident())
                .extracting(Incident::getStatus, Incident::getVictimCount)
                .containsExactly(Status.open, 8);

        assertThat(runs("a1", 51, 1000, 500, 0).incident().getEndedAt()).isEqualTo(Story.at(502));
    }

    @Test
    void whereJobsFailEverywhereNoNodeIsToBlame() {
        failAtOnce("a1", 8, 3);
        assertThat(story.incidents()).isEmpty();
    }

    @Test
    void twoUsersBrokenScriptsAreNoBlackHole() {
        failAtOnce("a1", 30, 2);
        assertThat(runs("a2", 50, 1000, 30, 0).incidents()).isEmpty();
    }

    @Test
    void aJobThatEndsWellThereBreaksTheRow() {
        failAtOnce("a1", 12, 3);
        assertThat(runs("a1", 51, 1000, 55, 0).incidents()).isEmpty();
    }

    @Test
    void threeAtOnceAreAStorm() {
        List.of("a1", "a2", "a3").forEach(node -> story.syslog(node, 0, XID_79));

        assertThat(story.incidents())
                .filteredOn(each -> each.getKind() == IncidentKind.storm)
                .extracting(Incident::getPart, Incident::getNodeCount)
                .containsExactly(tuple(Part.gpu, 3));
    }

    @Test
    void jobsThatEndWellOnlyAfterTheRowDoNotMakeItABlackHole() {
        failAtOnce("a1", 8, 3);
        assertThat(runs("a2", 50, 1000, 200, 0).incidents()).isEmpty();
    }

    @Test
    void onASilencedNodeItIsPlannedUntilTheSilenceEnds() {
        story.noted(Polled.silence(0, "a1", 3600)).syslog("a1", 100, XID_79);
        assertThat(story.incident())
                .extracting(Incident::getSeverity, Incident::getFaultAt, Incident::getCountsAgainstNode)
                .containsExactly(Severity.info, null, false);

        assertThat(story.start(4000, 9, "a2").incident())
                .extracting(Incident::getSeverity, Incident::getFaultAt, Incident::getCountsAgainstNode)
                .containsExactly(Severity.warning, Story.at(3600), true);
    }

    @Test
    void whatWasSaidOfItStaysWithTheOutageThatContinuesIt() {
        story.syslog("a1", 0, XID_79);
        story.noted(Polled.note(500, OperatorNote.Verb.ACK, story.incident())).drain(9000, "a1", "Kill task failed");

        assertThat(story.incidents().get(1).getResume().getAgainst())
                .extracting(Objection::getCode)
                .contains(ResumeCode.operator);
    }

    @Test
    void aBlackHoleThatHangsIsNotResumed() {
        failAtOnce("a1", 8, 3);
        runs("a2", 50, 1000, 30, 0).drain(300, "a1", "Kill task failed");

        assertThat(story.incidents().get(1).getResume().getAgainst())
                .extracting(Objection::getCode)
                .contains(ResumeCode.fault);
    }

    @Test
    void aNodeWithOneStillCountsTowardsAStormOfHangs() {
        story.syslog("a1", 0, XID_79);
        List.of("a1", "a2", "a3").forEach(node -> story.drain(9000, node, "Kill task failed"));

        assertThat(story.incidents())
                .filteredOn(each -> each.getKind() == IncidentKind.storm)
                .extracting(Incident::getNodeCount)
                .containsExactly(3);
    }

    @Test
    void itEndsWhenItsNodeIsDeleted() {
        story.syslog("a1", 0, XID_79).says(Polled.listing(60, "a[1-4]")).says(Polled.listing(900, "a[2-4]"));

        assertThat(story.incident().getEndedAt()).isEqualTo(Story.at(900));
    }
}
