package io.slurmcoroner.topology.service;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.input.text.Text;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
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
 * Kafka Streams' clients, with a consumer that tells of input that was deleted before it was read. Streams itself goes
 * on from the oldest record in silence, at a start and after a pause alike.
 */
final class LossCountingClients implements KafkaClientSupplier {
    private static final Logger LOG = LoggerFactory.getLogger(LossCountingClients.class);

    private final Pattern inputs;
    private final Counter lost;

    LossCountingClients(Pattern inputs, MeterRegistry meters) {
        this.inputs = inputs;
        lost = Counter.builder("coroner.lost.records")
                .description("Input records that Kafka deleted before they were read")
                .register(meters);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                try {
                    return super.poll(timeout);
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
