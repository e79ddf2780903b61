package io.slurmcoroner.connectors.doctor;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.envelope.Carrier;
import io.slurmcoroner.schemas.DeadLetter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Reads the newest records of the log topics and the dead letters, outside any consumer group. */
final class TopicSampler {
    private static final int DEAD_LETTERS = 1000;
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration STALL = Duration.ofSeconds(60);

    private TopicSampler() {}

    /** Returns the names of the log topics. */
    static List<String> read(Kafka kafka, int recordsPerPartition, LogSample sample) {
        kafka.reach();
        try (KafkaConsumer<byte[], byte[]> consumer = kafka.consumer(Map.of("fetch.max.wait.ms", 100))) {
            List<TopicPartition> all = consumer.listTopics().values().stream()
                    .flatMap(List::stream)
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList();
            Predicate<String> isLog = kafka.topics().allLogs().asMatchPredicate();
            List<TopicPartition> logs =
                    all.stream().filter(each -> isLog.test(each.topic())).toList();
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
                            new Carrier(record.topic(), record.key(), name -> header(record, name)),
                            record.timestamp() > 0 ? Instant.ofEpochMilli(record.timestamp()) : null));
            List<TopicPartition> dead = all.stream()
                    .filter(each -> each.topic().equals(kafka.topics().deadLetters()))
                    .toList();
            newest(consumer, dead, DEAD_LETTERS, record -> {
                byte[] reason = header(record, DeadLetter.REASON);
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
        long progressAt = System.nanoTime();
        while (true) {
            // On a busy topic a finished partition would otherwise crowd the others out.
            List<TopicPartition> finished = ends.keySet().stream()
                    .filter(partition -> consumer.position(partition) >= requireNonNull(ends.get(partition)))
                    .toList();
            if (finished.size() == ends.size()) {
                return;
            }
            consumer.pause(finished);
            var batch = consumer.poll(POLL);
            batch.forEach(records);
            progressAt = batch.isEmpty() ? progressAt : System.nanoTime();
            if (System.nanoTime() - progressAt > STALL.toNanos()) {
                throw Failure.of("Kafka stopped answering before the end of the sample");
            }
        }
    }

    private static byte @Nullable [] header(ConsumerRecord<?, ?> record, String name) {
        Header header = record.headers().lastHeader(name);
        return header == null ? null : header.value();
    }
}
