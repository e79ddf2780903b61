package io.slurmcoroner.connectors.follow;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.input.Failure;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Reads a topic from its start and then follows it. It outlasts a broker or a topic that is not there. */
public final class TopicFollower<T extends SpecificRecordBase> implements AutoCloseable {
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final ResultTopic<T> topic;
    private final Consumer<ConsumerRecord<byte[], byte[]>> records;
    private final RepeatingTask task;
    private volatile @Nullable String problem;
    private volatile boolean closed;

    /** After a failure it starts over, so a revision can come again. */
    public TopicFollower(ResultTopic<T> topic, Consumer<T> records, Consumer<String> erased) {
        this.topic = topic;
        this.records = topic.decoding(records, erased);
        problem = stillReading();
        task = new RepeatingTask("follow " + topic.name(), RETRY, this::follow);
    }

    /** Why its reader does not have all that the topic holds; empty once it does. */
    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    private String stillReading() {
        return "Still reading " + topic.name() + ", so some records are missing.";
    }

    private void follow() {
        try (TopicReader reader = topic.open()) {
            read(reader);
        } catch (RuntimeException e) {
            problem = "Cannot read " + topic.name() + ": "
                    + (e instanceof Failure ? e.getMessage() : Kafka.rootMessage(e));
            if (!(e instanceof Failure || e instanceof KafkaException)) {
                throw e;
            }
        }
    }

    private void read(TopicReader reader) {
        try {
            problem = stillReading();
            reader.readToEnd(records);
            problem = null;
            while (!closed) {
                reader.poll(records);
            }
        } finally {
            // An interrupt is the request to stop, and must not cut short the closing of the reader.
            Thread.interrupted();
        }
    }

    @Override
    public void close() {
        closed = true;
        task.close();
    }
}
