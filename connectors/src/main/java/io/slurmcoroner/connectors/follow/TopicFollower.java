package io.slurmcoroner.connectors.follow;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.monitor.RepeatingTask;
import io.slurmcoroner.input.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Reads a topic from its start and then follows it. It outlasts a broker or a topic that is not there. */
public final class TopicFollower<T extends SpecificRecordBase> implements AutoCloseable {
    private static final Duration RETRY = Duration.ofSeconds(2);

    private final ResultTopic<T> topic;
    private final Consumer<ConsumerRecord<byte[], byte[]>> records;
    private final Runnable afresh;
    private final RepeatingTask task;
    private @Nullable Uuid topicId;
    private volatile @Nullable String problem;
    private volatile boolean closed;

    /**
     * After a failure it starts over, so a revision can come again.
     *
     * @param afresh told that the topic is gone or is another of the same name, so that what was read no longer holds
     */
    public TopicFollower(ResultTopic<T> topic, Consumer<T> records, Consumer<String> erased, Runnable afresh) {
        this.afresh = afresh;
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
        Admin admin = null;
        try {
            admin = topic.admin();
            forgetIfReplaced(admin);
            try (TopicReader reader = topic.open()) {
                read(reader, admin);
            }
        } catch (RuntimeException e) {
            problem = "Cannot read " + topic.name() + ": "
                    + (e instanceof Failure ? e.getMessage() : Kafka.rootMessage(e));
            if (!(e instanceof Failure || e instanceof KafkaException)) {
                throw e;
            }
        } finally {
            if (admin != null) {
                admin.close(Duration.ZERO);
            }
        }
    }

    /** A consumer goes on in silence when its topic is made again, and only the topic's id tells. */
    private boolean forgetIfReplaced(Admin admin) {
        Uuid now = topicId;
        try {
            now = requireNonNull(admin.describeTopics(
                                    List.of(topic.name()), new DescribeTopicsOptions().timeoutMs(FeedWatch.PATIENCE_MS))
                            .allTopicNames()
                            .get()
                            .get(topic.name()))
                    .topicId();
        } catch (ExecutionException e) {
            // While Kafka is away, what was read is the best that is known.
            now = e.getCause() instanceof UnknownTopicOrPartitionException ? null : now;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        boolean replaced = topicId != null && !topicId.equals(now);
        topicId = now;
        if (replaced) {
            problem = stillReading();
            afresh.run();
        }
        return replaced;
    }

    private void read(TopicReader reader, Admin admin) {
        try {
            problem = stillReading();
            reader.readToEnd(records);
            problem = null;
            while (!closed && !forgetIfReplaced(admin)) {
                long until = System.nanoTime() + RETRY.toNanos();
                while (!closed && until - System.nanoTime() > 0) {
                    reader.poll(records);
                }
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
