package io.slurmcoroner.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.engine.support.Accounted;
import io.slurmcoroner.engine.support.Polled;
import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.schemas.Harm;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.Victim;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Job 7 runs on a1 to a4 from 0, and ends at 3600. */
class VictimTest {
    private static final String XID_79 = "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid=0, GPU has fallen off the bus.";

    private final Story story = new Story().start(0, 7, "a[1-4]").launch("a1", 0, 7, 1001);

    private Story fails() {
        return story.controller(3600, "_job_complete: JobId=7 WEXITSTATUS 1");
    }

    private List<String> hurtBy() {
        return story.incidents().stream()
                .filter(each -> each.getKind() != IncidentKind.storm && each.getVictimCount() > 0)
                .map(Incident::getHostlist)
                .toList();
    }

    @Test
    void aJobThatSlurmKillsForItsNodeIsACertainVictimWithTheWorkThatItHadDone() {
        Incident incident = story.controller(3600, "Killing JobId=7 on failed node a2")
                .controller(3600, "error: Nodes a2 not responding, setting DOWN")
                .incident();

        assertThat(incident.getVictims())
                .extracting(each -> each.getJob().getUid(), Victim::getHow, Victim::getCertain, Victim::getNodeCount)
                .containsExactly(tuple(1001L, Harm.killed, true, 4));
        assertThat(incident.getVictimNodeHours()).isEqualTo(4.0);
    }

    @Test
    void aJobThatFailsJustBeforeAHealthCheckDrainsItsNodeIsAProbableOne() {
        assertThat(fails().drain(3601, "a3", "NHC: check 7 failed").incident().getVictims())
                .extracting(Victim::getHow, Victim::getCertain)
                .containsExactly(tuple(Harm.failed, false));
    }

    @Test
    void aDrainSixMinutesLaterHasNoVictim() {
        fails().drain(3960, "a3", "NHC: check 7 failed");
        assertThat(hurtBy()).isEmpty();
    }

    @Test
    void aDrainByHandHasNoProbableVictim() {
        fails().drain(3601, "a3", "BIOS update");
        assertThat(hurtBy()).isEmpty();
    }

    @Test
    void norHasAnEpilogErrorWithNoPart() {
        fails().controller(3601, "error: job_epilog_complete: JobId=7 epilog error on a3, draining the node");
        assertThat(hurtBy()).isEmpty();
    }

    @Test
    void norHasPlannedWork() {
        fails().noted(Polled.silence(3000, "a3", 9000)).drain(3601, "a3", "NHC: check 7 failed");
        assertThat(hurtBy()).isEmpty();
    }

    @Test
    void aJobThatWasCancelledOnRequestIsNoVictim() {
        story.request(3590, 7, 1001)
                .cancelLine("a1", 3590, 7, "batch")
                .controller(3592, "_job_complete: JobId=7 WTERMSIG 15")
                .drain(3601, "a3", "NHC: check 7 failed");
        assertThat(hurtBy()).isEmpty();
    }

    @Test
    void aStepsOwnCancelLineIsNoRequest() {
        fails().cancelLine("a1", 3599, 7, "0").done("a1", 3599.5, 7, "0").drain(3601, "a3", "NHC: check 7 failed");
        assertThat(hurtBy()).containsExactly("a3");
    }

    @Test
    void ofTwoCandidatesTheOneWithAPartHasTheVictimAndSaysThatThereWereOthers() {
        fails().drain(3500, "a1", "NHC: check 7 failed").syslog("a3", 3550, XID_79);

        assertThat(hurtBy()).containsExactly("a3");
        assertThat(story.incidents().get(1).getVictims().get(0).getOtherCandidates())
                .isTrue();
    }

    @Test
    void nodeFailInAccountingIsCertainOnlyWithOneCandidate() {
        Story accounted = new Story()
                .accounts(Accounted.run(7, RunState.NODE_FAIL, "a[1-4]", 1001, 0, 3600))
                .accounts(Accounted.event("a2", "DOWN", "Not responding", 3600, 4000));
        assertThat(accounted.incident().getVictims())
                .extracting(Victim::getCertain)
                .containsExactly(true);

        accounted.accounts(Accounted.event("a3", "DOWN", "Not responding", 3610, 4000));
        assertThat(accounted.incidents())
                .flatExtracting(Incident::getVictims)
                .extracting(Victim::getCertain)
                .containsExactly(false);
    }

