package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.at;
import static io.slurmcoroner.connectors.support.HandBuilt.back;
import static io.slurmcoroner.connectors.support.HandBuilt.fault;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.respond.state.Attempt.Outcome;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitTest {
    private final SimulatedResponder responder = new SimulatedResponder();
    private final Incident.Builder down = fault("a", "cn01", START);
    private final Incident.Builder hang = hang("h", "cn01", START).setStartedAt(START);

    /** Out from one minute to the other. */
    private SimulatedResponder flap(int from, int to) {
        Incident.Builder outage = fault("f" + from, "cn01", at(from));
        return responder.until(from).publish(outage).until(to).publish(back(outage, at(to)));
    }

    @Test
    void aNodeThatIsBackWithinTheWaitPagesNobodyAndIsForgotten() {
        assertThat(flap(0, 9).until(80).audits).isEmpty();
        assertThat(responder.stored()).isEmpty();
    }

    @Test
    void aNodePagesAfterTheWaitAndClearsOnceItHasBeenBackAsLong() {
        assertThat(flap(0, 15).until(60).events()).containsExactly("10 paged", "25 cleared");
    }

    @Test
    void aRestartDoesNotBeginTheWaitAnew() {
        assertThat(responder.publish(down).until(8).restart().until(20).events())
                .containsExactly("10 paged");
    }

    @Test
    void aClockThatIsBehindShortensNeitherTheWaitNorTheCalm() {
        Incident.Builder early = fault("a", "cn01", at(-480));
        assertThat(responder
                        .publish(early)
                        .until(15)
                        .publish(back(early, at(-465)))
                        .until(60)
                        .events())
                .containsExactly("10 paged", "25 cleared");
    }

    @Test
    void aFaultThatIsStillOpenAfterItsShipperWasAwayFor27HoursPagesWithNoFurtherWait() {
        assertThat(responder.publish(fault("a", "cn01", at(-27 * 60))).until(20).events())
                .containsExactly("0 paged");
    }

    @Test
    void aLateFaultWaitsWhileItsBacklogIsStillArriving() {
        Incident.Builder mended = hang("m", "cn02", at(-600));
        responder.publish(mended, hang("h", "cn01", at(-590)));
        for (int step = 0; step < 12; step++) {
            responder.after(20).publish(back(fault("f" + step, "gpu" + step, at(-500)), at(-499)));
        }
        assertThat(responder.publish(back(mended, at(-400))).until(30).events()).containsExactly("4 paged");
        assertThat(responder.all("paged")).containsExactly("cn01");
    }

    @ParameterizedTest
    @CsvSource({"7, 7", "60, 15"})
    void aLateFaultWaitsForAServiceThatIsBehindButNotForEver(int caughtUp, int paged) {
        responder.behind = true;
        responder.publish(hang("late", "cn02", at(-60)), hang).until(caughtUp).behind = false;
        assertThat(responder.until(90).events()).containsExactly("0 paged", paged + " paged");
    }

    @Test
    void aClockThatIsAheadDoesNotPutThePageOff() {
        assertThat(responder.publish(fault("a", "cn01", at(120))).until(20).events())
                .containsExactly("10 paged");
    }

    @Test
    void aJobThatIsOnlySlowToCompleteWaitsAndItsKillFailureDoesNot() {
        responder.publish(hang.setKind(IncidentKind.stuck_completing)).until(3);
        assertThat(responder
                        .publish(hang.setKind(IncidentKind.unkillable_step))
                        .until(20)
                        .events())
                .containsExactly("3 paged");
    }

    @ParameterizedTest
    @CsvSource({"NOT_YET, 10", "DONE, 10", "DECLINED, 0", "FAILED, 0", "TIMED_OUT, 0"})
    void aKillFailureWaitsOnlyWhileItsResumeIsAtWork(Outcome outcome, int minute) {
        responder.outcome = outcome;
        responder
                .restartWith(new TestPolicy().commands("resume").armed())
                .publish(hang)
                .until(20);
        assertThat(responder.events())
                .filteredOn(event -> event.endsWith("paged"))
                .containsExactly(minute + " paged");
    }

    @Test
    void aKillFailureThatItsCommandMendsPagesNobody() {
        responder
                .restartWith(new TestPolicy().commands("resume").armed())
                .publish(hang)
                .until(1);
        assertThat(responder.publish(back(hang, at(1))).until(30).events()).containsExactly("0 started", "0 done");
    }

    @Test
    void neitherADryRunNorARefusedResumeMakesAKillFailureWait() {
        responder.restartWith(new TestPolicy().commands("resume")).publish(hang).until(1);
        responder.restartWith(new TestPolicy().commands("resume").armed());
        responder.publish(hang("i", "cn02", START).setControllerEvidence(false)).until(2);
        assertThat(responder.all("paged")).containsExactly("cn01", "cn02");
    }

    @Test
    void aNodeThatKeepsComingAndGoingIsOnePageUntilItHasStayedInService() {
        for (int minute = 0; minute < 400; minute += 5) {
            flap(minute, minute + 1).restart();
        }
        assertThat(responder.until(500).restart().until(600).events()).containsExactly("10 paged", "456 cleared");
        assertThat(responder.audits.get(0).detail()).startsWith("flapping, 3 outages in a row");
    }

    @Test
    void outagesThatAreOverBeforeTheyArriveCountToo() {
        for (int minute = 0; minute < 30; minute += 10) {
            responder
                    .until(minute)
                    .publish(back(fault("f" + minute, "cn01", at(minute).minusSeconds(5)), at(minute)));
        }
        assertThat(responder.until(100).events()).containsExactly("20 paged", "80 cleared");
    }

    @Test
    void shortOutagesWithCalmBetweenThemAreNotFlapping() {
        flap(0, 1);
        flap(30, 31);
        flap(95, 96);
        assertThat(flap(120, 121).until(200).audits).isEmpty();
    }

    @Test
    void longOutagesWithShortReturnsAreOnePage() {
        flap(0, 15);
        flap(20, 35);
        assertThat(flap(40, 55).until(200).events()).containsExactly("10 paged", "115 cleared");
    }

    @Test
    void aNodeThatFailsAgainAfterItsPageClearedPagesOnceMoreAndThenIsFlapping() {
        for (int minute = 0; minute < 200; minute += 40) {
            flap(minute, minute + 15);
        }
        assertThat(responder.until(300).events()).containsExactly("10 paged", "25 cleared", "50 paged", "235 cleared");
    }

    @Test
    void stormsDoNotMakeTheirMembersFlap() {
        for (int minute = 0; minute < 30; minute += 10) {
            Incident.Builder member = fault("f" + minute, "cn01", at(minute));
            Incident.Builder storm = storm("s" + minute, at(minute));
            responder.until(minute).publish(member).after(5).publish(member.setStormId(storm.getId()), storm);
            responder.until(minute + 2).publish(back(member, responder.now), back(storm, responder.now));
        }
        assertThat(responder.until(60).all("paged")).containsExactly("s0", "s10", "s20");
    }

    @Test
    void theSettingsBringBackTheTimingOfTheFirstRelease() {
        responder.restartWith(new TestPolicy().noWaitAndNoFlapping());
        flap(0, 2);
        flap(5, 7);
        assertThat(flap(10, 12).until(30).events())
                .containsExactly("0 paged", "2 cleared", "5 paged", "7 cleared", "10 paged", "12 cleared");
    }
}
