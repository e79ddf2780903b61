package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.at;
import static io.slurmcoroner.connectors.support.HandBuilt.back;
import static io.slurmcoroner.connectors.support.HandBuilt.fault;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.noted;
import static io.slurmcoroner.connectors.support.HandBuilt.resolved;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;
import static io.slurmcoroner.connectors.support.HandBuilt.superseded;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.schemas.Incident;
import org.junit.jupiter.api.Test;

class AcknowledgingTest {
    private final SimulatedResponder responder = new SimulatedResponder();
    private final Incident.Builder hang = hang("a", "cn01", START);

    private void assertMuted(String why) {
        assertThat(responder.firing()).extracting(page -> page.page().muted()).containsExactly(why);
    }

    @Test
    void anAckMutesThePageOnceAndItClearsOnlyWhenTheNodeIsBack() {
        Incident.Builder taken = noted(hang, "ack", at(5));
        responder.publish(hang).until(5).publish(taken).until(30).restart().until(60);
        assertMuted("acknowledged by ana: on it");
        assertThat(responder
                        .publish(back(taken, at(60)))
                        .until(70)
                        .restart()
                        .until(80)
                        .events())
                .containsExactly("0 paged", "5 acknowledged", "60 cleared");
    }

    @Test
    void anAckBeforeThePageSparesIt() {
        Incident.Builder down = fault("a", "cn01", START);
        responder.publish(down).until(5).publish(noted(down, "ack", at(5))).until(60);
        assertThat(responder.events()).containsExactly("5 acknowledged");
    }

    @Test
    void aNoteChangesNothing() {
        assertThat(responder
                        .publish(hang)
                        .until(5)
                        .publish(noted(hang, "note", at(5)))
                        .until(30)
                        .events())
                .containsExactly("0 paged");
        assertMuted(null);
    }

    @Test
    void anAckTakesTheNodesOtherIncidentsAndANewOnePagesAgain() {
        responder
                .publish(hang, hang("b", "cn01", START))
                .until(5)
                .publish(noted(hang, "ack", at(5)))
                .until(20);
        responder.publish(hang("c", "cn01", at(20))).until(30).restart().until(40);
        assertThat(responder.events()).containsExactly("0 paged", "5 acknowledged", "20 paged");
        assertThat(responder.firing())
                .extracting(page -> page.incident().getId())
                .containsExactly("c");
        assertMuted(null);
    }

    @Test
    void anIncidentThatCameAfterTheAckPagesThoughBothArriveAtOnce() {
        responder.publish(hang).until(5).now = at(30);
        responder
                .publish(noted(hang, "ack", at(6)), hang("c", "cn01", at(20)))
                .restart()
                .until(40);
        assertThat(responder.events()).containsExactly("0 paged", "30 acknowledged", "30 paged");
    }

    @Test
    void anAckPassesToTheIncidentsSuccessor() {
        responder.publish(hang).until(5).publish(noted(hang, "ack", at(5))).until(10);
        responder
                .publish(hang("b", "cn01", START))
                .after(5)
                .publish(superseded(hang, "b"))
                .until(20)
                .restart()
                .until(30);
        assertThat(responder.events()).containsExactly("0 paged", "5 acknowledged");
    }

    @Test
    void anAckOfAStormHoldsAsItGrows() {
        Incident.Builder taken = noted(storm("s", START), "ack", at(5));
        responder.publish(storm("s", START)).until(5).publish(taken).until(8);
        responder
                .publish(taken.setRevision(2), hang("m", "cn04", at(8)).setStormId("s"))
                .until(30);
        assertThat(responder.events()).containsExactly("0 paged", "5 acknowledged");
    }

    @Test
    void anAdministratorsReasonCountsOnlyAfterThePageFiredAndStopsCommands() {
        responder.outcome = Attempt.Outcome.NOT_YET;
        responder.restartWith(new TestPolicy().commands("any").armed());
        responder.publish(hang.setAdminReasonAt(START.plusSeconds(10))).until(1);
        assertMuted(null);
        responder.publish(hang.setAdminReasonAt(at(1))).until(10).restart().until(30);
        assertMuted("acknowledged by an administrator: gave the node a reason of their own");
        assertThat(responder.ran).hasSize(1);
    }

    @Test
    void anAckOfAFlappingNodeHoldsOverItsFurtherShortOutages() {
        for (int minute = 0; minute < 60; minute += 5) {
            Incident.Builder outage = fault("f" + minute, "cn01", at(minute));
            responder.until(minute).publish(outage).until(minute + 1).publish(back(outage, responder.now));
            if (minute == 15) {
                responder.until(17).publish(noted(back(outage, at(16)), "ack", at(17)));
            }
        }
        assertThat(responder.until(130).events()).containsExactly("10 paged", "17 acknowledged", "116 cleared");
    }

    @Test
    void aCloseClearsThePageAtOnceAndSaysWho() {
        Incident.Builder down = fault("a", "cn01", START);
        responder
                .publish(down)
                .until(20)
                .publish(resolved(noted(down, "close", at(20))))
                .until(40);
        assertThat(responder.events()).containsExactly("10 paged", "20 cleared");
        assertThat(responder.audits.get(1).detail()).isEqualTo("closed by ana: on it");
    }
}
