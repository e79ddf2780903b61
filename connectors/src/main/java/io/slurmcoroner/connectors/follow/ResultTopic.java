package io.slurmcoroner.connectors.follow;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.lookup.Lookup;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Status;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * One of the service's topics, as the commands that only read see it.
 *
 * @param <T> its records, which have an id, a status and a cluster
 */
public final class ResultTopic<T extends SpecificRecordBase> {
    private final Kafka kafka;
    private final String name;
    private final Codec<T> codec;
    private final Set<String> clusters;
    private final Consumer<String> notices;
    private final AtomicLong skipped = new AtomicLong();

    /** Each lookup meets the same unreadable records again, in the same order. */
    private volatile long toldOf;

    /**
     * @param clusters the only ones that are wanted; empty for all
     * @param notices told of each record that cannot be read
     */
    public ResultTopic(Kafka kafka, String name, Codec<T> codec, Set<String> clusters, Consumer<String> notices) {
        this.kafka = kafka;
        this.name = name;
        this.codec = codec;
        this.clusters = clusters;
        this.notices = notices;
    }

    public String name() {
        return name;
    }

    /** How many records could not be read. */
    public long skipped() {
        return skipped.get();
    }

    /** The last revision of each record that is wanted and not withdrawn. The others take no memory. */
    public List<T> current(Predicate<T> wanted) {
        return current(this::read, wanted);
    }

    /** The same among the records that a lookup finds. */
    public List<T> current(Lookup lookup, Set<String> terms, Predicate<T> wanted) {
        return current((records, erased) -> find(lookup, terms, records, erased), wanted);
    }

    private List<T> current(BiConsumer<Consumer<T>, Consumer<String>> source, Predicate<T> wanted) {
        Map<String, T> current = new LinkedHashMap<>();
        source.accept(
                record -> current.compute(
                        record.get("id").toString(),
                        (id, old) -> record.get("status") != Status.withdrawn && wanted.test(record) ? record : null),
                current::remove);
        return List.copyOf(current.values());
    }

    /**
     * Reads every revision that the topic holds now.
     *
     * @param erased told the id of each record that an administrator erased with a tombstone
     */
    public void read(Consumer<T> records, Consumer<String> erased) {
        try (TopicReader reader = open()) {
            reader.readToEnd(decoding(records, erased));
        }
    }

    /** As {@link #read}, but only what a lookup in this topic finds. */
    public void find(Lookup lookup, Set<String> terms, Consumer<T> records, Consumer<String> erased) {
        toldOf = Math.max(toldOf, skipped.getAndSet(0));
        lookup.find(terms, decoding(records, erased));
    }

    Admin admin() {
        return kafka.admin();
    }

    public TopicReader open() {
        skipped.set(0);
        return new TopicReader(kafka, name);
    }

    public Consumer<ConsumerRecord<byte[], byte[]>> decoding(Consumer<T> records, Consumer<String> erased) {
        Consumer<ConsumerRecord<byte[], byte[]>> values = TopicReader.decoding(
                codec,
                record -> {
                    if (clusters.isEmpty()
                            || clusters.contains(record.get("cluster").toString())) {
                        records.accept(record);
                    }
                },
                problem -> {
                    if (skipped.incrementAndGet() > toldOf) {
                        notices.accept("skipped a record: " + problem);
                    }
                });
        return record -> {
            if (record.value() == null && record.key() != null) {
                erased.accept(new String(record.key(), StandardCharsets.UTF_8));
            } else {
                values.accept(record);
            }
        };
    }
}
