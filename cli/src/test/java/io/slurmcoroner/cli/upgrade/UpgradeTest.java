package io.slurmcoroner.cli.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.SearchProcess;
import io.slurmcoroner.connectors.support.Programs;
import io.slurmcoroner.connectors.support.StubServer;
import io.slurmcoroner.connectors.support.WebhookReceiver;
import io.slurmcoroner.engine.support.Essence;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Today's release starts on what earlier ones really stored, with incidents open and pages firing. */
@Tag("server")
class UpgradeTest {
    private static final UpgradeStory STORY = new UpgradeStory();
    private static final String UPGRADED = "The state is upgraded";

    @TempDir
    Path folder;

    private final WebhookReceiver pager = new WebhookReceiver();
    private SavedSite saved;
    private Site site;

    UpgradeTest() throws IOException {}

    @AfterEach
    void stopPager() {
        pager.close();
    }

    @Test
    void theEmbeddedFolderAndTheIndexOfTheFirstReleaseGoOn() throws Exception {
        goOnEmbedded("0.1.0", run -> {
            assertThat(run.output()).contains(UPGRADED);
            assertNewRulesTellNothingOtherwise(run);
        });
    }

    @Test
    void theEmbeddedFolderAndTheIndexOfTheSecondReleaseGoOnWithTheirSnapshotsAndNotes() throws Exception {
        goOnEmbedded("0.2.0", run -> {
            assertThat(revisedOtherwise()).isEmpty();
            assertThat(site.findings("south").incidents())
                    .extracting(Incident::getHostlist, each -> each.getResume().getAllowed(), Incident::getActionable)
                    .contains(tuple("gpu1", true, true), tuple("gpu2", false, false));
            assertThat(site.findings("south").incidents())
                    .extracting(
                            Incident::getHostlist,
                            Incident::getGpus,
                            each -> each.getNotes().size(),
                            each -> each.getPlanned() != null)
                    .containsExactlyInAnyOrder(
                            tuple("gpu1", 4, 0, false), tuple("gpu2", 4, 1, false), tuple("gpu3", 4, 0, true));
        });
    }

    private void goOnEmbedded(String release, ThrowingConsumer<Child> ofThatRelease) throws Exception {
        Programs.require("setpriv");
        try (SearchProcess search = new SearchProcess("opensearch", Path.of("target"))) {
            open(release, "index.url = http://127.0.0.1:" + search.port());
            assertThat(Files.getPosixFilePermissions(site.data())).contains(PosixFilePermission.OTHERS_READ);
            PathUtils.copyDirectory(saved.searchData(), search.data());
            search.launch();
            await().atMost(Child.PATIENCE)
                    .untilAsserted(() -> assertThat(site.records("search", "--limit=10000"))
                            .as("the old index, before anything has touched it")
                            .hasSameSizeAs(saved.incidents()));
            assertThat(Coroner.run("search", "--config", site.settings, "--since=2026-03-05", "--status=open", "cn01")
                            .out())
                    .contains("OPEN", "Kill task failed", "2026-03-05 17:30:00");
            try (Child run =
                    site.start(coroner("run", "--embedded", "--port=" + site.port, "--listen=off"), "Running")) {
                assertThat(Files.getPosixFilePermissions(site.data()))
                        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
                assertStoriesGoOn(run, ofThatRelease);
                run.eventually(this::assertIndexEqualsTopics);
                assertThat(run.terminate()).isZero();
                assertThat(run.output()).doesNotContain("WARN", "ERROR");
            }
        }
    }

    @Test
    void theSecondReleasesStateComesBackFromItsChangelogs() throws Exception {
        open("0.2.0");
        PathUtils.deleteDirectory(site.data().resolve("state"));
        try (Child unused = site.broker()) {
            site.emptyLogTopic();
            try (Child run = site.start(coroner("run"), "Running")) {
                assertStoriesGoOn(run, ignored -> assertThat(revisedOtherwise()).isEmpty());
            }
        }
    }

