package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.at;
import static io.slurmcoroner.connectors.support.HandBuilt.back;
import static io.slurmcoroner.connectors.support.HandBuilt.fault;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.noted;
import static io.slurmcoroner.connectors.support.HandBuilt.planned;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;
import static io.slurmcoroner.connectors.support.HandBuilt.unconfirmed;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.connectors.support.HandBuilt;
import io.slurmcoroner.engine.publish.Conclusions;
import io.slurmcoroner.respond.decide.QuietReason;
import io.slurmcoroner.respond.replay.PastEvidence;
import io.slurmcoroner.respond.replay.ResponseReplay;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Severity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
    private static ResponseReplay replay(TestPolicy policy, Instant horizon, Incident.Builder... latest) {
        return ResponseReplay.of(
                PastEvidence.ofTopic(
                        Stream.of(latest).map(Incident.Builder::build).toList(), horizon),
                policy.build(),
                cluster -> 3,
                Conclusions::ofPastRevision,
                time -> true);
    }

    private static List<String> paged(List<AuditRecord> audits) {
        return audits.stream()
                .filter(audit -> audit.event().equals("paged"))
                .map(AuditRecord::incident)
                .toList();
    }

    private static Incident.Builder out(String id, String node, int from, int to) {
        return back(fault(id, node, at(from)), at(to));
    }

    @Test
    void itCountsWhatDidNotPageByReason() {
        ResponseReplay replay = replay(
                new TestPolicy(),
                Instant.MIN,
                out("long", "cn01", 0, 30),
                out("short", "cn02", 0, 3),
                out("instant", "cn09", 0, 0),
                back(planned(fault("planned", "cn03", START), START, at(90)), at(60)),
                out("f1", "cn04", 0, 1),
                out("f2", "cn04", 5, 6),
                out("f3", "cn04", 10, 11),
                out("f4", "cn04", 15, 40),
                fault("old", "cn05", at(-900))
                        .setOldNews(true)
                        .setHistorical(true)
                        .setFaultAt(null),
                noted(fault("taken", "cn06", START), "ack", at(4)),
                fault("own", "cn07", START).setSeverity(Severity.info),
                hang("second", "cn01", at(20))
                        .setOutage(HandBuilt.outage("cn01", START).build()),
                back(storm("s", at(200)), at(230)),
                out("m1", "gpu1", 200, 230).setStormId("s"),
                out("m2", "gpu2", 201, 230).setStormId("s"),
                out("m3", "gpu3", 202, 230).setStormId("s"));

        assertThat(paged(replay.audits())).containsExactly("long", "f3", "s");
        assertThat(replay.quiet())
                .isEqualTo(Map.of(
                        QuietReason.PLANNED, 1L,
                        QuietReason.SHORT, 4L,
                        QuietReason.FLAPPING, 1L,
                        QuietReason.STORM, 3L,
                        QuietReason.OLD_NEWS, 1L,
                        QuietReason.ACKNOWLEDGED, 1L,
                        QuietReason.SAME_PAGE, 1L,
                        QuietReason.FILTERED, 1L));
    }

    @Test
    void whatIsOpenWhereTheEvidenceEndsStaysOpenAndWhatIsPlannedThereStaysPlanned() {
        Incident.Builder inWindow = planned(fault("planned", "cn02", START), START, at(60));
        assertThat(paged(replay(new TestPolicy(), Instant.MIN, fault("open", "cn01", START), inWindow)
                        .audits()))
                .containsExactly("open");
        assertThat(paged(replay(new TestPolicy(), at(61), inWindow).audits())).containsExactly("planned");
    }

    @Test
    void oldNewsPagesFromWhenSomethingHappenedToIt() {
        assertThat(replay(
                                new TestPolicy(),
                                Instant.MIN,
                                fault("a", "cn01", at(-900)).setFaultAt(START))
                        .audits())
                .extracting(AuditRecord::at)
                .containsExactly(at(10));
    }

    /** The live side gets each revision as the service would publish it, and decides every second. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void itDecidesAsALiveResponderDoes(int seed) {
        Random chance = new Random(seed);
        NavigableMap<Integer, List<Incident.Builder>> published = new TreeMap<>();
        List<Incident.Builder> latest = new ArrayList<>();
        for (int node = 0; node < 4; node++) {
            for (int from = chance.nextInt(30); from < 300; ) {
                int to = from + 2 + chance.nextInt(chance.nextBoolean() ? 5 : 40);
                int middle = from + 1 + chance.nextInt(to - from - 1);
                Incident.Builder first = fault(node + "-" + from, "cn0" + node, at(from));
                Incident.Builder then = first;
                switch (chance.nextInt(6)) {
                    case 0 -> then = noted(first, "ack", at(middle));
                    case 1 -> then = planned(first, at(middle), at(to + 5));
                    case 2 -> {
                        first = planned(first, at(from), at(middle));
                        then = Incident.newBuilder(first.build())
                                .setPlanned(null)
                                .setSeverity(Severity.warning)
                                .setFaultAt(at(middle));
                    }
                    case 3 -> first = then = hang(first.getId(), "cn0" + node, at(from));
                    case 4 -> first = then = unconfirmed(first);
                    default -> {}
                }
                latest.add(back(then, at(to)));
                Map.of(from, first, middle, then, to, back(then, at(to)))
                        .forEach((minute, revision) -> published
                                .computeIfAbsent(minute, unused -> new ArrayList<>())
                                .add(Incident.newBuilder(Conclusions.ofPastRevision(revision.build()))));
                from = to + 1 + chance.nextInt(chance.nextBoolean() ? 15 : 90);
            }
        }
        TestPolicy policy =
                seed % 2 == 0 ? new TestPolicy().commands("resume").armed() : new TestPolicy().commands("resume");
        SimulatedResponder live = new SimulatedResponder(policy);
        live.polling = true;
        published.forEach(
                (minute, revisions) -> live.until(minute).publish(revisions.toArray(Incident.Builder[]::new)));
        live.until(450);

        assertThat(paged(live.audits)).hasSizeGreaterThan(3);
        assertThat(replay(policy, Instant.MIN, latest.toArray(Incident.Builder[]::new))
                        .audits())
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("detail")
                .containsExactlyInAnyOrderElementsOf(live.audits);
    }
}
