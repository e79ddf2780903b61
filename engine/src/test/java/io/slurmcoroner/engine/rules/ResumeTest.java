package io.slurmcoroner.engine.rules;

import static io.slurmcoroner.engine.support.Polled.inService;
import static io.slurmcoroner.engine.support.Polled.out;
import static io.slurmcoroner.engine.support.Polled.poll;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.Polled;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.schemas.Action;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.Resume;
import io.slurmcoroner.schemas.ResumeCode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A job is cancelled at 0 and drains a1 at 90. What else is known decides whether a1 may be resumed. */
class ResumeTest {
    private static final String XID_79 = "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=0, GPU has fallen off the bus.";
    private static final NodeSnapshot DRAINED = out("a1", "DRAIN", "Kill task failed", 90);

    private final Story story = new Story().hang("a1", 0, 7, 1001);

    private List<ResumeCode> against() {
        List<Incident> incidents = story.incidents();
        Resume resume = incidents.stream()
                .filter(each -> each.getResume() != null && each.getNodes().equals(List.of("a1")))
                .findFirst()
                .orElseThrow()
                .getResume();
        assertThat(resume.getAllowed()).isEqualTo(resume.getAgainst().isEmpty());
        return resume.getAgainst().stream().map(Objection::getCode).toList();
    }

    private List<String> reboot() {
        return story.incident().getActions().stream()
                .filter(action -> action.getKind() == ActionKind.reboot)
                .findFirst()
                .orElseThrow()
                .getCommand();
    }

    @Test
    void withNothingAgainstItIsAllowed() {
        assertThat(against()).isEmpty();
        assertThat(story.incident().getResume().getInFavour()).isNotEmpty();
    }

    @Test
    void aGpuThatFellOffTheBusStandsAgainstItUntilTheNodeBoots() {
        story.syslog("a1", -30, XID_79);
        assertThat(against()).containsExactly(ResumeCode.fault);
        assertThat(reboot()).doesNotContain("nextstate=RESUME");

        story.syslog("a1", 900, "kernel: Linux version 5.14.0 (builder@example) #1 SMP");
        assertThat(against()).isEmpty();
    }

    @Test
    void soDoesOneThatFailedHoursAfterTheDrain() {
        story.syslog("a1", 9000, XID_79);
        assertThat(against()).containsExactly(ResumeCode.fault);
    }

    @Test
    void soDoesOneThatFailedEarlyInALongRun() {
        Story longRun = new Story()
                .start(-20_000, 7, "a1")
                .syslog("a1", -15_000, XID_79)
                .verdict("a1", 90, 7, "batch")
                .drain(90, "a1", "Kill task failed");
        assertThat(longRun.incidents().get(1).getResume().getAllowed()).isFalse();
    }

    @Test
    void eachFileServerMustAnswerAgainByItself() {
        for (int server = 1; server <= 3; server++) {
            story.syslog("a1", -30 + server, "kernel: nfs: server fs" + server + " not responding, still trying");
        }
        story.syslog("a1", 200, "kernel: nfs: server fs1 OK").syslog("a1", 201, "kernel: nfs: server fs3 OK");
        assertThat(story.incident().getResume().getAgainst())
                .singleElement()
                .asString()
                .contains("fs2");

        story.syslog("a1", 202, "kernel: nfs: server fs2 OK");
        assertThat(against()).isEmpty();
    }

    @Test
    void aLustreTargetIsMendedWhenItsConnectionIsRestored() {
        story.syslog(
                "a1",
                -30,
                "kernel: Lustre: work-OST0003-osc-ffff9c01: Connection to work-OST0003 (at 198.51.100.2@tcp) was lost; in progress operations will wait");
        assertThat(against()).containsExactly(ResumeCode.fault);

        story.syslog(
                "a1",
                300,
                "kernel: Lustre: work-OST0003-osc-ffff9c01: Connection restored to 198.51.100.3@tcp (at 198.51.100.3@tcp)");
        assertThat(against()).isEmpty();
    }

    @Test
    void aSilenceStandsAgainstItButTheHangIsNotPlanned() {
        story.noted(Polled.silence(200, "a1", 5000));
        assertThat(against()).containsExactly(ResumeCode.planned);
        assertThat(story.incident().getPlanned()).isNull();

        story.start(6000, 9, "a2");
        assertThat(against()).isEmpty();
    }

