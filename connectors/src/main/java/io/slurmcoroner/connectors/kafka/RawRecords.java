package io.slurmcoroner.connectors.kafka;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.envelope.Carrier;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** What every reader of raw records needs. */
public final class RawRecords {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration STALL = Duration.ofSeconds(60);

    private RawRecords() {}

    /** The partitions of the topics with such names that this client may see. */
    public static List<TopicPartition> partitions(KafkaConsumer<?, ?> consumer, Predicate<String> topics) {
        return consumer.listTopics().values().stream()
                .flatMap(List::stream)
                .filter(each -> topics.test(each.topic()))
                .map(each -> new TopicPartition(each.topic(), each.partition()))
                .toList();
    }

    /**
     * Reads each assigned partition from its position to its end.
     *
     * @throws Failure if Kafka stops answering
     */
    public static void readTo(
            KafkaConsumer<byte[], byte[]> consumer,
            Map<TopicPartition, Long> ends,
            Consumer<ConsumerRecord<byte[], byte[]>> records) {
        if (!readTo(consumer, ends, STALL, records)) {
            throw Failure.of("Kafka stopped answering before the end of "
                    + ends.keySet().iterator().next().topic());
        }
    }

    /** The same, but returns false once nothing has come for so long. */
    public static boolean readTo(
            KafkaConsumer<byte[], byte[]> consumer,
            Map<TopicPartition, Long> ends,
            Duration patience,
            Consumer<ConsumerRecord<byte[], byte[]>> records) {
        long progressAt = System.nanoTime();
        while (System.nanoTime() - progressAt < patience.toNanos()) {
            // On a busy topic a finished partition would otherwise crowd the others out.
            ends.forEach((partition, end) -> {
                if (consumer.position(partition) >= end) {
                    consumer.pause(List.of(partition));
                }
            });
            if (consumer.paused().size() == ends.size()) {
                consumer.resume(ends.keySet());
                return true;
            }
            ConsumerRecords<byte[], byte[]> batch = consumer.poll(POLL);
            batch.forEach(records);
            progressAt = batch.isEmpty() ? progressAt : System.nanoTime();
        }
        consumer.resume(ends.keySet());
        return false;
    }

    public static Carrier carrier(ConsumerRecord<byte[], byte[]> record) {
        return new Carrier(record.topic(), record.key(), name -> header(record, name));
    }

    public static byte @Nullable [] header(ConsumerRecord<?, ?> record, String name) {
        Header header = record.headers().lastHeader(name);
        return header == null ? null : header.value();
    }
}