    @Test
    void aLaterOutageWithAPartDoesNotTakeTheVictimsOfTheSameNodesLastOne() {
        Story accounted = new Story()
                .accounts(Accounted.run(7, RunState.NODE_FAIL, "a2", 1001, 0, 3600))
                .accounts(Accounted.event("a2", "DOWN", "Not responding", 3600, 3670))
                .accounts(Accounted.run(8, RunState.NODE_FAIL, "a2", 1001, 3720, 3750))
                .accounts(Accounted.event("a2", "DOWN", "smoke from PSU 2", 3750, 4000));

        assertThat(accounted.incidents())
                .extracting(each -> each.getVictims().stream()
                        .map(victim -> victim.getJob().getId())
                        .toList())
                .containsExactly(List.of(7L), List.of(8L));
    }

    @Test
    void aLineAndARowOfOneRunAreOneVictimWithItsOwnersName() {
        fails().accounts(Accounted.run(7, RunState.FAILED, "a[1-4]", 1001, 0, 3600))
                .drain(3601, "a3", "NHC: check 7 failed");

        assertThat(story.incident().getVictims())
                .extracting(each -> each.getJob().getUserName())
                .containsExactly("user1001");
    }

    @Test
    void aJobWithAHostListTooLongToKeepStillHasItsNodes() {
        String scattered = IntStream.range(0, 900)
                .mapToObj(i -> Integer.toString(2 * i))
                .collect(Collectors.joining(",", "b[", "]"));
        Story wide = new Story()
                .start(0, 8, scattered)
                .controller(3600, "_job_complete: JobId=8 WEXITSTATUS 1")
                .drain(3601, "b1700", "NHC: check 7 failed");

        assertThat(wide.incident().getVictims())
                .extracting(Victim::getNodeCount)
                .containsExactly(900);
    }

    @Test
    void aVictimStaysWhenItsJobsLinesHaveExpired() {
        Stages stages = new Stages()
                .feed(fails().drain(3601, "a3", "NHC: check 7 failed"))
                .after(Duration.ofDays(500));

        assertThat(stages.feed(new Story().state(9000, "a3", "IDLE")).findings().incidents())
                .extracting(Incident::getStatus, Incident::getVictimCount)
                .containsExactly(tuple(Status.resolved, 1));
    }

    @Test
    void aFaultWithinAWeekOfTheLastReturnIsARelapse() {
        int day = 86_400;
        List<Incident> faults = new Story()
                .drain(0, "a1", "NHC: check 7")
                .state(40 * day, "a1", "IDLE")
                .drain(46 * day, "a1", "NHC: check 7")
                .state(47 * day, "a1", "IDLE")
                .drain(55 * day, "a1", "NHC: check 7")
                .incidents();

        assertThat(faults)
                .extracting(Incident::getRelapseOf)
                .containsExactly(null, faults.get(0).getId(), null);
    }

    @Test
    void aRowThatEndsMinutesAfterItsLineIsTheSameVictim() {
        fails().accounts(Accounted.run(7, RunState.FAILED, "a[1-4]", 1001, 0, 3700))
                .drain(3601, "a3", "NHC: check 7 failed");

        assertThat(story.incident().getVictimCount()).isEqualTo(1);
    }

    @Test
    void aFailedRowMakesNoVictimOfAJobThatWasCancelledOnRequest() {
        story.request(3590, 7, 1001)
                .cancelLine("a1", 3590, 7, "batch")
                .controller(3592, "_job_complete: JobId=7 WTERMSIG 15")
                .accounts(Accounted.run(7, RunState.FAILED, "a[1-4]", 1001, 0, 3592))
                .drain(3601, "a3", "NHC: check 7 failed");
        assertThat(hurtBy()).isEmpty();
    }

    @Test
    void aLongRunThatIsRequeuedWhenAnothersPrologFailsIsNoVictim() {
        Story accounted = new Story()
                .accounts(Accounted.run(7, RunState.REQUEUED, "a[1-4]", 1001, 0, 3600))
                .accounts(Accounted.event("a2", "DRAIN", "Prolog error", 3600, 4000));
        assertThat(accounted.incident().getVictims()).isEmpty();
    }
}
