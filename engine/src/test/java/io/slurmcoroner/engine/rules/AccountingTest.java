package io.slurmcoroner.engine.rules;

import static io.slurmcoroner.engine.support.Accounted.event;
import static io.slurmcoroner.engine.support.Accounted.openEvent;
import static io.slurmcoroner.engine.support.Accounted.run;
import static io.slurmcoroner.engine.support.Polled.inService;
import static io.slurmcoroner.engine.support.Polled.out;
import static io.slurmcoroner.engine.support.Polled.poll;
import static io.slurmcoroner.engine.support.Story.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.analysis.Analysis;
import io.slurmcoroner.engine.support.Essence;
import io.slurmcoroner.engine.support.Polled;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.input.snapshot.AccountingRow;
import io.slurmcoroner.input.snapshot.NodeEvent;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows of sacctmgr and sacct, alone and beside the lines and snapshots that tell of the same things. */
class AccountingTest {
    private static final String GPU = "NHC: check_nv_healthmon: GPU 2 has fallen off the bus";

    /** Late enough not to be historical. */
    private static final double T = Duration.between(at(0), Story.NOW).toSeconds() - 7200.0;

    private final Story story = new Story();

    private void assertOneOutage(double start, double end) {
        assertThat(story.incident())
                .extracting(Incident::getStartedAt, Incident::getEndedAt, Incident::getConfirmedBySlurm)
                .containsExactly(at(start), at(end), true);
    }

    /** The story's incident once a poller has loaded these rows. */
    private Incident withLoaded(AccountingRow... rows) {
        Analysis analysis = new Analysis(name -> Rules.DEFAULTS, Story.NOW);
        story.facts().forEach(analysis::accept);
        story.snapshots().forEach(analysis::accept);
        Stream.of(rows)
                .forEach(row -> analysis.accept(new ClusterFact("lab", row.fact(true, Story.NOW.toEpochMilli()))));
        List<Incident> incidents = analysis.finish().incidents();
        assertThat(incidents).hasSize(1);
        return incidents.get(0);
    }

    @Test
    void aRowIsAnOutageWithItsEndAndNoOldNews() {
        story.accounts(event("a1", "DRAIN", GPU, 100, 700));

        assertOneOutage(100, 700);
        assertThat(story.incident().getOldNews()).isFalse();
        assertThat(story.incident().getOutage().getReasonClass()).isEqualTo(ReasonClass.health_check);
    }

    @Test
    void aRowOfNoLengthIsOneToo() {
        story.accounts(event("a1", "DRAIN", GPU, 100, 100));
        assertOneOutage(100, 100);

        story.drain(100.3, "a1", GPU);
        assertOneOutage(100.3, 100.3);
    }

    @Test
    void rowsWithoutAGapAreOneOutageAndASecondApartAreTwo() {
        story.accounts(event("a1", "DRAIN", GPU, 100, 700)).accounts(event("a1", "DOWN", "RMA", 700, 900));
        assertOneOutage(100, 900);

        assertThat(story.accounts(event("a1", "DRAIN", GPU, 901, 950)).incidents())
                .hasSize(2);
    }

    @Test
    void powerSavingBeginsNoOutageAndEndsNone() {
        assertThat(story.accounts(event("a1", "DRAIN", "Powered down", 700, 900))
                        .incidents())
                .isEmpty();

        story.accounts(event("a1", "DRAIN", GPU, 100, 700));
        assertOneOutage(100, 900);
    }

    @Test
    void theLogKeepsItsIdTimesAndReasonThoughTheRowBeginsHoursLaterAndIsCut() {
        String id = story.drain(100.4, "a1", GPU)
                .state(9000.6, "a1", "IDLE")
                .incident()
                .getId();

        story.accounts(event("a1", "DRAIN", "NHC: check_nv_healthmon: GPU+", 8000, 9000));

        assertOneOutage(100.4, 9000.6);
        assertThat(story.incident().getId()).isEqualTo(id);
        assertThat(story.incident().getOutage().getReason()).isEqualTo(GPU);
    }

    @Test
    void aKillFailuresLateRowIsNoSecondHang() {
        story.hang("a1", T, 7, 1001).accounts(openEvent("a1", "DRAIN", "Kill task failed", T + 3000, T + 4000));

        assertThat(story.incident().getJob().getId()).isEqualTo(7);
        assertThat(story.incident().getConfirmedBySlurm()).isTrue();
        assertThat(story.incident().getResume().getAllowed()).isTrue();
    }

