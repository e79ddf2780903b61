package io.slurmcoroner.cli.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.SearchProcess;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.support.Programs;
import io.slurmcoroner.connectors.support.WebhookReceiver;
import io.slurmcoroner.engine.support.Essence;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Release 0.1.0 runs once and writes a data folder. Each test then upgrades a copy of that. */
@Tag("server")
class UpgradeTest {
    private static final UpgradeStory STORY = new UpgradeStory();
    private static final String UPGRADED = "The state is upgraded";
    private static final ObjectMapper JSON = new ObjectMapper();

    private static SearchProcess search;
    private static Site old;
    private static List<Incident> oldIncidents;
    private static List<JsonNode> oldPages;
    private static List<ConsumerRecord<byte[], byte[]>> oldHopRecords;

    @TempDir
    Path folder;

    @BeforeAll
    static void runTheOldRelease(@TempDir Path home) throws Exception {
        OldRelease.require();
        Programs.require("setpriv");
        search = new SearchProcess("opensearch", Path.of("target"));
        search.launch();
        try (WebhookReceiver pager = new WebhookReceiver()) {
            old = new Site(home, List.of("respond.webhook = " + pager.address(), indexUrl()));
            try (Child run = old.start(
                            OldRelease.coroner("run", "--embedded", "--port", old.port, "--config", old.settings),
                            "Running");
                    Child respond = old.start(OldRelease.coroner("respond", "--config", old.settings), "In charge")) {
                old.ship("lab", STORY.before());
                old.ship("north", STORY.readOtherwise());
                run.eventually(() -> {
                    assertThat(old.findings("lab").incidents()).hasSize(7);
                    assertThat(old.findings("lab").kills()).hasSize(3);
                    assertThat(gists(pager.posts))
                            .contains("firing cn01", "firing sw[1-3]", "firing ib[1-3]", "firing twice2");
                    assertThat(old.findings("north").incidents())
                            .filteredOn(each -> each.getStatus() == Status.resolved)
                            .extracting(Incident::getHostlist)
                            .contains("old6", "boot1", "twice1");
                    assertIndexEqualsTopics(old);
                });
                oldIncidents = Stream.of("lab", "north")
                        .flatMap(cluster -> old.findings(cluster).incidents().stream())
                        .toList();
                oldHopRecords = hopRecordsOfAnotherCluster(run);
                assertThat(respond.terminate()).isZero();
                assertThat(run.terminate()).isZero();
            }
            oldPages = List.copyOf(pager.posts);
        }
    }

    /** Streams soon deletes what it has read from a hop, so the lines are shipped until each has been seen there. */
    private static List<ConsumerRecord<byte[], byte[]>> hopRecordsOfAnotherCluster(Child run) {
        Story story = UpgradeStory.elsewhere();
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        run.eventually(() -> {
            old.ship("east", story);
            Stream.of("node-lines", "controller-lines")
                    .flatMap(hop -> old.read("slurm-coroner-" + hop + "-repartition").stream())
                    .filter(record -> text(record).contains("east"))
                    .forEach(records::add);
            assertThat(story.facts())
                    .allSatisfy(line -> assertThat(records)
                            .anyMatch(record ->
                                    text(record).contains(line.fact().line().text())));
        });
        return records;
    }

    private static String text(ConsumerRecord<byte[], byte[]> record) {
        return new String(record.value(), StandardCharsets.ISO_8859_1);
    }

    @AfterAll
    static void stopSearch() throws IOException {
        if (search != null) {
            search.close();
        }
    }

    @Test
    void theNewReleaseGoesOnWhereTheOldOneStoppedAndOldReadersFollow() throws Exception {
        try (WebhookReceiver pager = new WebhookReceiver()) {
            Site site = copy("respond.webhook = " + pager.address(), indexUrl());
            try (Child run =
                    site.start(coroner(site, "run", "--embedded", "--port=" + site.port, "--listen=off"), "Running")) {
                assertThat(run.output()).contains(UPGRADED);
                assertStoriesGoOn(site, run, pager);
                run.eventually(() -> assertIndexEqualsTopics(site));
                assertThat(Coroner.run("note", "--config", site.settings, "cn02", "fills a new field")
                                .exitCode())
                        .isZero();
                run.eventually(() -> assertThat(site.revisions())
                        .anyMatch(each -> !each.getNotes().isEmpty()));
                assertOldReadersFollow(site);
                assertThat(run.terminate()).isZero();
                assertThat(run.output()).doesNotContain("WARN", "ERROR");
            }
        }
    }

