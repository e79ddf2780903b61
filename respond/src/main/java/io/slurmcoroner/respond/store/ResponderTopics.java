package io.slurmcoroner.respond.store;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.respond.decide.Latches;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.Latch;
import io.slurmcoroner.respond.state.LatchLift;
import io.slurmcoroner.respond.state.StateEntry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A responder's two topics: its state, compacted, and its audit record.
 *
 * @param name also its consumer group and its transactional id
 */
public record ResponderTopics(Kafka kafka, String name) {
    private static final Duration KEEP_AUDIT = Duration.ofDays(400);
    private static final long MAX_AUDIT_BYTES = 1L << 30;

    /** Responders with different instance names keep apart; those with the same one stand in for each other. */
    public static ResponderTopics of(Kafka kafka, Optional<String> instance) {
        return new ResponderTopics(
                kafka,
                kafka.topics().prefix() + ".respond"
                        + instance.map(text -> "-" + text).orElse(""));
    }

    public String stateTopic() {
        return name + ".state";
    }

    public String auditTopic() {
        return name + ".audit";
    }

    public List<TopicSetup.Wanted> wanted() {
        return List.of(
                new TopicSetup.Wanted(stateTopic(), 1, Map.of("cleanup.policy", "compact")),
                new TopicSetup.Wanted(
                        auditTopic(),
                        1,
                        Map.of(
                                "retention.ms", Long.toString(KEEP_AUDIT.toMillis()),
                                "retention.bytes", Long.toString(MAX_AUDIT_BYTES))));
    }

    /** The entries as they stand at the end of what the reader has left. */
    public Collection<StateEntry> read(TopicReader state) {
        Map<String, Optional<ConsumerRecord<byte[], byte[]>>> last = new LinkedHashMap<>();
        state.readToEnd(record -> {
            String key = record.key() == null ? "" : new String(record.key(), StandardCharsets.UTF_8);
            last.put(key, Optional.of(record).filter(each -> each.value() != null));
        });
        return last.values().stream().flatMap(Optional::stream).map(this::entry).toList();
    }

    /** To skip an entry could repeat a command or drop a latch, so an unreadable one stops the responder. */
    private StateEntry entry(ConsumerRecord<byte[], byte[]> record) {
        try {
            return StateJson.read(record.value(), StateEntry.class);
        } catch (IOException e) {
            throw Failure.of(
                    stateTopic() + " offset " + record.offset() + " is damaged or of a later release;"
                            + " run that release, or write a tombstone for the record's key",
                    e);
        }
    }

    /** Hands on the audit record, oldest first. */
    public void readAudit(Consumer<AuditRecord> audits, Consumer<String> skipped) {
        try (TopicReader reader = open(auditTopic())) {
            reader.readToEnd(record -> {
                try {
                    audits.accept(
                            StateJson.read(record.value() == null ? new byte[0] : record.value(), AuditRecord.class));
                } catch (IOException e) {
                    skipped.accept(auditTopic() + " offset " + record.offset() + " is not an audit record");
                }
            });
        }
    }

    /**
     * Lifts the cluster's latch, and returns it; empty if it was not shut. This writes outside any transaction, since
     * the responder's transactional id would fence the responder.
     */
    public Optional<Latch> lift(String cluster, String person, Instant now) {
        Optional<Latch> shut;
        try (TopicReader state = open(stateTopic())) {
            shut = new Latches(read(state)).shut(cluster);
        }
        shut.ifPresent(latch -> {
            LatchLift lift = new LatchLift(cluster, latch.lastStorm());
            try (var producer = kafka.producer(Map.of())) {
                producer.send(record(AuditRecord.of(now, "lifted", latch, "by " + person)))
                        .get();
                producer.send(record(lift.key(), Optional.of(lift))).get();
            } catch (ExecutionException e) {
                throw Failure.of("the latch stays, as Kafka did not take the lift: " + e.getMessage(), e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Failure.of("interrupted while lifting the latch", e);
            }
        });
        return shut;
    }

    private TopicReader open(String topic) {
        if (!kafka.has(topic)) {
            throw Failure.of("there is no topic " + topic
                    + ", so no such responder has run; check the settings topic-prefix and respond.name");
        }
        return new TopicReader(kafka, topic);
    }

    ProducerRecord<byte[], byte[]> record(String key, Optional<StateEntry> entry) {
        return new ProducerRecord<>(
                stateTopic(),
                0,
                key.getBytes(StandardCharsets.UTF_8),
                entry.map(StateJson::write).orElse(null));
    }

    ProducerRecord<byte[], byte[]> record(AuditRecord audit) {
        return new ProducerRecord<>(
                auditTopic(), 0, audit.cluster().getBytes(StandardCharsets.UTF_8), StateJson.write(audit));
    }
}
