package io.slurmcoroner.cli.index;

import static io.slurmcoroner.connectors.support.ResultRecords.START;
import static io.slurmcoroner.connectors.support.ResultRecords.explained;
import static io.slurmcoroner.connectors.support.ResultRecords.incident;
import static io.slurmcoroner.connectors.support.ResultRecords.kill;
import static io.slurmcoroner.connectors.support.ResultRecords.outage;
import static io.slurmcoroner.connectors.support.StubServer.parse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.settings.IndexSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.http.ServerException;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.support.ResultRecords;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Harm;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.LostCause;
import io.slurmcoroner.schemas.LostTime;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.Planned;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Resume;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.Victim;
import io.slurmcoroner.search.index.BackgroundIndexer;
import io.slurmcoroner.search.index.Indexer;
import io.slurmcoroner.search.index.IndexerStatus.Result;
import io.slurmcoroner.search.support.SavedPanels;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What has to hold on every search server. One server is started for all the stories. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class RealServerStories {
    SearchServer server;
    Path folder;
    Kafka kafka;
    String prefix;
    Path config;
    private BackgroundIndexer indexer;
    private MeterRegistry meters;

    abstract SearchServer unpack() throws Exception;

    /** The settings that let the commands in. */
    abstract List<String> credentials();

    @BeforeAll
    void startServer() throws Exception {
        server = unpack();
        server.start();
    }

    @AfterAll
    void stopServer() throws IOException {
        server.close();
    }

    @BeforeEach
    void freshTopicsAndIndices(@TempDir Path temporary) {
        folder = temporary;
        kafka = ResultRecords.topics();
        prefix = kafka.topics().prefix();
        config = settings(credentials());
    }

    @AfterEach
    void stopIndexer() {
        if (indexer != null) {
            indexer.close();
        }
    }

    @Test
    void logLinesBecomeSearchHitsAndEveryPanelHasSomethingToShow() throws Exception {
        LogsToSearch.check(config);
        // The samples have no notes, no GPUs and no planned work.
        ResultRecords.publish(
                kafka,
                withVictim(explained("out")).setResume(new Resume(false, List.of(), List.of())),
                explained("planned").setPlanned(Planned.maintenance),
                over(withVictim(explained("back")), ReasonClass.prolog, 2));
        // The service has stopped, perhaps with records left to index.
        startIndexer();
        awaitIndexEqualToTopics();

        SavedPanels saved = new SavedPanels(prefix);
        for (JsonNode pattern : saved.ofType("index-pattern")) {
            JsonNode mapped =
                    server.call("GET", "/" + pattern.at("/attributes/title").asText() + "/_field_caps?fields=*", "");
            assertThat(parse(pattern.at("/attributes/fields").asText()))
                    .isNotEmpty()
                    .allSatisfy(field -> {
                        JsonNode found = mapped.path("fields")
                                .path(field.path("name").asText())
                                .path(field.at("/esTypes/0").asText());
                        assertThat(found.path("aggregatable")).isEqualTo(field.path("aggregatable"));
                    });
        }
        assertThat(saved.panels()).allSatisfy(panel -> {
            JsonNode answer = run(saved, panel);
            JsonNode hits = answer.at("/hits/hits");
            assertThat(hits).isNotEmpty();
            for (JsonNode column : panel.at("/attributes/columns")) {
                Stream<JsonNode> values = hits.valueStream().map(hit -> hit.path("_source"));
                for (String name : column.asText().split("\\.", -1)) {
                    values = values.flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                            .map(value -> value.path(name));
                }
                assertThat(values)
                        .as(column.asText())
                        .anyMatch(value -> !value.asText("").isEmpty());
            }
            for (JsonNode aggregation : SavedPanels.aggregations(panel)) {
                if (!aggregation.path("type").asText().equals("count")) {
                    assertThat(answer.path("aggregations")
                                    .findValues(aggregation.path("id").asText()))
                            .as(aggregation.toString())
                            .anyMatch(result -> result.path("value").asDouble() > 0
                                    || !result.path("buckets").isEmpty());
                }
            }
        });
    }

    @Test
    void theIndexEndsEqualToTheTopicsAfterTheServerIsStoppedAndStartedInMidStream() throws Exception {
        startIndexer();
        publishRevisions(1, 60);
        soon().until(() -> indexer.progress().total(Result.WRITTEN) > 0);

        server.stop();
        try {
            publishRevisions(2, 120);
            soon().until(() -> indexer.progress().trouble().isPresent());
        } finally {
            server.start();
        }
        publishRevisions(3, 90);

        awaitIndexEqualToTopics();
        assertThat(ResultRecords.deadLetters(kafka)).isEmpty();
    }

    @Test
    void theIndexEndsEqualToTheTopicsAfterTheIndexerIsKilledWithRecordsInHand() throws Exception {
        publishRevisions(1, 60);
        Path log = folder.resolve("index.log");
        Process process = Coroner.process(List.of(), "index", "--config", config)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            awaitIndexEqualToTopics();
            // The block makes sure that the kill finds records that were read and not yet written.
            server.call("PUT", "/" + prefix + "-incidents/_settings", "{\"index.blocks.write\":true}");
            publishRevisions(2, 120);
            soon().until(() -> Files.readString(log).contains("cluster_block_exception"));
        } finally {
            process.destroyForcibly().waitFor();
        }
        server.call("PUT", "/" + prefix + "-incidents/_settings", "{\"index.blocks.write\":false}");

        startIndexer();

        awaitIndexEqualToTopics();
        assertThat(meters.get("coroner.index.documents").tags("dataset", "incidents").counters().stream()
                        .mapToDouble(Counter::count)
                        .sum())
                .as("it goes on from its offsets")
                .isLessThanOrEqualTo(120);
    }

    @Test
    void aReplayChangesNothingAndWithdrawnRecordsStayGone() throws Exception {
        startIndexer();
        publishRevisions(1, 30);
        awaitIndexEqualToTopics();
        // With this, a deleted document would be forgotten at once.
        server.call("PUT", "/" + prefix + "-v1-*/_settings", "{\"index.gc_deletes\":\"0s\"}");
        publishRevisions(2, 30);
        awaitIndexEqualToTopics();
        stopIndexer();
        ResultRecords.publish(kafka, incident("last", 1));

        try (RunningCommand replay = new RunningCommand("index", "--replay", "--config", config)) {
            awaitIndexEqualToTopics();

            // Not one older revision got in, even for a moment.
            assertThat(replay.stop())
                    .containsPattern("\\b([3-5]\\d|6[01]) records written, ([3-5]\\d|60) outdated, 0 sent");
        }
        assertThat(ids("--limit=100")).hasSize(26).doesNotContain("i4");
    }

    @Test
    void anIndexThatWasDeletedIsFilledAgainFromTheStartOfTheTopic() throws Exception {
        startIndexer();
        publishRevisions(1, 30);
        awaitIndexEqualToTopics();

        server.call("DELETE", "/" + prefix + "-v1-incidents", "");
        ResultRecords.publish(kafka, incident("after", 1));

        awaitIndexEqualToTopics();
    }

    @Test
    void documentsThatTheServerRejectsBecomeDeadLetters() throws Exception {
        startIndexer();
        awaitIndexEqualToTopics();
        server.call(
                "PUT",
                "/" + prefix + "-incidents/_mapping",
                "{\"properties\":{\"slurm.job.user_name\":{\"type\":\"keyword\",\"ignore_above\":1024,\"fields\":{\"n\":{\"type\":\"long\"}}}}}");
        Job named = Job.newBuilder()
                .setId(1)
                .setDisplayId("1")
                .setUserName("no number")
                .build();
        // This one fails the whole request, not only its own item.
        String longId = "x".repeat(600);

        ResultRecords.publish(
                kafka,
                incident("a", 1),
                incident(longId, 1),
                incident("misfit", 1).setJob(named),
                incident("b", 1));

        soon().untilAsserted(() -> assertThat(ids()).containsExactly("a", "b"));
        soon().untilAsserted(() -> assertThat(ResultRecords.deadLetters(kafka)).containsOnlyKeys(longId, "misfit"));
    }

    @Test
    void searchFiltersNarrowAndWordsAreNeverSyntax() {
        Job task = Job.newBuilder()
                .setId(4101)
                .setDisplayId("4100_3")
                .setUid(1001L)
                .setUserName("ada")
                .build();
        ResultRecords.publish(
                kafka,
                incident("hang", 1)
                        .setJob(task)
                        .setTimeline(List.of(ResultRecords.line("LustreError: \033[2J \"scratch\" (evicted"))),
                incident("outage", 1)
                        .setKind(IncidentKind.node_outage)
                        .setStatus(Status.resolved)
                        .setCluster("other")
                        .setNodes(List.of("gpu-a-01"))
                        .setStartedAt(START.plusSeconds(86_400)));
        startIndexer();
        awaitIndexEqualToTopics();

        assertThat(ids()).containsExactly("outage", "hang");
        assertThat(ids("--limit=1")).containsExactly("outage");
        for (String filter : List.of(
                "--node=cn[01-04]",
                "--job=4101",
                "--job=4100_3",
                "--job=4100",
                "--user=1001",
                "--user=ada",
                "--kind=unkillable_step,storm",
                "--status=open",
                "--cluster=lab",
                "--until=2026-03-06",
                "lustreerror",
                "\"scratch\" (evicted")) {
            assertThat(ids(filter)).as(filter).containsExactly("hang");
        }
        assertThat(ids("--since=2026-03-06T11:15", "--display-timezone=Europe/Berlin"))
                .hasSize(2);
        assertThat(ids("--since=2026-03-06T11:16+01:00")).as("still open").containsExactly("hang");
        assertThat(ids("gpu-a-01")).containsExactly("outage");
        for (String words : List.of(
                "*", "lustre*", "slurm.status:open", "scratch OR revision", "/.*/", "evicted scratch", "\"}]}")) {
            assertThat(ids(words)).as(words).isEmpty();
        }
        assertThat(Coroner.run("search", "--config", config, "evicted").out())
                .contains("revision 1 of hang", "OPEN", "LustreError: \\x1b[2J");
    }

    @Test
    void whatIsKnownAndSaidOfAnOutageIsFoundAndShown() {
        ResultRecords.publish(kafka, explained("out"), incident("planned", 1).setPlanned(Planned.reboot));
        startIndexer();
        awaitIndexEqualToTopics();

        for (String filter : List.of(
                "vendor ticket",
                "swapping",
                "spool",
                "no space",
                "create a folder",
                "--no-planned",
                "--class=prolog",
                "--explanation=disk_full")) {
            assertThat(ids(filter)).as(filter).containsExactly("out");
        }
        assertThat(ids("--planned")).containsExactly("planned");
        String found =
                Coroner.run("search", "--config", config, "folder", "space").out();
        assertThat(found).contains("vendor ticket", "The spool is full", "swapping the disk", "cannot create a folder");
        assertThat(Coroner.run("tail", "--config", config, "--latest", "--no-planned")
                        .out())
                .startsWith(found);
    }

    @Test
    void anIndexOfTheFirstReleaseGainsTheNewFieldsAlsoInItsOldDocuments() throws Exception {
        indexAsTheFirstReleaseDid(incident("a", 1).setPlanned(Planned.reboot));
        assertThat(ids("--node=cn01")).containsExactly("a");
        assertThat(Coroner.run("search", "--config", config, "--planned").err()).contains("made by an older release");

        startIndexer();

        awaitIndexEqualToTopics();
        assertThat(ids("--planned")).containsExactly("a");
    }

    /** The mapping of 0.1.0, a document without the fields that it did not know, and its offset past the record. */
    void indexAsTheFirstReleaseDid(Incident.Builder incident) throws Exception {
        ResultRecords.publish(kafka, incident);
        String index = "/" + prefix + "-v1-incidents";
        try (InputStream saved = RealServerStories.class.getResourceAsStream("incidents-0.1.0.json")) {
            server.call("PUT", index, new String(saved.readAllBytes(), UTF_8).replace("slurm-", prefix + "-"));
        }
        server.call(
                "PUT",
                index + "/_doc/" + incident.getId() + "?version=1&version_type=external&refresh=true",
                """
                {"@timestamp": "%s", "related": {"hosts": ["cn01"]}, "slurm": {"id": "%s", "status": "open"}}
                """.formatted(START, incident.getId()));
        String uuid =
                server.call("GET", index + "/_settings", "").findPath("uuid").asText();
        try (Admin admin = kafka.admin()) {
            var offsets = Map.of(new TopicPartition(kafka.topics().incidents(), 0), new OffsetAndMetadata(1, uuid));
            admin.alterConsumerGroupOffsets(prefix + "-coroner-index", offsets)
                    .all()
                    .get();
        }
    }

    @Test
    void nodeHoursAddUpWhatTheRecordsBook() throws Exception {
        ResultRecords.publish(
                kafka,
                over(incident("a", 1), ReasonClass.kill_failed, 2),
                over(incident("shares a's outage", 1), ReasonClass.kill_failed, 2)
                        .setLost(List.of()),
                over(incident("c", 1), ReasonClass.kill_failed, 3),
                over(incident("d", 1), ReasonClass.kill_failed, 50),
                over(incident("d", 2), ReasonClass.kill_failed, 50).setStatus(Status.withdrawn),
                over(incident("e", 1), ReasonClass.prolog, 7),
                over(incident("only completing", 1), ReasonClass.other, 1).setOutage(null));
        startIndexer();
        awaitIndexEqualToTopics();

        SavedPanels saved = new SavedPanels(prefix);
        JsonNode bars = run(saved, saved.panel("node-hours")).at("/aggregations/2/buckets");

        assertThat(bars)
                .extracting(
                        bar -> bar.path("key").asText(),
                        bar -> bar.at("/1/value").asDouble())
                .containsExactly(tuple("__missing__", 1.0), tuple("kill_failed", 5.0), tuple("prolog", 7.0));
    }

    private static Incident.Builder over(Incident.Builder incident, ReasonClass reason, int hours) {
        Outage outage = outage(incident.getId(), reason, hours);
        return incident.setOutage(outage)
                .setStatus(Status.resolved)
                .setOverAt(outage.getEndedAt())
                .setLost(List.of(new LostTime(LostCause.outage, outage.getStartedAt(), outage.getEndedAt())));
    }

    private static Incident.Builder withVictim(Incident.Builder incident) {
        Job job = Job.newBuilder()
                .setId(77)
                .setDisplayId("70_7")
                .setUid(1007L)
                .setUserName("grace")
                .build();
        return incident.setPart(Part.gpu)
                .setSerial("1650123")
                .setVictims(List.of(Victim.newBuilder()
                        .setJob(job)
                        .setHow(Harm.failed)
                        .setCertain(true)
                        .build()))
                .setVictimCount(1)
                .setVictimNodeHours(2.5)
                .setVictimGpuHours(10.0);
    }

    @Test
    void anIncidentIsFoundByItsVictimsAndAStormAddsNoneToTheSum() throws Exception {
        ResultRecords.publish(
                kafka,
                withVictim(explained("out")),
                withVictim(incident("storm", 1)).setKind(IncidentKind.storm),
                incident("other", 1));
        startIndexer();
        awaitIndexEqualToTopics();

        for (String filter : List.of("--job=77", "--job=70", "--user=1007", "--user=grace", "1650123")) {
            assertThat(ids(filter)).as(filter).containsExactly("out", "storm");
        }
        SavedPanels saved = new SavedPanels(prefix);
        assertThat(run(saved, saved.panel("victims")).at("/aggregations/4/buckets"))
                .extracting(
                        row -> row.path("key").asText(),
                        row -> row.at("/1/value").asInt(),
                        row -> row.at("/2/value").asDouble())
                .containsExactly(tuple("gpu", 1, 2.5));
    }

    @Test
    void repeatOffendersAreTheNodesThatTheRecordsCountAgainst() throws Exception {
        ResultRecords.publish(
                kafka,
                incident("hang", 1).setCountsAgainstNode(true),
                incident("suspicion", 1).setConfidence(Confidence.suspected).setCountsAgainstNode(false));
        startIndexer();
        awaitIndexEqualToTopics();

        SavedPanels saved = new SavedPanels(prefix);

        assertThat(run(saved, saved.panel("offenders")).at("/hits/hits").findValuesAsText("_id"))
                .containsExactly("hang");
    }

    private JsonNode run(SavedPanels saved, JsonNode panel) throws ServerException {
        return server.call("POST", "/" + saved.index(panel) + "/_search", SavedPanels.search(panel));
    }

    Path settings(List<String> credentials) {
        Stream<String> lines = Stream.of("index.url = " + server.url(), "index.prefix = " + prefix, "timezone = UTC");
        return TestBroker.settingsFile(
                kafka, folder, Stream.concat(lines, credentials.stream()).toArray(String[]::new));
    }

    void startIndexer() {
        meters = new SimpleMeterRegistry();
        Settings settings = Settings.load(config, Map.of(), Map.of());
        indexer = BackgroundIndexer.start(new Indexer(kafka, IndexSettings.background(settings), meters));
    }

    /** Each round withdraws another sixth of the ids, and brings back those of the round before. */
    void publishRevisions(int revision, int count) {
        List<Incident> incidents = new ArrayList<>();
        List<KillRecord> kills = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Status status = (i + revision) % 6 == 0 ? Status.withdrawn : Status.open;
            incidents.add(incident("i" + i, revision).setStatus(status).build());
            kills.add(kill("k" + i, revision).setStatus(status).build());
        }
        ResultRecords.publish(kafka, incidents, kills);
    }

    /** Whole records are compared, as {@code coroner search} and {@code coroner tail} print them. */
    void awaitIndexEqualToTopics() {
        soon().untilAsserted(() -> {
            for (String kills : List.of("--kills=false", "--kills=true")) {
                assertThat(new HashSet<>(records("search", "--limit=10000", kills)))
                        .isEqualTo(new HashSet<>(records("tail", "--latest", kills)));
            }
        });
    }

    List<String> ids(String... arguments) {
        return records("search", arguments).stream()
                .map(record -> record.path("id").asText())
                .toList();
    }

    private List<JsonNode> records(String command, String... arguments) {
        Coroner.Result result = Coroner.run(
                Stream.concat(Stream.of(command, "--format=json", "--config=" + config), Stream.of(arguments))
                        .toArray());
        assertThat(result.exitCode()).as(result.err()).isZero();
        return result.out().lines().map(line -> parse(line)).toList();
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(400));
    }
}