    @Test
    void aKillDuringTheUpgradeLosesNothingThoughTheLogTopicIsEmptyAndTheStateFolderWiped() throws Exception {
        try (WebhookReceiver pager = new WebhookReceiver()) {
            Site site = copy("respond.webhook = " + pager.address());
            PathUtils.deleteDirectory(site.data().resolve("state"));
            try (EmbeddedBroker unused = site.broker()) {
                site.emptyLogTopic();
                leaveOnTheOldHops(site, "west");
                List<Incident> published = site.revisions();

                Path stalling = Files.writeString(
                        folder.resolve("client.properties"), "interceptor.classes=" + StallAtMark.class.getName());
                try (Child killed =
                        site.start(coroner(site, "run", "--command-config=" + stalling), StallAtMark.SIGN)) {
                    killed.eventually(
                            () -> assertThat(site.hasOpenTransaction()).isTrue());
                }
                assertThat(site.revisions()).isEqualTo(published);

                try (Child run = site.start(coroner(site, "run"), "Running")) {
                    assertThat(run.output()).contains(UPGRADED);
                    assertStoriesGoOn(site, run, pager);
                    Essence.assertSame(
                            site.findings("west"), UpgradeStory.elsewhere().analyzeAs("west"));
                    assertThat(run.terminate()).isZero();
                }
                try (Child run = site.start(coroner(site, "run"), "Running")) {
                    assertThat(run.output()).doesNotContain("Upgrading");
                    assertThat(run.terminate()).isZero();
                }
                try (Child byMistake = new Child(folder, OldRelease.coroner("run", "--config", site.settings))) {
                    assertThat(byMistake.exitCode()).isEqualTo(1);
                    assertThat(byMistake.output()).contains("format");
                }
            }
        }
    }

    /** Under a new name of the same length, what 0.1.0 wrote to its hops is evidence that it never got to read. */
    private static void leaveOnTheOldHops(Site site, String cluster) {
        try (var producer = site.kafka.producer(Map.of())) {
            for (ConsumerRecord<byte[], byte[]> record : oldHopRecords) {
                byte[] renamed = text(record).replace("east", cluster).getBytes(StandardCharsets.ISO_8859_1);
                var unused =
                        producer.send(new ProducerRecord<>(record.topic(), record.partition(), record.key(), renamed));
            }
        }
    }

    private static void assertStoriesGoOn(Site site, Child run, WebhookReceiver pager) throws Exception {
        try (Child respond = site.start(coroner(site, "respond"), "In charge")) {
            assertNothingIsToldOtherwise(site);
            site.ship("north", STORY.oneOfTheStormReturns());
            run.eventually(() -> assertThat(site.findings("north").incidents())
                    .filteredOn(each -> each.getHostlist().startsWith("ib"))
                    .extracting(each -> each.getStatus() + " " + each.getHostlist() + " " + (each.getStormId() != null))
                    .containsExactlyInAnyOrder(
                            "open ib[1-3] false", "resolved ib1 true", "open ib2 true", "open ib3 true"));

            site.ship("lab", STORY.after());
            run.eventually(
                    () -> Essence.assertSame(site.findings("lab"), STORY.whole().analyze()));
            respond.eventually(() -> assertThat(gists(pager.posts)).contains("resolved cn01", "firing cn02"));
            assertThat(respond.terminate()).isZero();
        }
        assertThat(gists(pager.posts)).containsExactlyInAnyOrder("resolved cn01", "firing cn02");
        assertThat(pageOf("resolved cn01", pager.posts)).isEqualTo(pageOf("firing cn01", oldPages));

        Map<String, Long> last = new HashMap<>();
        for (Incident revision : site.revisions()) {
            assertThat(revision.getRevision())
                    .as(revision.getId())
                    .isGreaterThan(last.getOrDefault(revision.getId(), 0L));
            last.put(revision.getId(), revision.getRevision());
        }
        assertThat(site.read(site.kafka.topics().deadLetters())).isEmpty();
    }

