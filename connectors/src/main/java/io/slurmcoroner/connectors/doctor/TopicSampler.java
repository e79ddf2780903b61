package io.slurmcoroner.connectors.doctor;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.RawRecords;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.DeadLetter;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads the newest records of the log topics and the dead letters, outside any consumer group. */
final class TopicSampler {
    private static final int DEAD_LETTERS = 1000;

    private TopicSampler() {}

    /** Returns the names of the log topics. */
    static List<String> read(Kafka kafka, int recordsPerPartition, LogSample sample) {
        kafka.reach();
        try (KafkaConsumer<byte[], byte[]> consumer = kafka.consumer(Map.of("fetch.max.wait.ms", 100))) {
            List<TopicPartition> logs = RawRecords.partitions(
                    consumer,
                    kafka.topics()
                            .allLogs()
                            .asMatchPredicate()
                            .or(kafka.topics().backfill()::equals));
            if (logs.isEmpty()) {
                throw Failure.of(
                        "there is no topic " + kafka.topics().logs() + " at " + kafka.bootstrapServers()
                                + ", or this client may not see it; start `coroner run` first, or check the setting topic-prefix");
            }
            newest(
                    consumer,
                    logs,
                    recordsPerPartition,
                    record -> sample.addRecord(
                            record.key(),
                            record.value(),
                            RawRecords.carrier(record),
                            record.timestamp() > 0 ? Instant.ofEpochMilli(record.timestamp()) : null));
            List<TopicPartition> dead =
                    RawRecords.partitions(consumer, kafka.topics().deadLetters()::equals);
            newest(consumer, dead, DEAD_LETTERS, record -> {
                byte[] reason = RawRecords.header(record, DeadLetter.REASON);
                sample.deadLetters.add(reason == null ? "no reason given" : new String(reason, StandardCharsets.UTF_8));
            });
            return logs.stream().map(TopicPartition::topic).distinct().sorted().toList();
        }
    }

    private static void newest(
            KafkaConsumer<byte[], byte[]> consumer,
            List<TopicPartition> partitions,
            int most,
            Consumer<ConsumerRecord<byte[], byte[]>> records) {
        consumer.assign(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        consumer.beginningOffsets(partitions)
                .forEach((partition, first) ->
                        consumer.seek(partition, Math.max(first, requireNonNull(ends.get(partition)) - most)));
        RawRecords.readTo(consumer, ends, records);
    }
}
