package io.slurmcoroner.respond.store;

import io.slurmcoroner.connectors.kafka.DeadLetters;
import io.slurmcoroner.respond.state.SkippedOffset;
import io.slurmcoroner.respond.state.StateChanges;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Stores state and audit in one transaction. Opening a writer fences the one before it, and every command needs a
 * commit first, so even a responder that has not noticed the loss of its lease cannot act.
 */
public final class StateWriter implements AutoCloseable {
    private final ResponderTopics topics;
    private final KafkaProducer<byte[], byte[]> producer;

    public StateWriter(ResponderTopics topics) {
        this.topics = topics;
        producer = topics.kafka().producer(Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, topics.name()));
        try {
            producer.initTransactions();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public void commit(StateChanges changes) {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        changes.entries().forEach((key, entry) -> records.add(topics.record(key, entry)));
        changes.audits().forEach(audit -> records.add(topics.record(audit)));
        commit(records);
    }

    public void deadLetter(ConsumerRecord<byte[], byte[]> record, String reason) {
        SkippedOffset skipped = new SkippedOffset(record.partition(), record.offset());
        commit(List.of(
                DeadLetters.of(
                        record, "respond", reason, topics.kafka().topics().deadLetters()),
                topics.record(skipped.key(), Optional.of(skipped))));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the commit fails if a send did
    private void commit(List<ProducerRecord<byte[], byte[]>> records) {
        producer.beginTransaction();
        for (ProducerRecord<byte[], byte[]> record : records) {
            producer.send(record);
        }
        producer.commitTransaction();
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(5));
    }
}
