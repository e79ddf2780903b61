package io.slurmcoroner.topology.service;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.topology.metrics.StreamMeters;
import io.slurmcoroner.topology.stream.TopologyOptions;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Kafka Streams' clients. The main consumer holds backfill back, and tells of input that was deleted before it was read:
 * Streams itself goes on from the oldest record in silence, at a start and after a pause alike.
 */
final class StreamsClients implements KafkaClientSupplier {
    private static final Logger LOG = LoggerFactory.getLogger(StreamsClients.class);

    // A poll that gives so much. The first is Streams' max.poll.records.
    private static final int BACKLOG_RECORDS = 1000;
    private static final int BACKLOG_BYTES = 512 << 10;

    private final StreamMeters meters;
    private final Pattern inputs;
    private final String backfill;
    private final BooleanSupplier stagesBehind;
    private final Counter lost;

    StreamsClients(TopologyOptions options, BooleanSupplier hopsBehind, StreamMeters meters, MeterRegistry registry) {
        this.meters = meters;
        inputs = options.inputs();
        backfill = options.topics().backfill();
        stagesBehind = () -> meters.hasDueKeys() || hopsBehind.getAsBoolean();
        lost = Counter.builder("coroner.lost.records")
                .description("Input records that Kafka deleted before they were read")
                .register(registry);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            private final BackfillGate gate = new BackfillGate(this, backfill, stagesBehind, System::nanoTime);

            @Override
            public void pause(Collection<TopicPartition> partitions) {
                gate.pausedByOthers(partitions);
                super.pause(partitions);
            }

            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                try {
                    ConsumerRecords<byte[], byte[]> records = gate.around(() -> super.poll(timeout));
                    meters.threadHasBacklog(isBacklog(records));
                    return records;
                } catch (OffsetOutOfRangeException e) {
                    Map<TopicPartition, Long> places = e.offsetOutOfRangePartitions();
                    beginningOffsets(places.keySet())
                            .forEach((partition, first) ->
                                    tell(partition, first - places.getOrDefault(partition, first)));
                    throw e;
                }
            }
        };
    }

    private static boolean isBacklog(ConsumerRecords<byte[], byte[]> records) {
        long bytes = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            bytes += record.serializedValueSize();
        }
        return records.count() >= BACKLOG_RECORDS || bytes >= BACKLOG_BYTES;
    }

    private void tell(TopicPartition partition, long missed) {
        if (!inputs.matcher(partition.topic()).matches()) {
            return;
        }
        if (missed > 0) {
            lost.increment((double) missed);
            LOG.warn(
                    "Kafka deleted up to {} of {} before they were read; ship that time's logs again, and raise the topic's retention",
                    Text.count(missed, "record"),
                    partition);
        } else {
            LOG.warn(
                    "{} was cut short or made again. It is read from its start; if it held lines that were never read, ship them again",
                    partition);
        }
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        return getRestoreConsumer(config);
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }
}
