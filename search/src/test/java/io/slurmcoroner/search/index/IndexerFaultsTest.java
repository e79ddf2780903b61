package io.slurmcoroner.search.index;

import static io.slurmcoroner.connectors.support.ResultRecords.incident;
import static io.slurmcoroner.connectors.support.StubServer.item;
import static io.slurmcoroner.connectors.support.StubServer.items;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.support.ResultRecords;
import io.slurmcoroner.connectors.support.StubServer;
import io.slurmcoroner.connectors.support.StubServer.Answer;
import io.slurmcoroner.schemas.Incident;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class IndexerFaultsTest {
    private final Kafka kafka = ResultRecords.topics();
    private final String group = kafka.topics().prefix() + "-index";
    private final Admin admin = kafka.admin();
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final List<String> stored = new CopyOnWriteArrayList<>();
    private StubServer server;
    private BackgroundIndexer indexer;

    @AfterEach
    void stop() {
        indexer.close();
        server.close();
        admin.close();
    }

    @Test
    void anOutageLongerThanThePollIntervalCostsNeitherThePlaceInTheGroupNorARecord() throws Exception {
        AtomicBoolean down = new AtomicBoolean(true);
        ResultRecords.publish(kafka, incident("a", 1), incident("b", 1));
        start(Map.of("max.poll.interval.ms", "5000"), ids -> down.get() ? new Answer(503, "<html>") : storeAll(ids));
        soon().until(() -> indexer.progress().trouble().isPresent());
        List<String> members = members();
        ResultRecords.publish(kafka, incident("c", 1));

        soon().until(() -> meters.get("coroner.index.stalled").gauge().value() > 7);

        assertThat(members()).hasSize(1).isEqualTo(members);
        assertThat(committed()).isZero();
        assertThat(indexer.progress().trouble().orElseThrow()).contains("503");
        // With no back-off there would be one for each poll.
        assertThat(meters.get("coroner.index.retries")
                        .tag("cause", "busy")
                        .counter()
                        .count())
                .isBetween(2.0, 12.0);
        down.set(false);
        soon().until(() -> committed() == 3 && indexer.progress().trouble().isEmpty());
        assertThat(stored).containsExactly("a", "b", "c");
    }

    @Test
    void onlyTheItemsThatWereTurnedAwayAreSentAgainAndNothingIsCommittedPastThem() throws Exception {
        AtomicBoolean busy = new AtomicBoolean(true);
        ResultRecords.publish(kafka, incident("a", 1), incident("b", 1), incident("c", 1));
        start(
                Map.of(),
                ids -> items(ids.stream().map(id -> id.equals("b") && busy.get() ? item(429, "rejected") : store(id))));

        soon().until(() -> meters.get("coroner.index.retries")
                        .tag("cause", "busy")
                        .counter()
                        .count()
                >= 2);

        assertThat(committed()).isZero();
        busy.set(false);
        soon().until(() -> committed() == 3);
        assertThat(stored).containsExactly("a", "c", "b");
    }

    @Test
    void aRequestThatIsTooLargeIsSplitAndADocumentThatIsTooLargeAloneBecomesADeadLetter() throws Exception {
        ResultRecords.publish(
                kafka,
                Stream.of("a", "b", "huge", "c", "d", "e")
                        .map(id -> incident(id, 1))
                        .toArray(Incident.Builder[]::new));
        start(Map.of(), ids -> ids.size() > 2 || ids.contains("huge") ? new Answer(413, "") : storeAll(ids));

        soon().until(() -> committed() == 6);

        assertThat(stored).containsExactly("a", "b", "c", "d", "e");
        assertThat(ResultRecords.deadLetters(kafka)).isEqualTo(Map.of("huge", "the search server answered 413"));
    }

    @Test
    void rejectedAndUnreadableRecordsBecomeDeadLettersAndTheRestGoesOn() throws Exception {
        try (var producer = kafka.producer(Map.of())) {
            producer.send(ResultRecords.keyed(kafka.topics().incidents(), "junk", new byte[] {1, 2}))
                    .get();
        }
        ResultRecords.publish(kafka, incident("bad", 1), incident("good", 1));
        start(
                Map.of(),
                ids -> items(
                        ids.stream().map(id -> id.equals("bad") ? item(400, "mapper_parsing_exception") : store(id))));

        soon().until(() -> committed() == 3);

        assertThat(stored).containsExactly("good");
        Map<String, String> letters = ResultRecords.deadLetters(kafka);
        assertThat(letters).containsOnlyKeys("junk", "bad");
        assertThat(letters.get("junk")).contains("not an Avro Incident");
        assertThat(letters.get("bad")).contains("mapper_parsing_exception");
        assertThat(indexer.progress().total(IndexerStatus.Result.DEAD_LETTER)).isEqualTo(2);
    }

    @Test
    void faultsOfTheIndexOrOfAProxyAreNotBlamedOnTheDocument() throws Exception {
        Deque<Answer> faults = new ArrayDeque<>(List.of(
                items(Stream.of(item(400, "index_closed_exception"))),
                items(Stream.of(item(403, "cluster_block_exception"))),
                new Answer(400, "plain HTTP was sent to an HTTPS port"),
                new Answer(200, "<html>Please log in</html>")));
        ResultRecords.publish(kafka, incident("a", 1));
        start(Map.of(), ids -> faults.isEmpty() ? storeAll(ids) : faults.remove());

        soon().until(() -> committed() == 1);

        assertThat(stored).containsExactly("a");
        assertThat(ResultRecords.deadLetters(kafka)).isEmpty();
    }

    private void start(Map<String, String> clientProperties, Function<List<String>, Answer> bulk) throws IOException {
        server = StubServer.searchServer(bulk);
        Endpoint endpoint = new Endpoint("index", Endpoint.url(server.url()), null, null);
        indexer = BackgroundIndexer.start(new Indexer(
                new Kafka(kafka.bootstrapServers(), clientProperties, kafka.topics()),
                new Indexer.Options(endpoint, "slurm", group, false, false),
                meters));
    }

    private Answer storeAll(List<String> ids) {
        return items(ids.stream().map(this::store));
    }

    private String store(String id) {
        stored.add(id);
        return "{\"index\":{\"status\":201}}";
    }

    private long committed() throws Exception {
        var offsets = admin.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get();
        var offset = offsets.get(new TopicPartition(kafka.topics().incidents(), 0));
        return offset == null ? 0 : offset.offset();
    }

    private List<String> members() throws Exception {
        return admin.describeConsumerGroups(List.of(group)).all().get().get(group).members().stream()
                .map(MemberDescription::consumerId)
                .toList();
    }

    private static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(2));
    }
}