    @Test
    void theRowOfAnOlderDrainConfirmsNoHang() {
        story.accounts(openEvent("a1", "DRAIN", "fan", T + 10, T + 4000)).hang("a1", T, 7, 1001);

        assertThat(story.incidents())
                .filteredOn(incident -> incident.getKind() != IncidentKind.node_outage)
                .extracting(Incident::getConfirmedBySlurm)
                .containsExactly(false);
    }

    @Test
    void aRowEndsAnOutageWhoseReturnLineWasLost() {
        story.drain(100.4, "a1", GPU).accounts(event("a1", "DRAIN", GPU, 100, 700));

        assertOneOutage(100.4, 700);
    }

    @Test
    void aForgedReturnEndsNothingWhileTheRowGoesOn() {
        story.drain(100.4, "a1", GPU).state(300, "a1", "IDLE").accounts(event("a1", "DRAIN", GPU, 100, 700));

        assertOneOutage(100.4, 700);
    }

    @Test
    void aLaterReadingClosesAnOpenRowInEitherOrder() {
        NodeEvent open = openEvent("a1", "DRAIN", GPU, 100, 400);
        NodeEvent closed = event("a1", "DRAIN", "NHC: check_nv_healthmon: GPU+", 100, 700);
        assertThat(story.accounts(open).incident().getStatus()).isEqualTo(Status.open);

        story.accounts(closed);

        assertOneOutage(100, 700);
        assertThat(story.incident().getOutage().getReason()).isEqualTo(GPU);
        Essence.assertSame(new Story().accounts(closed).accounts(open).analyze(), story.analyze());
    }

    @Test
    void pollsInTheSecondsOfARowsEdgesAddNoOutage() {
        story.says(poll(100.2, inService("a1")))
                .says(poll(700.2, out("a1", "DRAIN", GPU, 100)))
                .says(poll(760, inService("a1")))
                .accounts(event("a1", "DRAIN", GPU, 100, 700));

        assertThat(story.incident().getEndedAt()).isEqualTo(at(700));
    }

    @Test
    void savedOutputIsNoOldNewsBesideItsRow() {
        story.says(Polled.saved(5000, out("a1", "DRAIN", GPU, 100)));
        assertThat(story.incident().getOldNews()).isTrue();

        assertThat(story.accounts(openEvent("a1", "DRAIN", GPU, 400, 5000))
                        .incident()
                        .getOldNews())
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(doubles = {-600, 0, 600})
    void loadedRowsPageForNoNodeThatTheFirstPollFoundOut(double rowAfterReason) {
        story.says(poll(T, out("a1", "DRAIN", GPU, T - 5000)));

        assertThat(withLoaded(openEvent("a1", "DRAIN", GPU, T - 5000 + rowAfterReason, T + 1))
                        .getHistorical())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {GPU, "NHC: another check"})
    void loadedRowsLeaveALiveOutageLive(String reason) {
        story.says(poll(T, inService("a1"))).says(poll(T + 60, out("a1", "DRAIN", GPU, T + 30)));

        Incident incident = withLoaded(openEvent("a1", "DRAIN", reason, T + 30, T + 90));

        assertThat(incident.getId()).isEqualTo(story.incident().getId());
        assertThat(incident.getActionable()).isTrue();
    }

    @Test
    void aRunGivesItsOwnerAndMovesNothingElse() {
        story.start(100.7, 7, "a1").request(700.5, 7, 0).cancelLine("a1", 700.6, 7, "batch");
        KillRecord before = story.kills().get(0);

        story.accounts(run(7, RunState.NODE_FAIL, "a2", 1001, 0, 100))
                .accounts(run(7, RunState.CANCELLED, "a1", 1001, 100, 700));

        assertThat(story.kills()).singleElement().satisfies(kill -> {
            assertThat(kill.getJob())
                    .extracting(Job::getUid, Job::getUserName, Job::getAccount)
                    .containsExactly(1001L, "user1001", "chem");
            assertThat(kill.getJob().getStartedAt()).isEqualTo(before.getJob().getStartedAt());
            assertThat(kill)
                    .usingRecursiveComparison()
                    .ignoringFields("job", "summary")
                    .isEqualTo(before);
        });
    }

    @Test
    void runsAloneAreNoKills() {
        assertThat(story.accounts(run(7, RunState.CANCELLED, "a1", 1001, 100, 700))
                        .kills())
                .isEmpty();
    }
}
