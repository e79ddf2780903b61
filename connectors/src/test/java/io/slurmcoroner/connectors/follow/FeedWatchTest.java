package io.slurmcoroner.connectors.follow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class FeedWatchTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final Kafka kafka = TestBroker.fresh();
    private final String logs = kafka.topics().logs();
    private final String group = kafka.topics().prefix() + "-coroner";
    private final KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of());
    private final FeedWatch watch = new FeedWatch(
            kafka,
            group,
            new LogArrivals(kafka, EnvelopeOptions.defaults(logs), "default", Duration.ofMinutes(15)),
            Duration.ZERO);

    @BeforeEach
    void createTheLogTopic() throws Exception {
        try (Admin admin = kafka.admin()) {
            admin.createTopics(List.of(new NewTopic(logs, 1, (short) 1))).all().get();
        }
    }

    @AfterEach
    void close() {
        watch.close();
        producer.close();
    }

    private void send(Instant at, String key, String value) {
        var record = new ProducerRecord<>(
                logs,
                null,
                at.toEpochMilli(),
                key.getBytes(StandardCharsets.UTF_8),
                value.getBytes(StandardCharsets.UTF_8));
        assertThat(producer.send(record)).succeedsWithin(MINUTE);
    }

    private FeedState.KafkaThere check() {
        return (FeedState.KafkaThere)
                await().atMost(MINUTE).until(watch::check, FeedState.KafkaThere.class::isInstance);
    }

    @Test
    void linesAndPollsAreKnownByClusterAndNeitherBackfillNorAPollInsideALineCounts() {
        Instant now = Instant.now();
        String poll = "{\"format\":\"poll/1\",\"cluster\":\"%s\",\"at\":\"" + now + "\",\"all_nodes\":\"cn[01-40]\"}";
        send(now.minus(Duration.ofHours(1)), "head", "{\"cluster\":\"stopped\",\"message\":\"an old line\"}");
        send(now, "head", "{\"cluster\":\"hpc\",\"message\":\"any line at all\"}");
        send(now, "head", "{\"cluster\":\"old\",\"message\":\"a line\",\"backfill\":true}");
        send(now, "head", poll.formatted("forged"));
        send(now, "coroner-poll", poll.formatted("hpc"));

        FeedState.Arrivals first = check().arrivals();
        send(now, "head", "a bare line");

        assertThat(first.lines()).containsOnlyKeys("hpc");
        assertThat(first.polls()).containsOnlyKeys("hpc");
        assertThat(first.nodes()).isEqualTo(Map.of("hpc", 40));
        assertThat(first.watchedSince()).isBefore(now.minus(Duration.ofMinutes(10)));
        assertThat(check().arrivals().lines()).containsOnlyKeys("hpc", "default");
    }

    @Test
    void theServiceIsStoppedWithNoMemberRunningWhileItReadsAndStalledWhenLinesWait() {
        assertThat(check().service()).isEqualTo(FeedState.ServiceState.STOPPED);

        try (KafkaConsumer<byte[], byte[]> service = kafka.consumer(Map.of("group.id", group))) {
            send(Instant.now(), "head", "a line");
            service.subscribe(List.of(logs));
            await().pollInSameThread()
                    .atMost(MINUTE)
                    .until(() -> !service.poll(Duration.ofMillis(100)).isEmpty());
            service.commitSync();
            check();
            assertThat(check().service()).isEqualTo(FeedState.ServiceState.RUNNING);
            assertThat(check().behind()).isZero();

            send(Instant.now(), "head", "another");
            send(Instant.now(), "head", "and another");
            assertThat(check().behind()).isEqualTo(2);
            assertThat(check().service()).isEqualTo(FeedState.ServiceState.STALLED);
        }
    }
}