    @Test
    void aKillDuringTheUpgradeLosesNothingThoughTheLogTopicIsEmptyAndTheStateFolderWiped() throws Exception {
        open("0.1.0");
        PathUtils.deleteDirectory(site.data().resolve("state"));
        try (Child unused = site.broker()) {
            site.emptyLogTopic();
            leaveOnTheOldHops("west");
            List<Incident> published = site.revisions();

            Path stalling = Files.writeString(
                    folder.resolve("stalling.properties"), "interceptor.classes=" + StallAtMark.class.getName());
            try (Child killed = site.start(coroner("run", "--command-config=" + stalling), StallAtMark.SIGN)) {
                killed.eventually(() -> assertThat(site.hasOpenTransaction()).isTrue());
            }
            assertThat(site.revisions()).isEqualTo(published);

            try (Child run = site.start(coroner("run"), "Running")) {
                assertThat(run.output()).contains(UPGRADED);
                assertStoriesGoOn(run, this::assertNewRulesTellNothingOtherwise);
                Essence.assertSame(
                        site.findings("west"), UpgradeStory.elsewhere().analyzeAs("west"));
                assertThat(run.terminate()).isZero();
            }
            try (Child run = site.start(coroner("run"), "Running")) {
                assertThat(run.output()).doesNotContain("Upgrading");
                assertThat(run.terminate()).isZero();
            }
        }
    }

    private void open(String release, String... settings) throws IOException {
        saved = SavedSite.unpack(release, folder);
        site = new Site(
                folder,
                UpgradeStory.UPGRADED_AT,
                Stream.concat(Stream.of(settings), Stream.of("respond.webhook = " + pager.address()))
                        .toArray(String[]::new));
    }

    /** Under a new name of the same length, what 0.1.0 wrote to its hops is evidence that it never got to read. */
    private void leaveOnTheOldHops(String cluster) throws IOException {
        try (var producer = site.kafka.producer(Map.of())) {
            for (SavedSite.HopRecord record : saved.hops()) {
                byte[] renamed =
                        ReleaseRecorder.text(record).replace("east", cluster).getBytes(StandardCharsets.ISO_8859_1);
                var unused = producer.send(new ProducerRecord<>(
                        record.topic(),
                        record.partition(),
                        UpgradeStory.RECORDED_AT.toEpochMilli(),
                        record.key(),
                        renamed));
            }
        }
    }

    /** Only what happens after the upgrade is sent to the pager. */
    private void assertStoriesGoOn(Child run, ThrowingConsumer<Child> ofThatRelease) throws Exception {
        try (Child respond = site.start(coroner("respond"), "In charge")) {
            run.eventually(this::assertHeldIncidentsArePublishedWithTheirConclusions);
            ofThatRelease.accept(run);
            site.ship("lab", STORY.after());
            run.eventually(
                    () -> Essence.assertSame(site.findings("lab"), STORY.whole().analyze()));
            respond.eventually(() -> assertThat(gists(pager.posts)).contains("resolved cn01", "firing cn02"));
            assertThat(respond.terminate()).isZero();
        }
        assertThat(gists(pager.posts)).containsExactlyInAnyOrder("resolved cn01", "firing cn02");
        assertThat(pageOf("resolved cn01", pager.posts)).isEqualTo(pageOf("firing cn01", saved.pages()));

        Map<String, Long> last = new HashMap<>();
        for (Incident revision : site.revisions()) {
            assertThat(revision.getRevision())
                    .as(revision.getId())
                    .isGreaterThan(last.getOrDefault(revision.getId(), 0L));
            last.put(revision.getId(), revision.getRevision());
        }
        assertThat(site.read(site.kafka.topics().deadLetters())).isEmpty();
    }

