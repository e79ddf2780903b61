package io.slurmcoroner.topology.inner;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.publish.Publisher;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Status;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The records of one public topic that a rebuild has not given again. */
final class Leftovers<T extends SpecificRecordBase> {
    private final InnerTopics inner;
    private final String topic;
    private final Codec<T> codec;
    private final Map<TopicPartition, OffsetAndMetadata> readTo = new HashMap<>();

    Leftovers(InnerTopics inner, String topic, Codec<T> codec) {
        this.inner = inner;
        this.topic = topic;
        this.codec = codec;
    }

    /**
     * Withdraws those whose last revision lies before the old ends, and returns how many.
     *
     * @param flush commits what was given to {@code send}
     */
    int withdraw(Map<TopicPartition, Long> oldEnds, Predicate<T> which, Consumer<T> send, Runnable flush) {
        Map<String, T> newest = new HashMap<>();
        readOn((raw, record) -> {
            boolean old = raw.offset() < oldEnds.getOrDefault(partitionOf(raw), 0L);
            if (old && record != null && record.get("status") != Status.withdrawn && which.test(record)) {
                newest.put(idOf(raw), record);
            } else {
                newest.remove(idOf(raw));
            }
        });
        for (T record : newest.values()) {
            Publisher.markWithdrawn(record, null);
            // Below any revision that the rebuild may still give it, which goes by the clock.
            record.put("revision", revision(record) + 1);
        }
        // The topology may give a record just before its withdrawal arrives. Readers keep the last, so it goes again.
        Set<String> due = new HashSet<>(newest.keySet());
        while (!due.isEmpty()) {
            due.forEach(id -> send.accept(requireNonNull(newest.get(id))));
            flush.run();
            due.clear();
            readOn((raw, record) -> {
                T known = newest.get(idOf(raw));
                if (known != null && record != null && revision(record) < revision(known)) {
                    due.add(idOf(raw));
                } else if (known != null && record != null) {
                    newest.put(idOf(raw), record);
                    due.remove(idOf(raw));
                }
            });
        }
        return newest.size();
    }

    /** A tombstone, like a record that cannot be read, comes as null. */
    private void readOn(BiConsumer<ConsumerRecord<byte[], byte[]>, @Nullable T> records) {
        inner.read(topic, Map.copyOf(readTo), true, raw -> {
            readTo.put(partitionOf(raw), new OffsetAndMetadata(raw.offset() + 1));
            if (raw.key() != null) {
                records.accept(raw, decode(raw.value()));
            }
        });
    }

    private @Nullable T decode(byte @Nullable [] value) {
        try {
            return value == null ? null : codec.decode(value);
        } catch (IllegalArgumentException unreadable) {
            return null;
        }
    }

    private static long revision(SpecificRecordBase record) {
        return (Long) record.get("revision");
    }

    private static String idOf(ConsumerRecord<byte[], byte[]> raw) {
        return new String(raw.key(), StandardCharsets.UTF_8);
    }

    private static TopicPartition partitionOf(ConsumerRecord<?, ?> raw) {
        return new TopicPartition(raw.topic(), raw.partition());
    }
}
