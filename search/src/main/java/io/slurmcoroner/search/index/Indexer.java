package io.slurmcoroner.search.index;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.connectors.http.Http;
import io.slurmcoroner.connectors.http.ServerException;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.Failure;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the indices equal to the incident and kill topics.
 *
 * <p>An offset is committed once the server has everything before it, and the revision as external version makes
 * repeats harmless. While the server is away the partitions are paused and polling goes on, so an outage of any length
 * costs neither the place in the group nor memory.
 *
 * <p>Each committed offset carries the UUID of the index that it is true for. An index that was deleted, or one on
 * another server, has another UUID and is filled from the start of the topic. So is one that has gained fields.
 */
public final class Indexer {
    private static final Logger LOG = LoggerFactory.getLogger(Indexer.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration KAFKA_WAIT = Duration.ofSeconds(15);
    private static final Duration RECHECK = Duration.ofSeconds(30);

    /**
     * What to index into.
     *
     * @param group the consumer group; indexers of one index share it
     * @param replay whether to read the topics from their start
     * @param failFast whether a server that refuses the first contact ends the run, rather than being waited for
     */
    public record Options(Endpoint server, String prefix, String group, boolean replay, boolean failFast) {}

    private final Kafka kafka;
    private final Options options;
    private final IndexerStatus progress;

    public Indexer(Kafka kafka, Options options, MeterRegistry meters) {
        this.kafka = kafka;
        this.options = options;
        progress = new IndexerStatus(meters);
    }

    public IndexerStatus progress() {
        return progress;
    }

    /** Indexes until {@code stop} is true. The topics must exist. */
    public void run(BooleanSupplier stop) {
        Map<String, Object> reading = Map.of(
                "group.id", options.group(),
                "group.protocol", "classic",
                // How long a killed indexer keeps its successor waiting.
                "session.timeout.ms", 10_000,
                "heartbeat.interval.ms", 2000,
                "max.poll.records", 200);
        Map<String, Object> writing = Map.of(
                "max.block.ms", 15_000, "request.timeout.ms", 15_000, "delivery.timeout.ms", 30_000, "linger.ms", 0);
        try (var consumer = kafka.consumer(reading);
                var producer = kafka.producer(writing)) {
            Http http = new Http(options.server(), stop);
            Bulk bulk = new Bulk(http, options.prefix());
            Backlog backlog = new Backlog(bulk, producer, kafka.topics().deadLetters(), progress);
            new Loop(consumer, new IndexSetup(http, options.prefix()), backlog).run(stop);
        }
    }

    private final class Loop implements ConsumerRebalanceListener {
        private final KafkaConsumer<byte[], byte[]> consumer;
        private final IndexSetup setup;
        private final Backlog backlog;
        private final Map<String, Dataset> datasets = new LinkedHashMap<>();
        /** By topic, the UUID of its index when last looked up. */
        private final Map<String, String> indexIds = new HashMap<>();
        /** By partition, the UUID of the index that its position is true for. */
        private final Map<TopicPartition, String> positionedFor = new HashMap<>();

        private final Map<TopicPartition, OffsetAndMetadata> uncommitted = new HashMap<>();
        private final Set<TopicPartition> committedOnce = new HashSet<>();
        private long checkDueAt = System.nanoTime();

        Loop(KafkaConsumer<byte[], byte[]> consumer, IndexSetup setup, Backlog backlog) {
            this.consumer = consumer;
            this.setup = setup;
            this.backlog = backlog;
            Arrays.stream(Dataset.values()).forEach(each -> datasets.put(each.topic(kafka.topics()), each));
        }

        void run(BooleanSupplier stop) {
            consumer.subscribe(datasets.keySet(), this);
            while (!stop.getAsBoolean()) {
                try {
                    poll();
                    if (progress.mayTry()) {
                        work();
                        progress.succeeded();
                    }
                } catch (ServerException trouble) {
                    if (options.failFast()
                            && indexIds.isEmpty()
                            && trouble.obstacle() == ServerException.Obstacle.REFUSED) {
                        throw Failure.of(trouble.getMessage(), trouble);
                    }
                    // The index may be gone, or the server a new one.
                    checkDueAt = System.nanoTime();
                    failed(trouble, stop);
                } catch (KafkaException e) {
                    failed(new ServerException(ServerException.Obstacle.KAFKA, "Kafka: " + e.getMessage()), stop);
                    // An error of poll itself comes back at once.
                    LockSupport.parkNanos(POLL.toNanos());
                }
            }
        }

        private void failed(ServerException trouble, BooleanSupplier stop) {
            if (!stop.getAsBoolean()) {
                progress.failed(trouble);
            }
        }

        private void poll() {
            consumer.pause(consumer.assignment());
            if (backlog.isEmpty()) {
                consumer.resume(positionedFor.keySet());
            }
            ConsumerRecords<byte[], byte[]> records =
                    consumer.poll(!backlog.isEmpty() && progress.mayTry() ? Duration.ZERO : POLL);
            records.forEach(record -> backlog.add(requireNonNull(datasets.get(record.topic())), record));
            // These also pass transaction markers, so the group's lag reaches zero.
            records.nextOffsets()
                    .forEach((partition, next) -> uncommitted.put(
                            partition,
                            new OffsetAndMetadata(next.offset(), next.leaderEpoch(), positionedFor.get(partition))));
        }

        private void work() throws ServerException {
            if (System.nanoTime() - checkDueAt >= 0) {
                for (Map.Entry<String, Dataset> each : datasets.entrySet()) {
                    indexIds.put(each.getKey(), setup.ensure(each.getValue()));
                }
                checkDueAt = System.nanoTime() + RECHECK.toNanos();
            }
            consumer.assignment().forEach(this::position);
            backlog.deliverSome();
            if (backlog.isEmpty() && !uncommitted.isEmpty()) {
                consumer.commitSync(Map.copyOf(uncommitted), KAFKA_WAIT);
                committedOnce.addAll(uncommitted.keySet());
                uncommitted.clear();
            }
        }

        private void position(TopicPartition partition) {
            String indexId = requireNonNull(indexIds.get(partition.topic()));
            if (indexId.equals(positionedFor.get(partition))) {
                return;
            }
            forget(partition);
            OffsetAndMetadata committed =
                    consumer.committed(Set.of(partition), KAFKA_WAIT).get(partition);
            boolean replay = options.replay() && !committedOnce.contains(partition);
            if (committed == null || !committed.metadata().equals(indexId) || replay) {
                LOG.info("Indexing {} from its start into {}", partition, options.server());
                consumer.seekToBeginning(Set.of(partition));
            } else {
                consumer.seek(partition, committed);
            }
            positionedFor.put(partition, indexId);
        }

        private void forget(TopicPartition partition) {
            backlog.drop(partition);
            uncommitted.remove(partition);
            positionedFor.remove(partition);
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            // Until position has checked that the committed offset is true for this index.
            consumer.pause(partitions);
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            partitions.forEach(this::forget);
        }
    }
}
