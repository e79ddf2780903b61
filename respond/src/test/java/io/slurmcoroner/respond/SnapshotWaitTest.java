package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.at;
import static io.slurmcoroner.connectors.support.HandBuilt.back;
import static io.slurmcoroner.connectors.support.HandBuilt.fault;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;
import static io.slurmcoroner.connectors.support.HandBuilt.unconfirmed;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.connectors.support.HandBuilt;
import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Who is believed before somebody is woken. */
class SnapshotWaitTest {
    private final SimulatedResponder responder =
            new SimulatedResponder(new TestPolicy().commands("reboot").armed());
    private final Incident.Builder hang = hang("a", "cn01", START);
    private final Incident.Builder storm = storm("s", START);

    @BeforeEach
    void aPolledCluster() {
        responder.polling = true;
    }

    private static Incident.Builder member(int number) {
        return hang("m" + number, "cn0" + number, START).setStormId("s");
    }

    @Test
    void aPageWaitsForSlurmHoweverLong() {
        responder.publish(unconfirmed(hang)).until(30).restart().until(90).publish(hang);
        assertThat(responder.until(100).events()).containsExactly("90 paged");
    }

    @Test
    void whenPollsCeaseTheLinesDecideAfterTwoMinutesAndThePageSaysSo() {
        responder.until(1).polling = false;
        responder.publish(unconfirmed(hang)).until(10);
        assertThat(responder.audits).extracting(AuditRecord::at).containsExactly(at(3).plusSeconds(30));
        assertThat(responder.audits.get(0).detail()).endsWith("(Slurm has not confirmed this)");
    }

    @Test
    void whatSlurmHasAnsweredStaysQuietWhenPollsCeaseUntilTheLinesClaimMore() {
        responder.publish(unconfirmed(hang).setOutage(null)).until(3).polling = false;
        assertThat(responder.until(30).audits).isEmpty();
        assertThat(responder.publish(unconfirmed(hang)).until(40).events()).containsExactly("30 paged");
    }

    @Test
    void aClusterWhoseLastPollIsOldDoesNotWait() {
        responder.until(1).polling = false;
        responder.until(5).publish(unconfirmed(hang), unconfirmed(storm)).until(20);
        assertThat(responder.events()).containsExactly("5 latched", "5 paged", "5 paged");
    }

    @Test
    void aForgedStormNeitherPagesNorLatchesAndStopsOtherCommandsOnlyBriefly() {
        responder.restartWith(new TestPolicy().commands("resume").armed());
        responder
                .publish(unconfirmed(storm), unconfirmed(member(2)), unconfirmed(member(3)), hang)
                .until(60);
        assertThat(responder.all("latched")).isEmpty();
        assertThat(responder.all("paged")).containsExactly("cn01");
        assertThat(responder.ran).containsExactly("a");
        assertThat(responder.events()).contains("2 started");
    }

    @Test
    void aForgedStormDoesNotSilenceARealHangInIt() {
        responder.publish(unconfirmed(storm), member(1), unconfirmed(member(2)), unconfirmed(member(3)));
        assertThat(responder.after(21).all("paged")).containsExactly("cn01");
        assertThat(responder.until(60).events()).containsExactly("0 paged");
    }

    @Test
    void aStormWhoseMembersAreConfirmedJustBeforeItIsOnePageAndALatch() {
        responder
                .publish(unconfirmed(storm), unconfirmed(member(1)), unconfirmed(member(2)), unconfirmed(member(3)))
                .until(1);
        responder
                .publish(member(1), member(2), member(3))
                .after(5)
                .publish(storm)
                .until(60);
        assertThat(responder.events()).containsExactly("1 latched", "1 paged");
        assertThat(responder.all("paged")).containsExactly("s");
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 0"})
    void flappingNeedsOneConfirmedOutage(boolean confirmed, int pages) {
        for (int minute = 0; minute < 15; minute += 5) {
            Incident.Builder outage =
                    fault("f" + minute, "cn01", at(minute)).setConfirmedBySlurm(confirmed && minute == 0);
            responder.until(minute).publish(outage).after(10).publish(back(outage, responder.now));
        }
        assertThat(responder.until(30).all("paged")).hasSize(pages);
    }

    @Test
    void aResumeTimeoutWaitsForNoSnapshot() {
        responder.publish(unconfirmed(fault("a", "cn01", START))
                .setCurrent(null)
                .setOutage(HandBuilt.outage("cn01", START)
                        .setReasonClass(ReasonClass.resume_timeout)
                        .build()));
        assertThat(responder.until(30).events()).containsExactly("10 paged");
    }

    @Test
    void whatOneHostAloneTellsOfIsOnePageAndNoLatchEvenWithNoPolls() {
        responder.polling = false;
        IntStream.rangeClosed(1, 9)
                .forEach(number -> responder.publish(
                        unconfirmed(hang("h" + number, "cn0" + number, START)).setSoleWitness("cn01")));
        responder
                .until(5)
                .publish(unconfirmed(storm).setSoleWitness("cn01"))
                .until(10)
                .restart()
                .until(20);
        assertThat(responder.events()).containsExactly("0 paged");

        responder.publish(
                hang("h5", "cn05", START),
                unconfirmed(hang("x", "gpu1", at(20))).setSoleWitness("gpu1"));
        assertThat(responder.until(30).all("paged")).containsExactly("cn01", "cn05", "gpu1");
    }

    @ParameterizedTest
    @CsvSource({"RUNNING, true", "HIDDEN, true", "STOPPED, false", "STALLED, false"})
    void aPollCountsOnlyIfTheServiceCanReadIt(FeedState.ServiceState service, boolean counts) {
        FeedState state = new FeedState.KafkaThere(
                "group", service, 0, new FeedState.Arrivals(START, Map.of(), Map.of("lab", at(1))));
        assertThat(new WatchedFeed(() -> state, START)
                        .lastSnapshot("lab", at(2))
                        .isPresent())
                .isEqualTo(counts);
    }
}
