package io.slurmcoroner.topology.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.topology.stream.TopologyOptions;
import io.slurmcoroner.topology.support.Wiring;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsConfig;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of input that Kafka has deleted: while the service waits, and before a rebuild. */
@Tag("server")
class LostInputTest {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Kafka kafka = TestBroker.fresh();
    private final TopicPartition logs = new TopicPartition(kafka.topics().logs(), 0);
    private final MeterRegistry meters = new SimpleMeterRegistry();

    @TempDir
    Path folder;

    /** Holds the stream thread inside a poll, as a stopped process would be. */
    public static final class Pause implements ConsumerInterceptor<byte[], byte[]> {
        static final Semaphore HELD = new Semaphore(0);
        static final Semaphore RELEASE = new Semaphore(0);
        static final AtomicBoolean WANTED = new AtomicBoolean();

        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            if (WANTED.getAndSet(false)) {
                HELD.release();
                RELEASE.acquireUninterruptibly();
            }
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> config) {}

        @Override
        public void close() {}
    }

    @BeforeEach
    void createTopics() {
        TopicSetup.ensure(kafka, TopicSetup.service(kafka.topics(), 1));
    }

    @Test
    void linesThatAreDeletedDuringAPauseAreCountedAndTheRestIsRead() throws Exception {
        Pause.WANTED.set(true);
        ship(new Story().drain(0, "a1", "fan"));
        try (RunningTopology running = start("first")) {
            await().atMost(PATIENCE).until(Pause.HELD::tryAcquire);
            // A fetch may be under way already, which the first of these answers.
            for (int batch = 0; batch < 3; batch++) {
                ship(new Story().controller(100, "noise"));
            }
            ship(new Story().drain(3000, "a2", "fan"));
            deleteAllLines();
            ship(new Story().drain(6000, "a3", "fan"));
            Pause.RELEASE.release();

            awaitIncidents(running, Map.of("a1", Status.open, "a3", Status.open));
        }

        assertThat(lost()).isBetween(2.0, 5.0);
    }

    @Test
    void linesThatAreDeletedDuringAStopAreCountedOnce() throws Exception {
        ship(new Story().drain(0, "a1", "fan"));
        try (RunningTopology running = start("first")) {
            awaitIncidents(running, Map.of("a1", Status.open));
        }
        ship(new Story().drain(3000, "a2", "fan"));
        deleteAllLines();
        ship(new Story().drain(6000, "a3", "fan"));

        try (RunningTopology running = start("first")) {
            awaitIncidents(running, Map.of("a1", Status.open, "a3", Status.open));
        }

        assertThat(lost()).isEqualTo(2);
    }

    @Test
    void aRebuildWithdrawsWhatIsOpenAndNoLongerGivenButKeepsThePastThatItCannotRead() throws Exception {
        ship(new Story()
                .drain(0, "a1", "fan")
                .drain(3000, "a2", "fan")
                .controller(3600, "update_node: node a2 state set to IDLE"));
        try (RunningTopology running = start("first")) {
            awaitIncidents(running, Map.of("a1", Status.open, "a2", Status.resolved));
            deleteAllLines();
            ship(new Story().drain(6000, "a3", "fan"));
            awaitIncidents(running, Map.of("a1", Status.open, "a2", Status.resolved, "a3", Status.open));
        }

        try (RunningTopology running = start("second")) {
            awaitIncidents(running, Map.of("a1", Status.withdrawn, "a2", Status.resolved, "a3", Status.open));
        }

        List<String> json = new ArrayList<>();
        try (TopicReader reader = new TopicReader(kafka, kafka.topics().incidentsJson())) {
            reader.readToEnd(record -> json.add(new String(record.value(), StandardCharsets.UTF_8)));
        }
        assertThat(json)
                .filteredOn(record -> record.contains("\"status\":\"withdrawn\""))
                .singleElement()
                .asString()
                .contains("\"hostlist\":\"a1\"", "\"actionable\":false");
        assertThat(lost()).isZero();
    }

    @Test
    void aRebuildWithdrawsAResolvedIncidentOnlyIfItsTimeIsStillInTheLogTopic() {
        ship(new Story().drain(0, "a1", "fan"));
        Story gone = new Story().hang("old", 0, 100, 1001);
        Incident old = Incident.newBuilder(gone.analyze().incidents().get(0))
                .setStatus(Status.resolved)
                .build();
        Incident recent = Incident.newBuilder(old)
                .setId("recent")
                .setHostlist("recent")
                .setStartedAt(Instant.now().plusSeconds(1))
                .build();
        KillRecord kill = KillRecord.newBuilder(gone.analyze().kills().get(0))
                .setStatus(Status.open)
                .build();
        try (var producer = kafka.producer(Map.of())) {
            for (Incident each : List.of(old, recent)) {
                var unused = producer.send(new ProducerRecord<>(
                        kafka.topics().incidents(),
                        each.getId().getBytes(StandardCharsets.UTF_8),
                        Codec.INCIDENTS.encode(each)));
            }
            var unused = producer.send(new ProducerRecord<>(
                    kafka.topics().kills(), kill.getId().getBytes(StandardCharsets.UTF_8), Codec.KILLS.encode(kill)));
        }

        try (RunningTopology running = start("second")) {
            awaitIncidents(running, Map.of("a1", Status.open, "old", Status.resolved, "recent", Status.withdrawn));
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(
                                    TopicReader.latest(kafka, kafka.topics().kills(), Codec.KILLS, Assertions::fail))
                            .extracting(KillRecord::getStatus)
                            .containsExactly(Status.withdrawn));
        }
    }

    private double lost() {
        return meters.get("coroner.lost.records").counter().count();
    }

    private RunningTopology start(String name) {
        Map<String, Object> client = kafka.properties();
        client.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG), Pause.class.getName());
        TopologyOptions options = Wiring.options(kafka.topics(), kafka.topics().prefix() + "-" + name, 1);
        return RunningTopology.start(new ServiceOptions(options, folder, 1, 32 << 20, client), () -> true, meters);
    }

    private void ship(Story story) {
        try (var producer = kafka.producer(Map.of("linger.ms", 5000))) {
            story.lines().forEach(line -> {
                var unused = producer.send(new ProducerRecord<>(logs.topic(), line.envelope("lab")));
            });
        }
    }

    private void deleteAllLines() throws Exception {
        try (Admin admin = kafka.admin()) {
            admin.deleteRecords(Map.of(logs, RecordsToDelete.beforeOffset(-1)))
                    .all()
                    .get();
        }
    }

    private void awaitIncidents(RunningTopology running, Map<String, Status> byNode) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .failFast(running::check)
                .untilAsserted(() -> assertThat(
                                TopicReader.latest(kafka, kafka.topics().incidents(), Codec.INCIDENTS, Assertions::fail)
                                        .stream()
                                        .collect(Collectors.toMap(Incident::getHostlist, Incident::getStatus)))
                        .isEqualTo(byNode));
    }
}
