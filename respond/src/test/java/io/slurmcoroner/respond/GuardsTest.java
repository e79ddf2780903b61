package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.at;
import static io.slurmcoroner.connectors.support.HandBuilt.fault;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.noted;
import static io.slurmcoroner.connectors.support.HandBuilt.planned;
import static io.slurmcoroner.connectors.support.HandBuilt.resolved;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;
import static io.slurmcoroner.connectors.support.HandBuilt.superseded;
import static io.slurmcoroner.connectors.support.HandBuilt.unconfirmed;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.connectors.support.HandBuilt;
import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.respond.state.Attempt.Outcome;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.Guard;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Planned;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GuardsTest {
    private final TestPolicy armed = new TestPolicy().commands("resume").armed();

    private final SimulatedResponder responder = new SimulatedResponder(armed);
    private final Incident.Builder hang = hang("a", "cn01", START);

    private void assertRefused(Guard guard) {
        responder.after(60).restart().after(60);
        assertThat(responder.ran).isEmpty();
        assertThat(responder.refusals()).containsExactly(guard);
    }

    @Test
    void aCommandRunsOncePerIncidentAcrossRevisionsAndRestarts() {
        responder
                .publish(hang)
                .after(60)
                .publish(hang.setRevision(2))
                .after(60)
                .restart()
                .after(60);
        responder.publish(resolved(hang)).after(60).publish(hang).after(60);
        assertThat(responder.ran).containsExactly("a");
    }

    @Test
    void aCommandRunsOnlyOnceItsActionIsAdvised() {
        responder.publish(hang("a", "cn01", START).setActions(List.of())).after(60);
        assertThat(responder.ran).isEmpty();
        assertThat(responder.publish(hang).after(60).ran).containsExactly("a");
    }

    @Test
    void eachActionHasItsOwnTurn() {
        responder.restartWith(armed.commands("any", "resume")).publish(hang).after(60);
        assertThat(responder.audits)
                .filteredOn(audit -> audit.event().equals("done"))
                .extracting(AuditRecord::action)
                .containsExactly("any", "resume");
    }

    @Test
    void itIsADryRunUntilSwitchedOff() {
        responder
                .restartWith(new TestPolicy().commands("resume"))
                .publish(hang)
                .after(60)
                .restart()
                .after(60);
        assertThat(responder.ran).isEmpty();
        assertThat(responder.all("dry_run")).containsExactly("cn01");
        assertThat(responder.restartWith(armed).after(60).ran).containsExactly("a");
    }

    @Test
    void aHistoricalIncidentIsRefused() {
        responder.publish(hang.setHistorical(true));
        assertRefused(Guard.HISTORICAL);
    }

    @ParameterizedTest
    @ValueSource(ints = {-3, 3})
    void evidenceHoursFromNowIsStale(int hours) {
        responder.publish(hang.setLastEvidenceAt(START.plus(Duration.ofHours(hours))));
        assertRefused(Guard.STALE);
    }

    @Test
    void evidenceWithNoTimeIsStale() {
        responder.publish(hang.setLastEvidenceAt(null));
        assertRefused(Guard.STALE);
    }

    @Test
    void aSuspicionIsRefused() {
        responder.publish(hang.setConfidence(Confidence.suspected));
        assertRefused(Guard.SUSPECTED);
    }

    @Test
    void aWithdrawnIncidentIsRefused() {
        responder.publish(hang).after(5).publish(resolved(hang).setStatus(Status.withdrawn));
        assertRefused(Guard.WITHDRAWN);
    }

    @Test
    void anIncidentThatOnlyTheNodeReportsIsRefused() {
        responder.publish(hang.setControllerEvidence(false));
        assertRefused(Guard.NO_CONTROLLER_EVIDENCE);
        assertThat(responder.publish(hang.setControllerEvidence(true)).after(1).ran)
                .containsExactly("a");
    }

    @Test
    void whatSlurmHasNotConfirmedIsRefusedUntilItHas() {
        responder.publish(unconfirmed(hang));
        assertRefused(Guard.UNCONFIRMED);
        assertThat(responder.publish(hang).after(1).ran).containsExactly("a");
    }

    @ParameterizedTest
    @CsvSource({
        "no_proof, NO_PROOF",
        "reboot, HELD_BY_ADMIN",
        "held, HELD_BY_ADMIN",
        "fault, NOT_ALLOWED",
        "planned, NOT_ALLOWED",
        "completing, NOT_ALLOWED"
    })
    void aResumeThatIsNotAllowedIsRefusedAndPagesAtOnce(ResumeCode code, Guard guard) {
        responder
                .publish(hang.setResume(HandBuilt.against(code)).setActions(List.of()))
                .after(31);
        assertThat(responder.all("paged")).containsExactly("cn01");
        assertRefused(guard);
    }

    @Test
    void theAuditSaysWhatStoodAgainstAResumeEvenIfOneIsAdvised() {
        responder.publish(hang.setResume(HandBuilt.against(ResumeCode.fault)));
        assertRefused(Guard.NOT_ALLOWED);
        assertThat(responder.audits.get(0).detail()).endsWith("It is a case of fault.");
    }

    @Test
    void plannedWorkRunsNothingAndPagesNobodyEvenWhereInfoDoes() {
        responder
                .restartWith(armed.commands("any").least(Severity.info))
                .publish(planned(fault("a", "cn01", START), START, null));
        assertRefused(Guard.PLANNED);
        assertThat(responder.until(60).all("paged")).isEmpty();
    }

    @Test
    void aPlannedStormLatchesNothing() {
        assertThat(responder
                        .publish(storm("s", START).setPlanned(Planned.maintenance), hang)
                        .after(60)
                        .ran)
                .containsExactly("a");
    }

    @Test
    void anAckEndsTheRetries() {
        responder.outcome = Outcome.NOT_YET;
        responder
                .publish(hang)
                .until(1)
                .publish(noted(hang, "ack", at(1)))
                .until(9)
                .restart()
                .until(30);
        assertThat(responder.ran).hasSize(1);
        assertThat(responder.refusals()).containsExactly(Guard.ACKNOWLEDGED);
    }

    @Test
    void theSuccessorOfAnIncidentThatWasActedOnIsRefused() {
        Incident.Builder second = hang("b", "cn01", START);
        responder
                .publish(hang)
                .after(60)
                .publish(second)
                .after(5)
                .publish(superseded(hang, "b"))
                .after(60);
        responder
                .publish(superseded(second, "c"), hang("c", "cn01", START))
                .restart()
                .after(60);
        assertThat(responder.ran).containsExactly("a");
        assertThat(responder.refusals()).containsExactly(Guard.ALREADY_DONE, Guard.ALREADY_DONE);
    }

    @Test
    void aCommandThatACrashCutShortIsNotRepeated() {
        responder.outcome = null;
        responder.publish(hang).after(60).restart().after(600);
        assertThat(responder.ran).containsExactly("a");
        assertThat(responder.all("unknown")).containsExactly("cn01");
    }

    @ParameterizedTest
    @ValueSource(strings = {"FAILED", "TIMED_OUT", "DECLINED"})
    void onlyNotYetIsTriedAgain(Outcome outcome) {
        responder.outcome = outcome;
        assertThat(responder.publish(hang).after(600).ran).containsExactly("a");
    }

    @Test
    void notYetIsTriedAgainAtIntervalsUntilItSucceeds() {
        responder.outcome = Outcome.NOT_YET;
        assertThat(responder.publish(hang).after(300).ran).hasSize(3);
        responder.outcome = Outcome.DONE;
        assertThat(responder.restart().after(600).ran).hasSize(4);
    }

    @Test
    void retriesEndAtTheLimitAlsoAcrossARestart() {
        responder.outcome = Outcome.NOT_YET;
        responder
                .restartWith(armed.retries(2))
                .publish(hang)
                .after(200)
                .restart()
                .after(900);
        assertThat(responder.ran).hasSize(3);
        assertThat(responder.refusals()).containsExactly(Guard.RETRY_LIMIT);
    }

    @Test
    void aNodeIsCappedUntilItsWindowHasPassed() {
        responder.publish(hang, hang("b", "cn01", START)).after(60).restart();
        responder.publish(hang("c", "cn01", START), hang("d", "cn02", START)).after(60);
        assertThat(responder.ran).containsExactly("a", "b", "d");
        assertThat(responder.refusals()).containsExactly(Guard.NODE_CAP);
        responder.now = START.plus(Duration.ofHours(25));
        assertThat(responder.publish(hang("e", "cn01", responder.now)).after(60).ran)
                .endsWith("d", "e");
    }

    @Test
    void aClusterIsCappedAndAnotherIsNot() {
        IntStream.range(0, 6).forEach(number -> responder.publish(hang("h" + number, "cn0" + number, START)));
        responder.publish(hang.setCluster("other")).after(60).restart().after(60);
        assertThat(responder.ran).containsExactly("h0", "h1", "h2", "h3", "h4", "a");
        assertThat(responder.refusals()).containsExactly(Guard.CLUSTER_CAP);
    }

    @Test
    void aCommandThatDeclinesUsesUpNoCapAndBarsNoSuccessor() {
        responder.outcome = Outcome.DECLINED;
        responder.restartWith(armed.nodeCap(1)).publish(hang).after(60);
        responder.publish(superseded(hang, "b"), hang("b", "cn01", START)).after(60);
        assertThat(responder.ran).containsExactly("a", "b");
    }

    @Test
    void theLatchOutlastsItsStormAndARestartUntilAPersonLiftsIt() {
        responder.publish(storm("s", START)).after(31).publish(resolved(storm("s", START)), hang);
        assertRefused(Guard.LATCH);
        responder.lift("s");
        assertThat(responder.restart().after(60).ran).containsExactly("a");
    }

    @Test
    void aLiftDoesNotCoverAStormThatCameAfterIt() {
        responder.publish(storm("s", START), storm("t", START), hang).after(31).lift("s");
        assertRefused(Guard.LATCH);
    }

    @Test
    void aStormLatchesThoughTheFiltersHideIt() {
        responder.restartWith(armed.kind(IncidentKind.unkillable_step)).publish(storm("s", START), hang);
        assertRefused(Guard.LATCH);
    }

    @Test
    void aStormStopsCommandsAtOnceAndLatchesNothingIfItEndsBeforeItPages() {
        responder.publish(hang).after(20).publish(storm("s", START)).after(20);
        assertThat(responder.refusals()).containsExactly(Guard.STORM);
        assertThat(responder.publish(resolved(storm("s", START))).after(60).ran).containsExactly("a");
        assertThat(responder.all("latched")).isEmpty();
    }

    @Test
    void backfilledStormsAndPlannedDrainsLatchNothing() {
        responder.publish(
                storm("s", START).setHistorical(true), storm("t", START).setSeverity(Severity.info), hang);
        assertThat(responder.after(60).ran).containsExactly("a");
    }

    @Test
    void aMemberIsRefusedBeforeItsStormHasArrived() {
        responder.publish(hang.setStormId("s"));
        assertRefused(Guard.STORM);
    }

    @Test
    void theMemoryOfACommandEndsAfter400Days() {
        responder.publish(hang).after(60).publish(resolved(hang)).after(60);
        responder.now = START.plus(Duration.ofDays(399));
        assertThat(responder.after(1).stored()).singleElement().isInstanceOf(Attempt.class);
        responder.now = START.plus(Duration.ofDays(401));
        assertThat(responder.after(1).stored()).isEmpty();
    }
}
