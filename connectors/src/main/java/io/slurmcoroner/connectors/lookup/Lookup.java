package io.slurmcoroner.connectors.lookup;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.RawRecords;
import io.slurmcoroner.connectors.kafka.TopicReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * Finds records in a topic without reading its past. The lookup topic only saves time: whatever it does not list,
 * because it is behind, missing or hidden from this client, is read in full.
 */
public final class Lookup implements AutoCloseable {
    // A seek throws away what was fetched, and waits for the fetch that is under way.
    private static final Map<String, Object> SMALL_FETCHES =
            Map.of("max.partition.fetch.bytes", 256 << 10, "max.poll.records", 100, "fetch.max.wait.ms", 20);

    /** It is quicker to read on through so many records than to seek. */
    private static final int NEAR = 200;

    private static final Duration POLL = Duration.ofMillis(100);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final List<TopicPartition> partitions;
    private final Stretches stretches;

    public Lookup(Kafka kafka, Listed listed) {
        consumer = kafka.consumer(SMALL_FETCHES);
        try {
            partitions = TopicReader.partitions(kafka, consumer, listed.topic(kafka.topics()));
            stretches = stretches(kafka, listed);
            consumer.assign(partitions);
        } catch (RuntimeException e) {
            consumer.close();
            throw e;
        }
    }

    private Stretches stretches(Kafka kafka, Listed listed) {
        try {
            Optional<Uuid> id = listableId(kafka, consumer, listed);
            return id.isEmpty()
                    ? Stretches.NONE
                    : Stretches.read(consumer, listed.lookup(kafka.topics()), partitions.get(0), id.get());
        } catch (AuthorizationException hidden) {
            return Stretches.NONE;
        }
    }

    /** The listed topic's id, if both topics are there and have the partitions that the service gives them. */
    static Optional<Uuid> listableId(Kafka kafka, KafkaConsumer<?, ?> consumer, Listed listed) {
        TopicPartition lookup = listed.lookup(kafka.topics());
        String topic = listed.topic(kafka.topics());
        return consumer.partitionsFor(topic).size() == 1
                        && consumer.partitionsFor(lookup.topic()).size() > lookup.partition()
                ? kafka.idOf(topic)
                : Optional.empty();
    }

    /** Whether {@link #find} hands over the whole topic, whatever is asked for. */
    public boolean findsEverything() {
        return stretches.unbroken().isEmpty();
    }

    /**
     * Hands over the last revision of every record that is listed under one of these {@link LookupTerms}. Other records
     * and earlier revisions come too, in the topic's order, so the caller still has to choose.
     */
    public void find(Collection<String> terms, Consumer<ConsumerRecord<byte[], byte[]>> records) {
        if (findsEverything()) {
            consumer.seekToBeginning(partitions);
        } else {
            readAt(offsetsOf(terms), records);
            consumer.seek(partitions.get(0), stretches.listedTo());
        }
        // The end is taken last: where compaction has removed a revision meanwhile, the next one then lies before it.
        RawRecords.readTo(consumer, consumer.endOffsets(partitions), records);
    }

    /** After a find, waits briefly for what has been published since. */
    public void poll(Consumer<ConsumerRecord<byte[], byte[]>> records) {
        consumer.poll(POLL).forEach(records);
    }

    private NavigableSet<Long> offsetsOf(Collection<String> terms) {
        List<String> all = new ArrayList<>(terms);
        all.add(LookupTerms.UNREADABLE);
        int[] wanted = Listing.hashes(all);
        Map<Long, Long> byId = new HashMap<>();
        stretches.forEach(listing -> {
            if (listing.isUnderAny(wanted)) {
                byId.put(listing.id(), listing.offset());
            } else if (!byId.isEmpty()) {
                byId.remove(listing.id());
            }
        });
        NavigableSet<Long> offsets = new TreeSet<>(byId.values());
        if (terms.contains(LookupTerms.FIRST_AND_LAST)) {
            firstAndLast().forEach(listing -> offsets.add(listing.offset()));
        }
        return offsets;
    }

    private List<Listing> firstAndLast() {
        Map<Long, Listing> standing = new HashMap<>();
        stretches.forEach(
                listing -> standing.compute(listing.id(), (id, old) -> listing.span() == null ? null : listing));
        Map<Integer, Listing> first = new HashMap<>();
        Map<Integer, Listing> last = new HashMap<>();
        for (Listing listing : standing.values()) {
            int cluster = span(listing).cluster();
            first.merge(cluster, listing, (a, b) -> span(b).first() < span(a).first() ? b : a);
            last.merge(cluster, listing, Lookup::later);
        }
        List<Listing> both = new ArrayList<>(first.values());
        both.addAll(last.values());
        return both;
    }

    /** Of equals, the one that a reader of the whole topic would meet last. */
    private static Listing later(Listing a, Listing b) {
        int order = Long.compare(span(a).last(), span(b).last());
        return (order != 0 ? order : Long.compare(a.offset(), b.offset())) > 0 ? a : b;
    }

    private static Listing.Span span(Listing listing) {
        return requireNonNull(listing.span());
    }

    private void readAt(NavigableSet<Long> offsets, Consumer<ConsumerRecord<byte[], byte[]>> records) {
        TopicPartition partition = partitions.get(0);
        long position = -1;
        for (Long next = offsets.ceiling(0L); next != null; next = offsets.ceiling(position)) {
            if (position < 0 || next - position > NEAR) {
                consumer.seek(partition, next);
            }
            RawRecords.readTo(consumer, Map.of(partition, next + 1), record -> {
                if (offsets.contains(record.offset())) {
                    records.accept(record);
                }
            });
            position = consumer.position(partition);
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
