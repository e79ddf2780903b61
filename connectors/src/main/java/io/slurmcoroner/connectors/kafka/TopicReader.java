package io.slurmcoroner.connectors.kafka;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Codec;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads the committed records of a topic from its start, outside any consumer group. */
public final class TopicReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final List<TopicPartition> partitions;

    public TopicReader(Kafka kafka, String topic) {
        consumer = kafka.consumer(Map.of("fetch.max.wait.ms", 100));
        try {
            partitions = partitions(kafka, consumer, topic);
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
        } catch (RuntimeException e) {
            consumer.close();
            throw e;
        }
    }

    /** The partitions of a topic that has to be there. */
    public static List<TopicPartition> partitions(Kafka kafka, KafkaConsumer<?, ?> consumer, String topic) {
        List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
        if (partitions.isEmpty()) {
            throw Failure.of(kafka.noTopic(topic));
        }
        return partitions;
    }

    /** The last revision of every record, withdrawn ones too; unreadable records go to {@code skipped}. */
    public static <T extends SpecificRecordBase> List<T> latest(
            Kafka kafka, String topic, Codec<T> codec, Consumer<String> skipped) {
        Map<Object, T> latest = new LinkedHashMap<>();
        try (TopicReader reader = new TopicReader(kafka, topic)) {
            reader.readToEnd(decoding(codec, record -> latest.put(record.get("id"), record), skipped));
        }
        return List.copyOf(latest.values());
    }

    /** Hands on each record decoded, and says to {@code skipped} which could not be and why. */
    public static <T extends SpecificRecordBase> Consumer<ConsumerRecord<byte[], byte[]>> decoding(
            Codec<T> codec, Consumer<T> records, Consumer<String> skipped) {
        return record -> {
            T decoded;
            try {
                decoded = codec.decode(record.value() == null ? new byte[0] : record.value());
            } catch (IllegalArgumentException e) {
                skipped.accept(record.topic() + " offset " + record.offset() + " is " + e.getMessage());
                return;
            }
            records.accept(decoded);
        };
    }

    /** Reads up to what was committed when it was called. */
    public void readToEnd(Consumer<ConsumerRecord<byte[], byte[]>> records) {
        RawRecords.readTo(consumer, consumer.endOffsets(partitions), records);
    }

    /** Waits briefly for more records, and returns how many came. */
    public int poll(Consumer<ConsumerRecord<byte[], byte[]>> records) {
        var batch = consumer.poll(POLL);
        batch.forEach(records);
        return batch.count();
    }

    @Override
    public void close() {
        consumer.close();
    }
}
