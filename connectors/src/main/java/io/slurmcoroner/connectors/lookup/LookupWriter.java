package io.slurmcoroner.connectors.lookup;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.monitor.RepeatingTask;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.Status;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a topic of results, and lists its records in the lookup topic. It needs no transaction and no leader: what it
 * writes follows from committed records alone, and readers use a stretch only if all before it are there.
 */
public final class LookupWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LookupWriter.class);
    private static final Duration RETRY = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofSeconds(1);

    /** Then it starts again from what the lookup topic holds, which removes what has expired and mends what was lost. */
    private static final Duration SESSION = Duration.ofHours(1);

    // Nobody waits for a listing, so a fetch may gather several commits.
    private static final Map<String, Object> PATIENT = Map.of("fetch.min.bytes", 256 << 10);

    private final Kafka kafka;
    private final Listed listed;
    private final Lister lister;
    private final RepeatingTask task;
    private volatile boolean closed;
    private boolean warned;

    private interface Lister {
        /** @throws IllegalArgumentException if the value is no record of the topic's type */
        Listing list(long offset, byte[] value);
    }

    private LookupWriter(Kafka kafka, Listed listed, Lister lister) {
        this.kafka = kafka;
        this.listed = listed;
        this.lister = lister;
        task = new RepeatingTask("list " + listed.topic(kafka.topics()), RETRY, this::run);
    }

    /** The functions give the earliest and the latest time in an incident. */
    public static LookupWriter ofIncidents(
            Kafka kafka, Function<Incident, @Nullable Instant> first, Function<Incident, @Nullable Instant> last) {
        return new LookupWriter(kafka, Listed.INCIDENTS, (offset, value) -> {
            Incident incident = Codec.INCIDENTS.decode(value);
            Listing.Span span = new Listing.Span(
                    Listing.hashes(Set.of(incident.getCluster()))[0],
                    millis(first.apply(incident), Long.MAX_VALUE),
                    millis(last.apply(incident), Long.MIN_VALUE));
            return Listing.of(
                    offset,
                    incident.getId(),
                    LookupTerms.of(incident),
                    incident.getStatus() == Status.withdrawn ? null : span);
        });
    }

    public static LookupWriter ofKills(Kafka kafka) {
        return new LookupWriter(kafka, Listed.KILLS, (offset, value) -> {
            KillRecord kill = Codec.KILLS.decode(value);
            return Listing.of(offset, kill.getId(), LookupTerms.of(kill), null);
        });
    }

    private static long millis(@Nullable Instant time, long otherwise) {
        return time == null ? otherwise : time.toEpochMilli();
    }

    private void run() {
        KafkaConsumer<byte[], byte[]> consumer = kafka.consumer(PATIENT);
        KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of("linger.ms", 200));
        try {
            Lookup.listableId(kafka, consumer, listed).ifPresent(id -> new Session(consumer, producer, id).run());
        } catch (AuthorizationException e) {
            if (!warned) {
                LOG.warn(
                        "`status`, `node`, `ack` and `why` will read the whole past, since the service may not keep {};"
                                + " docs/security.md lists the ACLs",
                        kafka.topics().lookup());
            }
            warned = true;
        } catch (Failure | KafkaException e) {
            // The topology tells of an outage itself.
            LOG.debug("Listing stopped, and will go on", e);
        } finally {
            // An interrupt is the request to stop, and must not cut short the closing of the clients.
            Thread.interrupted();
            producer.close(Duration.ZERO);
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** The listing of one topic, for as long as it has one id. */
    private final class Session {
        private final KafkaConsumer<byte[], byte[]> consumer;
        private final KafkaProducer<byte[], byte[]> producer;
        private final Uuid id;
        private final TopicPartition source = new TopicPartition(listed.topic(kafka.topics()), 0);
        private final TopicPartition lookup = listed.lookup(kafka.topics());
        private final List<Listing> listings = new ArrayList<>();
        private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        private long from;
        private long next;

        Session(KafkaConsumer<byte[], byte[]> consumer, KafkaProducer<byte[], byte[]> producer, Uuid id) {
            this.consumer = consumer;
            this.producer = producer;
            this.id = id;
        }

        void run() {
            Stretches known = Stretches.read(consumer, lookup, source, id);
            known.stale().forEach(key -> send(key, null));
            from = known.listedTo();
            next = from;
            consumer.assign(List.of(source));
            consumer.seek(source, from);
            long began = System.nanoTime();
            while (!closed && System.nanoTime() - began < SESSION.toNanos()) {
                for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                    if (record.offset() < next) {
                        // The topic was made again or cut short, and the consumer has gone back to its start.
                        return;
                    }
                    closeStretchBefore(record.offset());
                    listings.add(listingOf(record));
                    next = record.offset() + 1;
                }
                if (failure.get() != null) {
                    throw failure.get() instanceof KafkaException refusal ? refusal : new KafkaException(failure.get());
                }
            }
            producer.flush();
        }

        private void closeStretchBefore(long offset) {
            long to = offset - offset % Stretch.OFFSETS;
            if (to > from && !listings.isEmpty()) {
                send(Stretches.key(id, to), Stretch.encode(from, to, listings));
                listings.clear();
                from = to;
            }
        }

        private Listing listingOf(ConsumerRecord<byte[], byte[]> record) {
            if (record.value() == null && record.key() != null) {
                return Listing.of(record.offset(), new String(record.key(), StandardCharsets.UTF_8), Set.of(), null);
            }
            try {
                return lister.list(record.offset(), record.value() == null ? new byte[0] : record.value());
            } catch (IllegalArgumentException unreadable) {
                return Listing.of(record.offset(), "offset " + record.offset(), Set.of(LookupTerms.UNREADABLE), null);
            }
        }

        private void send(String key, byte @Nullable [] value) {
            var unused = producer.send(
                    new ProducerRecord<>(
                            lookup.topic(), lookup.partition(), key.getBytes(StandardCharsets.UTF_8), value),
                    (stored, error) -> failure.compareAndSet(null, error));
        }
    }

    @Override
    public void close() {
        closed = true;
        task.close();
    }
}
