package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.at;
import static io.slurmcoroner.connectors.support.HandBuilt.back;
import static io.slurmcoroner.connectors.support.HandBuilt.fault;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.resolved;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;
import static io.slurmcoroner.connectors.support.HandBuilt.superseded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.connectors.support.HandBuilt;
import io.slurmcoroner.respond.decide.FiredPage;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.Backfilled;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PagingTest {
    private final SimulatedResponder responder = new SimulatedResponder();
    private final Incident.Builder hang = hang("a", "cn01", START);

    private static Incident.Builder member(int number, String storm) {
        return hang("m" + number, "cn0" + number, START).setStormId(storm);
    }

    @Test
    void aDrainPagesAfterTheHoldAndClearsOnItsReturn() {
        assertThat(responder.publish(hang).after(30).all("paged")).isEmpty();
        assertThat(responder.after(1).all("paged")).containsExactly("cn01");
        assertThat(responder.publish(resolved(hang)).after(31).all("cleared")).containsExactly("cn01");
        assertThat(responder.firing()).isEmpty();
    }

    @Test
    void aWithdrawalClearsThePage() {
        responder
                .publish(hang)
                .after(60)
                .publish(hang.setStatus(Status.withdrawn))
                .after(60);
        assertThat(responder.all("cleared")).containsExactly("cn01");
    }

    @Test
    void namingTheJobOfAHangNeitherClearsNorPagesAgainEvenIfABackfillDidIt() {
        responder.publish(hang).after(60).publish(superseded(hang, "b")).after(5);
        responder
                .publish(hang("b", "cn01", START).setHistorical(true))
                .after(60)
                .restart()
                .after(60);
        assertThat(responder.audits).extracting(AuditRecord::event).containsExactly("paged");
        assertThat(responder.firing())
                .extracting(page -> page.incident().getId())
                .containsExactly("b");
    }

    @Test
    void twoIncidentsOnANodeAreOnePageThatLastsUntilBothEnd() {
        Incident.Builder other = hang("b", "cn01", START);
        responder.publish(hang, other).after(60).publish(resolved(hang)).after(60);
        assertThat(responder.audits).extracting(AuditRecord::event).containsExactly("paged");
        assertThat(responder.publish(resolved(other)).after(60).all("cleared")).containsExactly("cn01");
    }

    @Test
    void nodesOfOneNameInTwoClustersPageApart() {
        responder.publish(hang, hang("b", "cn01", START).setCluster("other")).after(60);
        assertThat(responder.all("paged")).hasSize(2);
    }

    @Test
    void aBackfillNeverPagesNotEvenAfterARestart() {
        responder.publish(hang.setHistorical(true), storm("s", START).setHistorical(true));
        assertThat(responder.after(60).restart().after(60).audits).isEmpty();
    }

    @Test
    void aPageOutlivesARestartThatFindsOnlyAHistoricalRevision() {
        responder.publish(hang).after(60).publish(hang.setHistorical(true).setSummary("more is known"));
        responder.after(1).restart().after(60);
        assertThat(responder.audits).extracting(AuditRecord::event).containsExactly("paged");
        assertThat(responder.firing()).extracting(FiredPage::summary).containsExactly("more is known");
    }

    @Test
    void anOldBackfilledIncidentDoesNotKeepALivePageFromClearing() {
        responder.publish(hang("old", "cn01", START).setHistorical(true), hang).after(60);
        assertThat(responder
                        .publish(resolved(hang).setHistorical(true))
                        .after(60)
                        .firing())
                .isEmpty();
    }

    @Test
    void aStormIsOnePageThoughItsMembersArriveBeforeIt() {
        responder.publish(member(1, null), member(2, null)).after(5);
        IntStream.rangeClosed(1, 5000).forEach(number -> responder.publish(member(number, "s")));
        responder.after(10).publish(storm("s", START)).after(60);
        assertThat(responder.all("paged")).containsExactly("s");
    }

    @Test
    void aStormThatChangesItsIdStaysOnePageInEitherOrder() {
        responder.publish(storm("s", START), member(1, "s")).after(60);
        responder.publish(member(1, "t"), storm("t", START)).after(10);
        responder.publish(superseded(storm("s", START), "t")).after(60);
        responder.publish(superseded(storm("t", START), "u"), member(1, "u")).after(10);
        responder.publish(storm("u", START)).after(60).restart().after(60);
        assertThat(responder.audits).extracting(AuditRecord::event).containsExactly("paged");
        assertThat(responder.firing())
                .extracting(page -> page.incident().getId())
                .containsExactly("u");
    }

    @Test
    void twoStormsThatTurnOutToBeOneLeaveOnePage() {
        responder.publish(storm("s", START), storm("t", START)).after(60);
        responder
                .publish(superseded(storm("s", START), "t"))
                .after(60)
                .restart()
                .after(60);
        assertThat(responder.firing())
                .extracting(page -> page.page().subject().name())
                .containsExactly("t");
    }

    @Test
    void aStormSilencesAMemberThatHadPagedButNoOtherIncident() {
        responder.publish(member(1, null)).after(60);
        responder
                .publish(member(1, "s"), member(2, "s"), member(3, "s"), storm("s", START))
                .after(60);
        responder.publish(hang("x", "cn09", START), hang("y", "cn02", START)).after(60);
        assertThat(responder.firing())
                .extracting(page -> page.page().subject().name(), FiredPage::storm)
                .containsExactlyInAnyOrder(
                        tuple("cn01", "s"), tuple("s", null), tuple("cn09", null), tuple("cn02", null));
    }

    @Test
    void theMembersOfAWithdrawnStormPageForThemselves() {
        responder.publish(storm("s", START), member(1, "s")).after(60);
        responder
                .publish(storm("s", START).setStatus(Status.withdrawn), member(1, null))
                .after(60);
        assertThat(responder.all("paged")).containsExactly("s", "cn01");
    }

    static Stream<Arguments> filters() {
        return Stream.of(
                Arguments.of(new TestPolicy(), "cn01 cn02"),
                Arguments.of(new TestPolicy().least(Severity.info), "cn01 cn02 cn03"),
                Arguments.of(new TestPolicy().kind(IncidentKind.node_outage), "cn02"),
                Arguments.of(new TestPolicy().reasonClass(ReasonClass.kill_failed), "cn01"),
                Arguments.of(new TestPolicy().cluster("Other"), "cn02"));
    }

    @ParameterizedTest
    @MethodSource("filters")
    void filtersChooseWhatPages(TestPolicy setting, String paged) {
        Outage epilog = HandBuilt.outage("cn02", START)
                .setReasonClass(ReasonClass.epilog)
                .build();
        responder
                .restartWith(setting)
                .publish(
                        hang,
                        hang("b", "cn02", START)
                                .setKind(IncidentKind.node_outage)
                                .setOutage(epilog)
                                .setCluster("other"),
                        hang("c", "cn03", START).setSeverity(Severity.info));
        assertThat(responder.until(11).all("paged")).containsExactlyInAnyOrder(paged.split(" "));
    }

    @Test
    void aBackfillThatTheSecondReleaseKeptQuietStaysQuietUntilItFailsAnew() {
        responder.restartWith(new TestPolicy().commands("any").armed()).having(new Backfilled("a", at(-180)));
        Incident.Builder old = fault("a", "cn01", at(-180));
        responder.publish(old.setLastEvidenceAt(START)).until(20).restart().until(40);
        assertThat(responder.all("paged")).isEmpty();
        assertThat(responder.ran).isEmpty();

        responder.publish(old.setCurrent(
                new Current(OutageState.drain, "Epilog error", null, at(40), at(40), ReasonClass.epilog)));
        assertThat(responder.until(51).all("paged")).containsExactly("cn01");
        assertThat(responder.stored()).noneMatch(Backfilled.class::isInstance);
    }

    @Test
    void oldNewsPagesOnlyOnceSomethingHappensToIt() {
        Incident.Builder old = fault("a", "cn01", at(-9000));
        responder
                .publish(old.setOldNews(true).setHistorical(true).setFaultAt(null))
                .until(30);
        responder
                .publish(old.setOldNews(false).setHistorical(false).setFaultAt(at(30)))
                .until(60);
        assertThat(responder.events()).containsExactly("40 paged");
    }

    @Test
    void anOlderOutageThatSupersedesAPagedOneKeepsItsPage() {
        Incident.Builder logged = fault("a", "cn01", START);
        responder.publish(logged).until(15);
        responder.publish(fault("b", "cn01", at(-500))).after(2).publish(superseded(logged, "b"));
        assertThat(responder.until(40).restart().until(90).events()).containsExactly("10 paged");
        assertThat(responder.firing())
                .extracting(page -> page.incident().getId())
                .containsExactly("b");
    }

    @Test
    void aHangThatIsSplitInTwoKeepsItsPage() {
        responder.publish(hang).until(20);
        responder.publish(back(hang, at(1))).after(2).publish(hang("a:2", "cn01", at(3)));
        assertThat(responder.until(40).restart().until(90).events()).containsExactly("0 paged");
        assertThat(responder.firing())
                .extracting(page -> page.incident().getId())
                .containsExactly("a:2");
    }

    @Test
    void aClearedPageIsForgottenAfterADay() {
        responder.publish(hang).after(60).publish(resolved(hang)).after(60);
        assertThat(responder.stored()).filteredOn(PageState.class::isInstance).hasSize(1);
        responder.now = responder.now.plus(Duration.ofHours(24));
        assertThat(responder.after(1).stored()).noneMatch(PageState.class::isInstance);
        responder.now = responder.now.plus(Duration.ofDays(7));
        assertThat(responder.after(1).stored()).isEmpty();
    }
}