    private static void assertNothingIsToldOtherwise(Site site) {
        Map<String, Incident> upgraded = new HashMap<>();
        Stream.of("lab", "north")
                .flatMap(cluster -> site.findings(cluster).incidents().stream())
                .forEach(incident -> upgraded.put(incident.getId(), incident));
        for (Incident was : oldIncidents) {
            Status status = was.getHostlist().equals("twice2") ? Status.resolved : was.getStatus();
            assertThat(upgraded.remove(was.getId()))
                    .as(was.getId())
                    .extracting(Incident::getStatus, Incident::getStormId)
                    .containsExactly(status, was.getStormId());
        }
        assertThat(upgraded.values())
                .extracting(Incident::getHostlist, Incident::getStatus, Incident::getHistorical)
                .containsExactlyInAnyOrder(tuple("twice1", Status.resolved, true), tuple("twice2", Status.open, false));
        assertThat(STORY.readOtherwise().incidents())
                .as("with no upgrade behind them")
                .noneMatch(incident -> incident.getKind() == IncidentKind.storm)
                .anyMatch(incident -> incident.getHostlist().equals("boot1") && incident.getStatus() == Status.open);
    }

    /** New fields come last, so what 0.1.0 prints of a record is the start of what this release prints. */
    private static void assertOldReadersFollow(Site site) throws Exception {
        for (String kills : List.of("--kills=false", "--kills=true")) {
            List<String> records = site.records("tail", "--latest", kills);
            try (Child tail = new Child(
                    site.folder,
                    OldRelease.coroner("tail", "--latest", kills, "--format=json", "--config", site.settings))) {
                assertThat(tail.exitCode()).as(tail.output()).isZero();
                assertThat(tail.output().lines())
                        .isNotEmpty()
                        .hasSameSizeAs(records)
                        .allSatisfy(line -> assertThat(records)
                                .anyMatch(record -> record.startsWith(line.substring(0, line.length() - 1) + ",")));
            }
        }
        int revisions = site.revisions().size();
        try (Child subscriber = new Child(site.folder, OldRelease.subscriber(site.kafka))) {
            subscriber.eventually(() -> assertThat(subscriber.output().lines().filter(line -> line.endsWith(" open]")))
                    .hasSizeGreaterThanOrEqualTo(revisions));
            assertThat(subscriber.output()).containsPattern("open unkillable_step: .*cn02");
        }
    }

    private static void assertIndexEqualsTopics(Site site) {
        for (String kills : List.of("--kills=false", "--kills=true")) {
            assertThat(versions(site.records("search", "--limit=10000", kills)))
                    .isEqualTo(versions(site.records("tail", "--latest", kills)));
        }
    }

    private static Map<String, Long> versions(List<String> records) {
        Map<String, Long> versions = new TreeMap<>();
        for (String record : records) {
            JsonNode fields = assertDoesNotThrow(() -> JSON.readTree(record));
            versions.put(fields.get("id").asText(), fields.get("revision").asLong());
        }
        return versions;
    }

    private static String indexUrl() {
        return "index.url = http://127.0.0.1:" + search.port();
    }

    private Site copy(String... settings) throws IOException {
        Site site = new Site(folder, List.of(settings));
        PathUtils.copyDirectory(old.data(), site.data());
        return site;
    }

    private static ProcessBuilder coroner(Site site, String... arguments) {
        return Coroner.process(
                List.of(),
                Stream.concat(Stream.of(arguments), Stream.of("--config=" + site.settings))
                        .toArray());
    }

    private static List<String> gists(List<JsonNode> posts) {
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
