package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.back;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.connectors.support.WebhookReceiver;
import io.slurmcoroner.respond.output.OutputContext;
import io.slurmcoroner.respond.output.PageText;
import io.slurmcoroner.respond.output.Webhook;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Part;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FleetTest {
    private static final Instant DIGEST = Instant.parse("2026-03-06T07:00:00Z");

    private final SimulatedResponder responder = new SimulatedResponder();

    private Incident.Builder drained(int number) {
        return hang("h" + number, "cn" + number, responder.now);
    }

    private SimulatedResponder lose(int from, int to) {
        IntStream.rangeClosed(from, to).forEach(number -> responder.publish(drained(number)));
        return responder.after(70);
    }

    private SimulatedResponder mend(int from, int to) {
        IntStream.rangeClosed(from, to).forEach(number -> responder.publish(back(drained(number), responder.now)));
        return responder.after(70);
    }

    @Test
    void afterFifteenFaultsInAWeekANodeThatIsOutIsRoutineAlsoAcrossARestart() {
        lose(1, 15).restart();
        assertThat(lose(16, 17).all("routine")).containsExactly("cn16", "cn17");
        assertThat(responder.all("paged")).hasSize(15);
    }

    @Test
    void aStormAndANodeThatStillTakesJobsAreNeverRoutine() {
        lose(1, 20)
                .publish(storm("s", responder.now), drained(99).setOutage(null))
                .after(60);
        assertThat(responder.all("paged")).hasSize(17).contains("s", "cn99");
    }

    @Test
    void aFaultADayPagesEachTime() {
        for (int day = 0; day < 30; day++) {
            responder.now = START.plus(Duration.ofDays(day));
            lose(day, day);
        }
        assertThat(responder.audits).hasSize(30).extracting(AuditRecord::event).containsOnly("paged");
    }

    @Test
    void aSettingPagesForEveryNode() {
        responder.restartWith(new TestPolicy().noRoutine());
        assertThat(lose(1, 40).all("paged")).hasSize(40);
    }

    @Test
    void aWebhookHearsOfRoutineFaultsOnlyInOneDigestADay() throws IOException {
        lose(1, 19).publish(drained(20).setPart(Part.gpu)).after(60);
        mend(19, 19).now = DIGEST.minusSeconds(5);
        responder.after(10).restart().after(60);
        assertThat(responder.audits)
                .filteredOn(audit -> audit.event().equals("digest"))
                .extracting(AuditRecord::at)
                .containsExactly(DIGEST);

        try (WebhookReceiver receiver = new WebhookReceiver()) {
            OutputContext context = new OutputContext(
                    new PageText(Optional.empty()),
                    Duration.ofMinutes(1),
                    Clock.systemUTC(),
                    new SimpleMeterRegistry(),
                    responder::received);
            new Webhook(receiver.address(), context, Webhook.BodyFormat.JSON).deliver(responder.firing());

            assertThat(receiver.posts).hasSize(16);
            assertThat(receiver.posts.get(15).get("severity").asText()).isEqualTo("info");
            assertThat(receiver.posts.get(15).get("description").asText().lines())
                    .containsExactly(
                            "Went out, gpu (1): cn20",
                            "Went out, kill failed (4): cn[16-19]",
                            "Came back, kill failed (1): cn19",
                            "Still out, gpu (1): cn20",
                            "Still out, kill failed (3): cn[16-18]");
        }
        responder.now = DIGEST.plus(Duration.ofDays(1));
        assertThat(responder.after(60).audits)
                .last()
                .extracting(AuditRecord::detail)
                .isEqualTo("Routine faults of lab: 0 went out, 0 came back, 4 still out");
    }

    @Test
    void faultsThatAddUpToOverFivePercentAreOnePageUntilTheyAreWellBelow() {
        responder.nodes = 400;
        assertThat(lose(1, 20).all("paged")).doesNotContainNull();
        lose(21, 21).restart();
        mend(19, 21);
        lose(22, 25);
        mend(1, 10);
        assertThat(responder.audits)
                .filteredOn(audit -> audit.node() == null)
                .extracting(audit -> audit.event() + ": " + audit.detail())
                .containsExactly(
                        "paged: 21 of 400 nodes of lab are out for faults",
                        "cleared: 12 of 400 nodes of lab are out for faults");
    }
}