    @Test
    void anAcknowledgementStandsAgainstItWithItsText() {
        story.noted(Polled.note(200, OperatorNote.Verb.ACK, story.incident()));
        assertThat(story.incident().getResume().getAgainst())
                .containsExactly(new Objection(ResumeCode.operator, "ana acknowledged it: \"on it\""));
    }

    @Test
    void aResendSinceTheDrainStandsAgainstItButNotAgainstAReturnAfterAReboot() {
        story.resend(150, 7, "a1");
        assertThat(against()).containsExactly(ResumeCode.completing);
        assertThat(reboot()).contains("nextstate=RESUME");

        story.controller(200, "cleanup_completing: JobId=7 completion process took 200 seconds");
        assertThat(against()).isEmpty();
    }

    @Test
    void theLatestSnapshotSaysWhetherAJobIsStillCompleting() {
        story.says(poll(100, DRAINED.flagged(true, false, false)));
        assertThat(against()).containsExactly(ResumeCode.completing);

        story.resend(150, 7, "a1").says(poll(200, DRAINED)).says(Polled.listing(200, "a1"));
        assertThat(against()).isEmpty();
    }

    @Test
    void aPollerOfTheLastReleaseCannotSayThat() {
        story.resend(150, 7, "a1").says(poll(200, DRAINED));
        assertThat(against()).containsExactly(ResumeCode.completing);
    }

    @Test
    void sinfosDrainingMayHideACompletingJob() {
        story.resend(150, 7, "a1").says(Polled.saved(200, DRAINED.flagged(false, true, false)));
        assertThat(against()).containsExactly(ResumeCode.completing);
    }

    @Test
    void aNodeThatDoesNotRespondIsRefusedUntilItDoes() {
        story.controller(200, "error: Nodes a1 not responding");
        assertThat(against()).containsExactly(ResumeCode.down);

        story.controller(260, "Node a1 now responding");
        assertThat(against()).isEmpty();
    }

    @Test
    void aMemberOfAStormIsRefused() {
        story.hang("a2", 10, 8, 1002).hang("a3", 20, 9, 1003);
        assertThat(against()).containsExactly(ResumeCode.storm);
    }

    @Test
    void aRepeatOffenderIsRefused() {
        story.drain(-9000, "a1", "NHC: ECC")
                .state(-8000, "a1", "IDLE")
                .drain(-5000, "a1", "NHC: ECC")
                .state(-4000, "a1", "IDLE");
        assertThat(against()).containsExactly(ResumeCode.repeat);
    }

    @Test
    void anotherFaultMustBeMendedFirst() {
        Incident incident = new Story()
                .start(-600, 7, "a1")
                .controller(0, "error: job_epilog_complete: JobId=7 epilog error on a1, draining the node")
                .incident();

        assertThat(incident.getResume().getAgainst())
                .extracting(Objection::getCode)
                .containsExactly(ResumeCode.cause);
        assertThat(incident.getActions()).extracting(Action::getKind).doesNotContain(ActionKind.resume);
    }

    @Test
    void aForgedReturnIsNoProofAgainstARecentSnapshot() {
        Story forged = new Story()
                .says(poll(-1000, inService("a1")))
                .says(poll(0, out("a1", "DRAIN", "DIMM B2", -500)))
                .state(30, "a1", "IDLE")
                .verdict("a1", 90, 7, "batch")
                .drain(90, "a1", "Kill task failed");

        assertThat(forged.incidents().get(1).getResume().getAgainst())
                .extracting(Objection::getCode)
                .containsExactly(ResumeCode.no_proof);
    }

    @Test
    void withoutProofItAdvisesTheLogWhichAloneShowsAnEarlierDrain() {
        Incident incident = new Story()
                .verdict("a1", 90, 7, "batch")
                .drain(90, "a1", "Kill task failed")
                .incident();

        assertThat(incident.getActions())
                .flatExtracting(Action::getCommand)
                .contains("update_node: node a1 ")
                .doesNotContain("sacctmgr");
    }

    @Test
    void aNodeThatIsOnlyCompletingHasNothingToResume() {
        assertThat(new Story().resend(60, 7, "a1").incident().getResume()).isNull();
    }
}
