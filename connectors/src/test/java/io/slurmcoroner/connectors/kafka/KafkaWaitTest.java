package io.slurmcoroner.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.schemas.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class KafkaWaitTest {
    private static final Duration PATIENT = Duration.ofMinutes(2);

    private final AtomicInteger tries = new AtomicInteger();

    @Test
    void aServiceOutwaitsABrokerThatIsSlowToComeUp(@TempDir Path folder) {
        int port = EmbeddedBroker.freePort(0);
        Kafka kafka = new Kafka("127.0.0.1:" + port, Map.of(), new Topics("slurm"));
        var ready = CompletableFuture.supplyAsync(() -> TopicSetup.await(
                kafka, List.of(TopicSetup.logs(kafka.topics(), 1)), () -> tries.incrementAndGet() < 0));
        await().atMost(PATIENT).until(() -> tries.get() >= 2);
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder, port)) {
            assertThat(ready)
                    .as(broker.bootstrapServers())
                    .succeedsWithin(PATIENT)
                    .isEqualTo(true);
            new TopicReader(kafka, "slurm.logs").close();
        }
    }

    @Test
    void aServiceOutwaitsATopicThatAnotherCreates() {
        Kafka kafka = TestBroker.fresh();
        var ready = CompletableFuture.supplyAsync(() ->
                kafka.await(() -> tries.incrementAndGet() < 0, kafka.topics().logs()));
        await().atMost(PATIENT).until(() -> tries.get() >= 2);
        assertThat(ready).isNotDone();
        TopicSetup.ensure(kafka, List.of(TopicSetup.logs(kafka.topics(), 1)));
        assertThat(ready).succeedsWithin(PATIENT).isEqualTo(true);
    }

    @Test
    void aStopEndsTheWait() {
        assertThat(TestBroker.fresh().await(() -> tries.incrementAndGet() > 1, "absent"))
                .isFalse();
    }
}