    /** The JSON topic is read, since decoding an old Avro record would draw conclusions of its own. */
    private void assertHeldIncidentsArePublishedWithTheirConclusions() {
        Map<String, JsonNode> latest = new HashMap<>();
        site.read(site.kafka.topics().incidentsJson()).stream()
                .map(record -> StubServer.parse(new String(record.value(), StandardCharsets.UTF_8)))
                .forEach(record -> latest.put(record.get("id").asText(), record));
        latest.values().removeIf(each -> each.get("status").asText().equals("withdrawn"));
        // Today's rules find a hang where 0.1.0 saw these resolved outages, so they are not held any more.
        assertThat(latest.values())
                .filteredOn(each -> !each.has("counts_against_node"))
                .extracting(each -> each.get("id").asText())
                .isSubsetOf("north:twice1:outage:20260305T153450Z", "north:twice2:outage:20260305T165810Z");
        assertThat(latest.values())
                .filteredOn(each -> each.get("cluster").asText().equals("lab"))
                .extracting(
                        each -> each.get("hostlist").asText(),
                        each -> each.get("counts_against_node").asBoolean(),
                        each -> each.at("/resume/allowed").asText("in service"),
                        each -> each.at("/resume/against")
                                .findValuesAsText("code")
                                .contains("storm"))
                .contains(
                        tuple("cn01", true, "true", false),
                        // Its reason, "bad DIMM", names a part.
                        tuple("cn03", true, "in service", false),
                        tuple("cn04", false, "false", false),
                        tuple("sw1", false, "false", true));
    }

    /** The incidents that are new since the upgrade, or have another status or storm. None may be gone. */
    private List<Incident> revisedOtherwise() throws IOException {
        Map<String, Incident> upgraded = new HashMap<>();
        Stream.of("lab", "north", "east", "south")
                .flatMap(cluster -> site.findings(cluster).incidents().stream())
                .forEach(incident -> upgraded.put(incident.getId(), incident));
        for (JsonNode was : saved.incidents()) {
            Incident is = upgraded.get(was.get("id").asText());
            assertThat(is).as(was.get("id").asText()).isNotNull();
            if (is.getStatus().name().equals(was.get("status").asText())
                    && Objects.equals(is.getStormId(), was.get("storm_id").textValue())) {
                upgraded.remove(is.getId());
            }
        }
        return List.copyOf(upgraded.values());
    }

    /** But for a second kill failure of one job, which 0.1.0 took for part of the first. */
    private void assertNewRulesTellNothingOtherwise(Child run) throws IOException {
        assertThat(revisedOtherwise())
                .extracting(Incident::getHostlist, Incident::getStatus, Incident::getHistorical)
                .containsExactlyInAnyOrder(
                        tuple("twice1", Status.resolved, true),
                        tuple("twice2", Status.resolved, false),
                        tuple("twice2", Status.open, false));
        assertThat(STORY.readOtherwise().incidents())
                .as("with no upgrade behind them")
                .noneMatch(incident -> incident.getKind() == IncidentKind.storm)
                .anyMatch(incident -> incident.getHostlist().equals("boot1") && incident.getStatus() == Status.open);

        site.ship("north", STORY.oneOfTheStormReturns());
        run.eventually(() -> assertThat(site.findings("north").incidents())
                .filteredOn(each -> each.getHostlist().startsWith("ib"))
                .extracting(each -> each.getStatus() + " " + each.getHostlist() + " " + (each.getStormId() != null))
                .containsExactlyInAnyOrder(
                        "open ib[1-3] false", "resolved ib1 true", "open ib2 true", "open ib3 true"));
    }

    /** Whole records are compared, so the old documents must have been written again. */
    private void assertIndexEqualsTopics() {
        for (String kills : List.of("--kills=false", "--kills=true")) {
            assertThat(site.records("search", "--limit=10000", kills).stream().map(StubServer::parse))
                    .containsExactlyInAnyOrderElementsOf(site.records("tail", "--latest", kills).stream()
                            .map(StubServer::parse)
                            .toList());
        }
    }

    private ProcessBuilder coroner(String... arguments) {
        return Coroner.process(
                List.of(),
                Stream.concat(Stream.of(arguments), Stream.of("--config=" + site.settings))
                        .toArray());
    }

    static List<String> gists(List<JsonNode> posts) {
        return posts.stream().map(UpgradeTest::gist).toList();
    }

    private static String gist(JsonNode post) {
        return post.get("status").asText() + " " + post.at("/incident/hostlist").asText();
    }

    private static String pageOf(String gist, List<JsonNode> posts) {
        JsonNode post = posts.stream()
                .filter(each -> gist(each).equals(gist))
                .findFirst()
                .orElseThrow();
        return post.get("id").asText().replaceFirst("/[a-z]+$", "");
    }
}
