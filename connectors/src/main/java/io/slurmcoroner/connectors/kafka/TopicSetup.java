package io.slurmcoroner.connectors.kafka;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates the topics that are missing, or says how to. */
public final class TopicSetup {
    /** The longest stop that loses no line, and all that a rebuild can read. */
    public static final Duration LOG_RETENTION = Duration.ofDays(14);

    private static final Duration NEW_TOPIC_PATIENCE = Duration.ofSeconds(30);
    private static final Duration NEW_TOPIC_PAUSE = Duration.ofMillis(100);

    private static final Map<String, String> COMPACTED = Map.of("cleanup.policy", "compact");
    // Every cancel makes a record, so these topics would otherwise grow for ever.
    private static final Map<String, String> COMPACTED_FOR_90_DAYS = Map.of(
            "cleanup.policy",
            "compact,delete",
            "retention.ms",
            Long.toString(Duration.ofDays(90).toMillis()));
    // A shipper's wrong clock must neither be refused nor make retention delete a line at once.
    private static final Map<String, String> BY_ARRIVAL = Map.of("message.timestamp.type", "LogAppendTime");
    // Operators' notes exist nowhere else, so a rebuild of the state needs every one.
    private static final Map<String, String> FOR_EVER = Map.of("retention.ms", "-1", "retention.bytes", "-1");

    /** A topic as it should be made. */
    public record Wanted(String name, int partitions, Map<String, String> config) {}

    private TopicSetup() {}

    public static Wanted logs(Topics topics, int partitions) {
        Map<String, String> config = new HashMap<>(BY_ARRIVAL);
        config.put("retention.ms", Long.toString(LOG_RETENTION.toMillis()));
        return new Wanted(topics.logs(), partitions, config);
    }

    public static Wanted deadLetters(Topics topics) {
        return new Wanted(topics.deadLetters(), 1, BY_ARRIVAL);
    }

    public static Wanted notes(Topics topics) {
        return new Wanted(topics.notes(), 1, FOR_EVER);
    }

    /** What the service reads and writes. One partition each way out keeps a storm ahead of its members. */
    public static List<Wanted> service(Topics topics, int partitions) {
        return List.of(
                logs(topics, partitions),
                // One partition keeps the order of time in which history is shipped.
                new Wanted(topics.backfill(), 1, logs(topics, partitions).config()),
                new Wanted(topics.incidents(), 1, COMPACTED),
                new Wanted(topics.incidentsJson(), 1, COMPACTED),
                new Wanted(topics.kills(), 1, COMPACTED_FOR_90_DAYS),
                new Wanted(topics.killsJson(), 1, COMPACTED_FOR_90_DAYS),
                new Wanted(topics.refusals(), 1, COMPACTED_FOR_90_DAYS),
                new Wanted(topics.schemas(), 1, COMPACTED),
                new Wanted(topics.lookup(), 2, COMPACTED),
                notes(topics),
                deadLetters(topics));
    }

    /** New topics get the broker's default replication factor. */
    public static void ensure(Kafka kafka, List<Wanted> wanted) {
        try {
            create(kafka, wanted);
        } catch (NotYet e) {
            throw Failure.of(e.reason(), e);
        }
    }

    /**
     * Like {@link #ensure}, but waits as {@link Kafka#await} does: for a broker, and for someone else to create the
     * topics that this client may not.
     *
     * @return false if asked to stop meanwhile
     */
    public static boolean await(Kafka kafka, List<Wanted> wanted, BooleanSupplier stop) {
        return NotYet.retry(stop, () -> {
                    kafka.brokers();
                    create(kafka, wanted);
                })
                && kafka.await(stop, wanted.stream().map(Wanted::name).toArray(String[]::new));
    }

    private static void create(Kafka kafka, List<Wanted> wanted) throws NotYet {
        Set<String> present;
        try {
            present = kafka.ask(admin -> admin.listTopics().names());
        } catch (ExecutionException e) {
            throw new NotYet("cannot list the topics at " + kafka.bootstrapServers() + ": " + Kafka.rootMessage(e), e);
        }
        List<String> commands = new ArrayList<>();
        String why = "";
        for (Wanted topic : wanted) {
            try {
                if (!present.contains(topic.name())) {
                    kafka.ask(
                            admin -> admin.createTopics(List.of(request(topic))).all());
                    awaitLeaders(kafka, topic);
                }
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                    why = Kafka.rootMessage(e);
                    commands.add(command(kafka, topic));
                }
            }
        }
        if (!commands.isEmpty()) {
            throw new NotYet(
                    "topics are missing or hidden and cannot be created (" + why + "); have an administrator run:\n"
                            + String.join("\n", commands),
                    null);
        }
    }

    /**
     * A leader that is not ready refuses a producer's first batch and may then take its second. From then on the first
     * is out of sequence, and can never be delivered.
     */
    private static void awaitLeaders(Kafka kafka, Wanted topic) throws NotYet {
        Map<TopicPartition, OffsetSpec> partitions = IntStream.range(0, topic.partitions())
                .boxed()
                .collect(Collectors.toMap(each -> new TopicPartition(topic.name(), each), each -> OffsetSpec.latest()));
        long began = System.nanoTime();
        while (true) {
            try {
                // Unlike the question for offsets, this one logs no error at a broker that has not heard of the topic
                // yet.
                kafka.ask(admin -> admin.describeTopics(List.of(topic.name())).allTopicNames());
                kafka.ask(admin -> admin.listOffsets(partitions).all());
                return;
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof RetriableException)
                        || System.nanoTime() - began > NEW_TOPIC_PATIENCE.toNanos()) {
                    throw new NotYet(
                            "the new topic " + topic.name() + " has no leader yet: " + Kafka.rootMessage(e), e);
                }
                LockSupport.parkNanos(NEW_TOPIC_PAUSE.toNanos());
            }
        }
    }

    private static NewTopic request(Wanted topic) {
        return new NewTopic(topic.name(), Optional.of(topic.partitions()), Optional.empty()).configs(topic.config());
    }

    private static String command(Kafka kafka, Wanted topic) {
        StringBuilder command = new StringBuilder("  kafka-topics.sh --bootstrap-server " + kafka.bootstrapServers()
                + " --create --topic " + topic.name() + " --partitions " + topic.partitions());
        new TreeMap<>(topic.config()).forEach((key, value) -> command.append(" --config " + key + "=" + value));
        return command.toString();
    }
}
