package io.slurmcoroner.connectors.lookup;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.connectors.kafka.RawRecords;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * What the lookup topic says of one listed topic.
 *
 * @param unbroken the stretches from the listed topic's start on, as far as none is missing
 * @param listedTo the offset from which its records are not listed
 * @param stale the keys of what is of no use: of another topic of that name, of another edition, or of expired records
 */
record Stretches(List<Stretch> unbroken, long listedTo, Set<String> stale) {
    static final Stretches NONE = new Stretches(List.of(), 0, Set.of());

    static String key(Uuid topic, long to) {
        return LookupTerms.EDITION + "/" + topic + "/" + to;
    }

    /** Leaves the consumer on the lookup topic. */
    static Stretches read(
            KafkaConsumer<byte[], byte[]> consumer, TopicPartition lookup, TopicPartition listed, Uuid id) {
        Map<String, Stretch> found = new HashMap<>();
        Set<String> keys = new HashSet<>();
        consumer.assign(List.of(lookup));
        consumer.seekToBeginning(List.of(lookup));
        RawRecords.readTo(consumer, consumer.endOffsets(List.of(lookup)), record -> {
            String key = record.key() == null ? "" : new String(record.key(), StandardCharsets.UTF_8);
            Stretch stretch = Stretch.decode(record.value());
            found.compute(key, (same, old) -> stretch != null && key.equals(key(id, stretch.to())) ? stretch : null);
            if (record.value() == null) {
                keys.remove(key);
            } else {
                keys.add(key);
            }
        });
        long start = requireNonNull(consumer.beginningOffsets(List.of(listed)).get(listed));
        long end = requireNonNull(consumer.endOffsets(List.of(listed)).get(listed));
        found.values().removeIf(stretch -> stretch.to() <= start || stretch.to() > end);
        keys.removeAll(found.keySet());

        List<Stretch> unbroken = new ArrayList<>();
        long listedTo = start;
        for (Stretch stretch : found.values().stream()
                .sorted(Comparator.comparingLong(Stretch::to))
                .toList()) {
            if (stretch.from() <= listedTo) {
                unbroken.add(stretch);
                listedTo = stretch.to();
            }
        }
        return new Stretches(unbroken, listedTo, keys);
    }

    /** In the order of their offsets. */
    void forEach(Consumer<Listing> visitor) {
        unbroken.forEach(stretch -> stretch.forEach(visitor));
    }
}
