package io.slurmcoroner.upgrade;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.engine.format.StateFailure;
import io.slurmcoroner.engine.state.ByteStore;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.topology.inner.InnerTopics;
import io.slurmcoroner.topology.metrics.StreamMeters;
import io.slurmcoroner.topology.service.ServiceOptions;
import io.slurmcoroner.topology.stream.CoronerTopology;
import io.slurmcoroner.topology.stream.TopicOutbox;
import io.slurmcoroner.topology.stream.TopologyOptions;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the state of release 0.1.0 into today's format, before the topology starts. It reads the old changelogs and
 * hops from Kafka, so it needs neither the log topic nor the local state. One transaction then writes the new
 * changelogs, the records' next revisions and a mark: an upgrade that is killed has done nothing, and begins again.
 */
public final class Upgrade {
    private static final Logger LOG = LoggerFactory.getLogger(Upgrade.class);
    // What brokers allow by default.
    private static final Duration LONGEST_TRANSACTION = Duration.ofMinutes(15);
    // Its session timeout is 10 s.
    private static final Duration WAIT_FOR_OLD_INSTANCES = Duration.ofSeconds(20);

    /** It stands among the old dirty keys, with a format that 0.1.0 refuses, so that release cannot start again by mistake. */
    private static final byte[] MARK_KEY = "tupgraded\0".getBytes(StandardCharsets.UTF_8);

    private static final byte[] MARK = {2};

    private final TopologyOptions options;

    private final InnerTopics inner;
    private final String markTopic;

    private Upgrade(TopologyOptions options, InnerTopics inner) {
        this.options = options;

        this.inner = inner;
        markTopic = options.changelog("dirty-keys");
    }

    /** Returns once the state in Kafka has today's format. */
    public static void run(ServiceOptions options) {
        TopologyOptions topology = options.topology();
        try (InnerTopics inner = new InnerTopics(options.client(), topology)) {
            new Upgrade(topology, inner)
                    .run(options.stateDir().resolve("upgrade"), new StreamMeters(new SimpleMeterRegistry()));
        }
        deleteOldStores(options.stateDir().resolve(topology.applicationId()));
    }

    /** The local stores of format 1 are of no use any more, and Kafka Streams would trip over their checkpoints. */
    private static void deleteOldStores(Path applicationFolder) {
        for (File task : requireNonNullElse(applicationFolder.toFile().listFiles(), new File[0])) {
            if (Format1.STORES.stream().anyMatch(store -> new File(task, "rocksdb/" + store).exists())) {
                try {
                    FileUtils.deleteDirectory(task);
                } catch (IOException e) {
                    throw Failure.of("cannot delete the old state in " + task + ": " + e.getMessage(), e);
                }
            }
        }
    }

    /** Does nothing if there is no state of format 1, or if it has been upgraded. */
    private void run(Path scratchFolder, StreamMeters meters) {
        if (!inner.requirePartitions(markTopic) || isDone() || !awaitEmptyGroup()) {
            return;
        }
        try (KafkaProducer<byte[], byte[]> producer = producer()) {
            // This aborts what a killed upgrade has left, and stops another instance's.
            producer.initTransactions();
            if (!isDone()) {
                convert(producer, scratchFolder, meters);
            }
        } catch (KafkaException e) {
            if (Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
                    .noneMatch(Upgrade::isFencing)) {
                throw failure(e);
            }
            LOG.info("Another instance has taken the upgrade over; waiting for it");
            if (!await(this::isDone, LONGEST_TRANSACTION)) {
                throw failure(e);
            }
        } catch (StateFailure e) {
            throw Failure.of(e.getMessage() + " (" + Failure.rootMessage(e) + ")", e);
        }
    }

    private static boolean isFencing(Throwable error) {
        return error instanceof ProducerFencedException || error instanceof InvalidProducerEpochException;
    }

