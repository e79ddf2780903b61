package io.slurmcoroner.topology.inner;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.topology.metrics.StreamMeters;
import io.slurmcoroner.topology.stream.CoronerTopology;
import io.slurmcoroner.topology.stream.TopicOutbox;
import io.slurmcoroner.topology.stream.TopologyOptions;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Withdraws what an earlier application id published and this one does not give, once this one has caught up. At its
 * first start it notes where the public topics end, so a record whose last revision lies before that is an old one.
 */
public final class Rebuild {
    private static final Logger LOG = LoggerFactory.getLogger(Rebuild.class);
    private static final byte[] KEY = "ends".getBytes(StandardCharsets.UTF_8);

    private final TopologyOptions options;
    private final InnerTopics inner;
    private final String markTopic;

    public Rebuild(TopologyOptions options, InnerTopics inner) {
        this.options = options;
        this.inner = inner;
        markTopic = options.applicationId() + "-rebuild";
    }

    /** Call it before the topology starts. Returns whether old records wait for {@link #withdraw}. */
    public boolean begin() {
        // The ends come first: if there is no state after that, no instance of this id has written before them.
        Map<TopicPartition, Long> ends = inner.ends(
                List.of(options.topics().incidents(), options.topics().kills()));
        boolean isNew = inner.partitions(options.changelog(CoronerTopology.CORRELATE_STORE))
                .isEmpty();
        if (!isNew || ends.values().stream().allMatch(end -> end == 0)) {
            return !oldEnds().isEmpty();
        }
        String text = ends.entrySet().stream()
                .map(end -> end.getKey().topic() + " " + end.getKey().partition() + " " + end.getValue())
                .collect(Collectors.joining("\n"));
        inner.createCompacted(markTopic, 1, Optional.empty());
        try (KafkaProducer<byte[], byte[]> producer = producer()) {
            commit(producer, List.of(new ProducerRecord<>(markTopic, KEY, text.getBytes(StandardCharsets.UTF_8))));
        }
        LOG.info(
                "Rebuilding as {}; old records that it does not give are withdrawn once it has caught up",
                options.applicationId());
        return true;
    }

    /** Returns once all that is in the input now has been through every stage. */
    public void awaitInput(Duration pause) throws InterruptedException {
        List<String> toSessionize = List.of(options.hopTopic(CoronerTopology.TO_SESSIONIZE));
        List<String> toCorrelate = List.of(options.hopTopic(CoronerTopology.TO_CORRELATE));
        // Sessionize also writes to its own hop.
        for (Collection<String> topics :
                List.of(inner.idsOf(options.inputs()).keySet(), toSessionize, toSessionize, toCorrelate)) {
            Map<TopicPartition, Long> ends = inner.ends(topics);
            while (inner.unread(ends) > 0) {
                Thread.sleep(pause.toMillis());
            }
        }
    }

    /** A resolved incident stays unless the log topics still hold its time: it may be all that is left of that time. */
    public void withdraw(StreamMeters meters) {
        Map<TopicPartition, Long> oldEnds = oldEnds();
        if (oldEnds.isEmpty()) {
            return;
        }
        Instant wholeFrom = logsAreWholeFrom();
        TopicOutbox outbox = new TopicOutbox(options, meters, "correlate");
        try (KafkaProducer<byte[], byte[]> producer = producer()) {
            Runnable flush = () -> {
                List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
                outbox.drain(output -> records.add(output.toProducerRecord()));
                commit(producer, records);
            };
            int incidents = new Leftovers<>(inner, options.topics().incidents(), Codec.INCIDENTS)
                    .withdraw(
                            oldEnds,
                            old -> old.getStatus() == Status.open
                                    || (old.getStartedAt() != null
                                            && old.getStartedAt().isAfter(wholeFrom)),
                            outbox::send,
                            flush);
            int kills = new Leftovers<>(inner, options.topics().kills(), Codec.KILLS)
                    .withdraw(oldEnds, old -> old.getStatus() == Status.open, outbox::send, flush);
            commit(producer, List.of(new ProducerRecord<>(markTopic, KEY, new byte[0])));
            LOG.info(
                    "The rebuild has caught up, and withdrew {} and {} that it no longer gives",
                    Text.count(incidents, "incident"),
                    Text.count(kills, "kill record"));
        }
    }

    private Instant logsAreWholeFrom() {
        List<TopicPartition> logs =
                inner.partitions(inner.idsOf(options.topics().allLogs()).keySet());
        Map<TopicPartition, Instant> oldest = inner.oldestTimes(logs);
        Instant now = Instant.now();
        // A cluster's own topic may be younger than the others.
        Map<String, Instant> byTopic = new HashMap<>();
        oldest.forEach((partition, time) -> byTopic.merge(partition.topic(), time, (a, b) -> a.isBefore(b) ? a : b));
        Instant from = byTopic.values().stream().max(Instant::compareTo).orElse(now);
        for (Map.Entry<TopicPartition, Long> start :
                inner.offsets(logs, OffsetSpec.earliest()).entrySet()) {
            // An old record's time may be that of a wrong zone.
            Instant kept = oldest.getOrDefault(start.getKey(), now).plus(Duration.ofHours(26));
            from = start.getValue() > 0 && kept.isAfter(from) ? kept : from;
        }
        return from;
    }

    /** Empty if there is no rebuild, or it is over. */
    private Map<TopicPartition, Long> oldEnds() {
        Map<TopicPartition, Long> ends = new HashMap<>();
        inner.read(markTopic, Map.of(), false, record -> {
            ends.clear();
            new String(record.value(), StandardCharsets.UTF_8)
                    .lines()
                    .map(line -> line.split(" ", -1))
                    .forEach(words ->
                            ends.put(new TopicPartition(words[0], Integer.parseInt(words[1])), Long.valueOf(words[2])));
        });
        return ends;
    }

    private KafkaProducer<byte[], byte[]> producer() {
        // An id of its own, since instances that start together must not fence each other.
        KafkaProducer<byte[], byte[]> producer =
                inner.producer(Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, markTopic + "-" + Uuid.randomUuid()));
        try {
            producer.initTransactions();
            return producer;
        } catch (KafkaException e) {
            producer.close(Duration.ZERO);
            throw e;
        }
    }

    private static void commit(KafkaProducer<byte[], byte[]> producer, List<ProducerRecord<byte[], byte[]>> records) {
        producer.beginTransaction();
        for (ProducerRecord<byte[], byte[]> record : records) {
            // A send that fails also fails the commit.
            var unused = producer.send(record);
        }
        producer.commitTransaction();
    }
}
