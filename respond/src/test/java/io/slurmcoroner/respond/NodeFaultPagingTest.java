package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.at;
import static io.slurmcoroner.connectors.support.HandBuilt.back;
import static io.slurmcoroner.connectors.support.HandBuilt.fault;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.noted;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;
import static io.slurmcoroner.connectors.support.HandBuilt.unconfirmed;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.connectors.support.HandBuilt;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Nodes that are broken and still in service. */
class NodeFaultPagingTest {
    private final SimulatedResponder responder = new SimulatedResponder();
    private final Incident.Builder broken = broken("cn01", START);

    @BeforeEach
    void aPolledCluster() {
        responder.polling = true;
    }

    private static Incident.Builder broken(String node, Instant since) {
        return unconfirmed(fault("f", node, since))
                .setKind(IncidentKind.node_fault)
                .setControllerEvidence(false)
                .setOutage(null)
                .setCurrent(null)
                .setResume(null);
    }

    private static Incident.Builder drainedByHand(int minute) {
        return fault("o", "cn01", at(minute))
                .setContinues("f")
                .setSeverity(Severity.info)
                .setCurrent(null)
                .setOutage(HandBuilt.outage("cn01", at(minute))
                        .setReasonClass(ReasonClass.other)
                        .build());
    }

    @Test
    void itPagesAfterTheWaitWithNoSnapshotAndCallsForNoCommand() {
        responder.restartWith(new TestPolicy().commands("any").armed());
        assertThat(responder.publish(broken).until(30).events()).containsExactly("10 paged");
    }

    @Test
    void aStormOfThemWaitsForNoSnapshotEither() {
        responder.publish(unconfirmed(storm("lab:storm:node_faults:20260305T100000Z", START)));
        assertThat(responder.until(30).events()).containsExactly("0 paged");
    }

    @Test
    void theDrainThatEndsItKeepsItsPageUntilTheNodeIsBack() {
        responder
                .publish(broken)
                .until(15)
                .publish(back(broken, at(15)), drainedByHand(15))
                .until(30)
                .restart()
                .until(60);
        assertThat(responder.publish(back(drainedByHand(15), at(60))).until(90).events())
                .containsExactly("10 paged", "70 cleared");
    }

    @Test
    void aDrainByHandWithinTheWaitSparesThePage() {
        responder.publish(broken).until(5).publish(back(broken, at(5)), drainedByHand(5));
        assertThat(responder.until(60).audits).isEmpty();
    }

    @Test
    void itsAckPassesToTheOutageThatContinuesIt() {
        Incident.Builder taken = noted(broken, "ack", at(12));
        responder.publish(broken).until(12).publish(taken).until(15);
        responder.publish(back(taken, at(15)), hang("h", "cn01", at(15)).setContinues("f"));
        assertThat(responder.until(30).restart().until(60).events()).containsExactly("10 paged", "12 acknowledged");
    }

    @Test
    void itIsNeverRoutineNotEvenOnANodeWithATicket() {
        IntStream.rangeClosed(1, 16).forEach(number -> responder.publish(hang("h" + number, "gpu" + number, START)));
        responder
                .until(5)
                .publish(back(hang("h16", "gpu16", START), at(5)), broken("gpu16", at(5)))
                .until(60);
        assertThat(responder.all("routine")).containsExactly("gpu16");
        assertThat(responder.all("paged")).hasSize(16).endsWith("gpu16");
    }
}
