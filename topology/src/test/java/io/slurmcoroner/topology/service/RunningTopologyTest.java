package io.slurmcoroner.topology.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.support.Essence;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.topology.inner.InnerTopics;
import io.slurmcoroner.topology.stream.CoronerTopology;
import io.slurmcoroner.topology.stream.TopologyOptions;
import io.slurmcoroner.topology.support.Wiring;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsConfig;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a real broker shows: batches, aborted transactions, and topics that change under the service. */
@Tag("server")
class RunningTopologyTest {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Kafka kafka = TestBroker.fresh();
    private final TopologyOptions options =
            Wiring.options(kafka.topics(), kafka.topics().prefix() + "-coroner", 2);

    @TempDir
    Path folder;

    /** Fences the producer at some of its writes to a store, which aborts the transaction and has Streams revive every task. */
    public static final class Fencing implements ProducerInterceptor<byte[], byte[]> {
        static final AtomicInteger LEFT = new AtomicInteger();
        static volatile Kafka broker;
        private String transactionalId;

        @Override
        public void configure(Map<String, ?> config) {
            transactionalId = (String) config.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
        }

        @Override
        public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
            if (record.topic().endsWith("-changelog")
                    && transactionalId != null
                    && LEFT.get() > 0
                    && LEFT.decrementAndGet() % 20 == 0) {
                try (var usurper = broker.producer(Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, transactionalId))) {
                    usurper.initTransactions();
                }
            }
            return record;
        }

        @Override
        public void onAcknowledgement(RecordMetadata metadata, Exception exception) {}

        @Override
        public void close() {}
    }

    @BeforeEach
    void createTopics() {
        TopicSetup.ensure(kafka, TopicSetup.service(kafka.topics(), 1));
    }

    @Test
    void transactionsThatAbortInTheMiddleOfABatchLoseAndDoubleNothing() {
        Story story = Story.sample("storm");
        story.lines().addAll(Story.sample("repeated-kills").lines());
        ship(story, 0);
        Fencing.broker = kafka;
        Fencing.LEFT.set(41);

        try (RunningTopology running = start(Map.of(
                StreamsConfig.producerPrefix(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG), Fencing.class.getName()))) {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .failFast(running::check)
                    .untilAsserted(() -> {
                        assertThat(Fencing.LEFT).hasValue(0);
                        Essence.assertSame(published(), story.analyze());
                    });
        }

        List<String> revisions = new ArrayList<>();
        try (TopicReader reader = new TopicReader(kafka, kafka.topics().incidents())) {
            reader.readToEnd(record ->
                    revisions.add(Codec.INCIDENTS.toJson(Incident.newBuilder(Codec.INCIDENTS.decode(record.value()))
                            .setRevision(0)
                            .build())));
        }
        assertThat(revisions).doesNotHaveDuplicates();
    }

    @Test
    void manyLinesTravelInFewRecordsAndTheLogTopicMayGainPartitions() throws Exception {
        Story jobs = new Story();
        IntStream.range(0, 2000).forEach(job -> jobs.start(job, job + 100, "a1").launch("a1", job, job + 100, 1001));
        ship(jobs, 0);
        try (RunningTopology running = start(Map.of())) {
            await().atMost(PATIENCE).until(() -> running.isIdleAfter(4000));
        }
        try (InnerTopics inner = new InnerTopics(kafka.properties(), options);
                Admin admin = kafka.admin()) {
            TopicPartition hop = new TopicPartition(options.hopTopic(CoronerTopology.TO_SESSIONIZE), 0);
            assertThat(inner.offsets(List.of(hop), OffsetSpec.latest()).get(hop))
                    .isBetween(1L, 200L);
            admin.createPartitions(Map.of(kafka.topics().logs(), NewPartitions.increaseTo(3)))
                    .all()
                    .get();
        }

        ship(new Story().drain(0, "a9", "fan"), 2);

        assertOutages("a9");
    }

    @Test
    void aLogTopicThatWasMadeAgainIsReadFromItsStartThoughItsOffsetHasSurvived() throws Exception {
        ship(new Story().drain(0, "a1", "fan"), 0);
        assertOutages("a1");
        try (InnerTopics inner = new InnerTopics(kafka.properties(), options);
                Admin admin = kafka.admin()) {
            TopicPartition logs = new TopicPartition(kafka.topics().logs(), 0);
            admin.deleteTopics(List.of(logs.topic())).all().get();
            await().until(() -> !inner.committed().containsKey(logs)
                    && inner.idsOf(kafka.topics().allLogs()).isEmpty());
            createTopics();
            ship(new Story().drain(3000, "a2", "fan").drain(6000, "a3", "fan"), 0);
            // A broker drops such an offset only if the group's coordinator is up at that moment.
            inner.moveOffsets(Map.of(logs, 2L));
        }

        assertOutages("a1", "a2", "a3");
    }

    @Test
    void backfillOfSeveralTurnsIsReadToItsEnd() {
        try (var producer = kafka.producer(Map.of())) {
            byte[] noise = "x".repeat(10_000).getBytes(StandardCharsets.UTF_8);
            Stream.concat(
                            Stream.generate(() -> noise).limit(8L * BackfillGate.FIRST_TURN_BYTES / noise.length),
                            new Story().drain(0, "a1", "fan").lines().stream().map(line -> line.envelope("lab")))
                    .forEach(value -> {
                        var unused = producer.send(
                                new ProducerRecord<>(kafka.topics().backfill(), 0, null, value));
                    });
        }

        assertOutages("a1");
    }

    private void assertOutages(String... nodes) {
        try (RunningTopology running = start(Map.of())) {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(500))
                    .failFast(running::check)
                    .untilAsserted(() -> assertThat(published().incidents())
                            .extracting(Incident::getHostlist)
                            .containsExactly(nodes));
        }
    }

    private RunningTopology start(Map<String, Object> more) {
        Map<String, Object> client = kafka.properties();
        client.putAll(more);
        return RunningTopology.start(
                new ServiceOptions(options, folder, 1, 32 << 20, client), () -> true, new SimpleMeterRegistry());
    }

    private void ship(Story story, int partition) {
        try (var producer = kafka.producer(Map.of())) {
            story.lines().forEach(line -> {
                var unused = producer.send(
                        new ProducerRecord<>(kafka.topics().logs(), partition, null, line.envelope("lab")));
            });
        }
    }

    private Findings published() {
        Findings findings = new Findings();
        TopicReader.latest(kafka, kafka.topics().incidents(), Codec.INCIDENTS, Assertions::fail)
                .forEach(findings::send);
        TopicReader.latest(kafka, kafka.topics().kills(), Codec.KILLS, Assertions::fail)
                .forEach(findings::send);
        return findings;
    }
}
