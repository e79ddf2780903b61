package io.slurmcoroner.connectors.follow;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.RawRecords;
import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.input.envelope.Decoded;
import io.slurmcoroner.input.envelope.EnvelopeDecoder;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.envelope.LineSieve;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.AccountingJson;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/** Follows the log topics, outside any group, only to learn when each cluster last sent a line and a poll. */
public final class LogArrivals implements AutoCloseable {
    /** So many records are read at most in one look. Older ones are passed over, and then nothing is called quiet. */
    private static final int MOST_RECORDS = 100_000;

    /** Anyone who may write a log line can name a new cluster in it. */
    private static final int MOST_CLUSTERS = 1000;

    private final Kafka kafka;
    private final EnvelopeDecoder decoder;
    private final String defaultCluster;
    private final Duration lookBack;
    private final Map<String, Instant> lines = new HashMap<>();
    private final Map<String, Instant> polls = new HashMap<>();
    private final Map<String, Integer> nodes = new HashMap<>();
    private final Map<String, String> hostlists = new HashMap<>();
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private Instant watchedSince = Instant.MIN;

    /** @param lookBack how far into the past the first look goes */
    public LogArrivals(Kafka kafka, EnvelopeOptions envelopes, String defaultCluster, Duration lookBack) {
        this.kafka = kafka;
        this.decoder = new EnvelopeDecoder(envelopes, LineSieve.EVERYTHING);
        this.defaultCluster = defaultCluster;
        this.lookBack = lookBack;
    }

    /** Reads what has come since the last look. Null if this client sees no log topic that it may read. */
    FeedState.@Nullable Arrivals look(Instant now) {
        if (consumer == null) {
            consumer = kafka.consumer(Map.of("fetch.max.wait.ms", 50, "default.api.timeout.ms", FeedWatch.PATIENCE_MS));
        }
        List<TopicPartition> partitions =
                RawRecords.partitions(consumer, kafka.topics().allLogs().asMatchPredicate());
        if (partitions.isEmpty()) {
            return null;
        }
        try {
            consumer.assign(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            Set<TopicPartition> passedOver = seek(consumer, ends, now);
            read(consumer, ends, passedOver, now);
        } catch (AuthorizationException e) {
            return null;
        }
        return new FeedState.Arrivals(
                watchedSince, Map.copyOf(lines), Map.copyOf(polls), Map.copyOf(nodes), Map.copyOf(hostlists));
    }

    /** The end of each partition at the last look. */
    Map<TopicPartition, Long> ends() {
        return Map.copyOf(positions);
    }

    /** Returns the partitions in which records are passed over. */
    private Set<TopicPartition> seek(KafkaConsumer<?, ?> reader, Map<TopicPartition, Long> ends, Instant now) {
        Instant from = now.minus(lookBack);
        Map<TopicPartition, Long> fresh = new HashMap<>();
        ends.keySet().stream()
                .filter(each -> !positions.containsKey(each))
                .forEach(each -> fresh.put(each, from.toEpochMilli()));
        Map<TopicPartition, Long> starts = new HashMap<>(positions);
        reader.offsetsForTimes(fresh)
                .forEach((partition, found) -> starts.put(partition, found == null ? Long.MAX_VALUE : found.offset()));
        watchedSince = positions.isEmpty() ? from : watchedSince;
        Set<TopicPartition> passedOver = new HashSet<>();
        ends.forEach((partition, end) -> {
            long start = Math.min(starts.getOrDefault(partition, end), end);
            long earliest = end - MOST_RECORDS / ends.size();
            if (start < earliest) {
                passedOver.add(partition);
            }
            reader.seek(partition, Math.max(start, earliest));
        });
        return passedOver;
    }

    private void read(
            KafkaConsumer<byte[], byte[]> reader,
            Map<TopicPartition, Long> ends,
            Set<TopicPartition> passedOver,
            Instant now) {
        boolean whole = RawRecords.readTo(reader, ends, Duration.ofMillis(FeedWatch.PATIENCE_MS), record -> {
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            // A shipper's clock is needed only for what came before the first look.
            Instant arrived = positions.containsKey(partition)
                    ? now
                    : Instant.ofEpochMilli(Math.min(record.timestamp(), now.toEpochMilli()));
            if (passedOver.remove(partition) && arrived.isAfter(watchedSince)) {
                watchedSince = arrived;
            }
            see(record, arrived);
        });
        watchedSince = whole ? watchedSince : now;
        positions.clear();
        positions.putAll(ends);
    }

    private void see(ConsumerRecord<byte[], byte[]> record, Instant arrived) {
        if (PollJson.isPoll(record.key(), record.value())) {
            try {
                Snapshot poll = PollJson.read(record.value(), defaultCluster);
                note(polls, poll.cluster(), arrived);
                if (poll.allNodes() != null && polls.containsKey(poll.cluster())) {
                    nodes.put(poll.cluster(), (int) HostList.size(poll.allNodes()));
                    hostlists.put(poll.cluster(), poll.allNodes());
                }
            } catch (IllegalArgumentException damaged) {
                // The service reports it, as a dead letter.
            }
        } else if (!AccountingJson.isAccounting(record.key(), record.value())
                && decoder.decode(record.value(), RawRecords.carrier(record)) instanceof Decoded.Lines decoded) {
            decoded.lines().stream()
                    .filter(line -> !line.backfill())
                    .forEach(line -> note(lines, requireNonNullElse(line.cluster(), defaultCluster), arrived));
        }
    }

    private static void note(Map<String, Instant> newest, String cluster, Instant arrived) {
        if (newest.size() < MOST_CLUSTERS || newest.containsKey(cluster)) {
            newest.merge(cluster, arrived, (a, b) -> a.isAfter(b) ? a : b);
        }
    }

    @Override
    public void close() {
        if (consumer != null) {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