    private static Failure failure(KafkaException cause) {
        return Failure.of(
                "the upgrade from 0.1.0 has failed and changed nothing; start again: " + Failure.rootMessage(cause),
                cause);
    }

    /** Returns false if the members turn out to be of this release, which have upgraded meanwhile. */
    private boolean awaitEmptyGroup() {
        if (!await(() -> !inner.hasMembers() || isDone(), WAIT_FOR_OLD_INSTANCES)) {
            throw Failure.of("release 0.1.0 is still running as " + options.applicationId()
                    + "; stop every instance of it, then start this one");
        }
        return !isDone();
    }

    private void convert(KafkaProducer<byte[], byte[]> producer, Path scratchFolder, StreamMeters meters) {
        LOG.info("Upgrading the state of {} from release 0.1.0", options.applicationId());
        try (ScratchStores scratch = new ScratchStores(scratchFolder)) {
            for (String store : Format1.STORES) {
                ByteStore rows = scratch.named(store);
                inner.read(options.changelog(store), Map.of(), true, record -> rows.put(record.key(), record.value()));
            }
            TopicOutbox outbox = new TopicOutbox(options, meters, "correlate");
            Conversion conversion = new Conversion(options, scratch::named, outbox, System.currentTimeMillis());
            Map<TopicPartition, OffsetAndMetadata> committed = inner.committed();
            for (String hop : Format1.HOPS) {
                inner.read(
                        options.hopTopic(hop),
                        committed,
                        true,
                        record -> conversion.evidence().fileParcel(hop, record.value()));
            }
            conversion.evaluate();
            write(producer, scratch, conversion, outbox);
        }
        LOG.info("The state is upgraded; docs/upgrading.md names the topics that can now be deleted");
    }

    private void write(
            KafkaProducer<byte[], byte[]> producer, ScratchStores scratch, Conversion conversion, TopicOutbox outbox) {
        List<String> stores = List.of(CoronerTopology.SESSIONIZE_STORE, CoronerTopology.CORRELATE_STORE);
        stores.forEach(store ->
                inner.createCompacted(options.changelog(store), options.partitions(), inner.replicasOf(markTopic)));
        // A send that fails also fails the commit.
        Consumer<ProducerRecord<byte[], byte[]>> send = record -> {
            var unused = producer.send(record);
        };
        producer.beginTransaction();
        conversion.publish(() -> outbox.drain(output -> send.accept(output.toProducerRecord())));
        outbox.drain(output -> send.accept(output.toProducerRecord()));
        for (int each = 0; each < options.partitions(); each++) {
            int partition = each;
            for (String store : stores) {
                scratch.named(Conversion.scratchName(store, partition))
                        .scan(new byte[] {0}, new byte[] {-1}, false, (key, value) -> {
                            send.accept(new ProducerRecord<>(options.changelog(store), partition, key, value));
                            return true;
                        });
            }
            send.accept(new ProducerRecord<>(markTopic, partition, MARK_KEY, MARK));
        }
        producer.commitTransaction();
    }

    private boolean isDone() {
        boolean[] marked = {false};
        inner.read(markTopic, Map.of(), false, record -> marked[0] |= Arrays.equals(record.key(), MARK_KEY));
        return marked[0];
    }

    private static boolean await(BooleanSupplier condition, Duration patience) {
        for (long began = System.nanoTime();
                !condition.getAsBoolean();
                LockSupport.parkNanos(Duration.ofSeconds(1).toNanos())) {
            if (System.nanoTime() - began > patience.toNanos()) {
                return false;
            }
        }
        return true;
    }

    private KafkaProducer<byte[], byte[]> producer() {
        return inner.producer(Map.of(
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                (int) LONGEST_TRANSACTION.toMillis(),
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                options.applicationId() + "-upgrade",
                ProducerConfig.COMPRESSION_TYPE_CONFIG,
                "lz4",
                ProducerConfig.BATCH_SIZE_CONFIG,
                128 << 10));
    }
}
