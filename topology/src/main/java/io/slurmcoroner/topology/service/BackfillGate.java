package io.slurmcoroner.topology.service;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * Lets one consumer read backfill in turns, each only once all else is done. Decode is ten times as fast as the later
 * stages, so it would otherwise fill their topics with history, and live lines would wait behind all of it.
 */
final class BackfillGate {
    /** Each turn is sized so that it takes this long through all stages. A live line may wait for two. */
    static final Duration TURN = Duration.ofSeconds(2);

    static final int FIRST_TURN_BYTES = 1 << 20;
    private static final int LEAST_TURN_BYTES = 128 << 10;
    private static final int MOST_TURN_BYTES = 8 << 20;

    /** What a turn has read shows as lag only after a commit and a fetch. */
    static final Duration REST = Duration.ofMillis(150);

    private final Consumer<byte[], byte[]> consumer;
    private final String topic;
    private final BooleanSupplier stagesBehind;
    private final LongSupplier nanoTime;
    private final List<TopicPartition> held = new ArrayList<>();
    private long turnBytes = FIRST_TURN_BYTES;
    private long bytesLeft = FIRST_TURN_BYTES;
    private long turnBeganAt;
    private long lastReadAt;

    /** @param stagesBehind whether there is work that this consumer's lag does not show */
    BackfillGate(Consumer<byte[], byte[]> consumer, String topic, BooleanSupplier stagesBehind, LongSupplier nanoTime) {
        this.consumer = consumer;
        this.topic = topic;
        this.stagesBehind = stagesBehind;
        this.nanoTime = nanoTime;
    }

    /** Backfill is paused only during the poll, so that Streams finds its partitions as it left them. */
    ConsumerRecords<byte[], byte[]> around(Supplier<ConsumerRecords<byte[], byte[]>> poll) {
        if (bytesLeft <= 0 && nanoTime.getAsLong() - lastReadAt >= REST.toNanos() && !isBehind()) {
            double fit = (double) TURN.toNanos() / (nanoTime.getAsLong() - turnBeganAt);
            turnBytes = Math.max(LEAST_TURN_BYTES, Math.min(MOST_TURN_BYTES, (long) (turnBytes * Math.min(fit, 2))));
            bytesLeft = turnBytes;
        }
        if (bytesLeft <= 0) {
            hold();
        }
        try {
            ConsumerRecords<byte[], byte[]> records = poll.get();
            count(records);
            return records;
        } finally {
            release();
        }
    }

    /** Streams pauses partitions inside a poll too, at a rebalance. Those must stay paused. */
    void pausedByOthers(Collection<TopicPartition> partitions) {
        held.removeAll(partitions);
    }

    private boolean isBehind() {
        return stagesBehind.getAsBoolean()
                || consumer.assignment().stream()
                        .anyMatch(each -> !each.topic().equals(topic)
                                && consumer.currentLag(each).orElse(0) > 0);
    }

    private void hold() {
        List<TopicPartition> open = consumer.assignment().stream()
                .filter(each -> each.topic().equals(topic) && !consumer.paused().contains(each))
                .toList();
        consumer.pause(open);
        held.addAll(open);
    }

    private void release() {
        if (!held.isEmpty()) {
            held.retainAll(consumer.assignment());
            consumer.resume(held);
            held.clear();
        }
    }

    private void count(ConsumerRecords<byte[], byte[]> records) {
        long before = bytesLeft;
        for (ConsumerRecord<byte[], byte[]> record : records.records(topic)) {
            bytesLeft -= record.value() == null ? 0 : record.value().length;
        }
        if (bytesLeft < before) {
            lastReadAt = nanoTime.getAsLong();
            turnBeganAt = before == turnBytes ? lastReadAt : turnBeganAt;
        }
    }
}
