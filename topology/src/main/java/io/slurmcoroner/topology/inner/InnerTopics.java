package io.slurmcoroner.topology.inner;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.topology.stream.TopologyOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TopicListing;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Looks at the topics and the group of one application id, before Kafka Streams has them. */
public final class InnerTopics implements AutoCloseable {
    // A transaction that a crash has left open times out after 30 s.
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration POLL = Duration.ofMillis(200);

    private final Map<String, Object> client;
    private final Admin admin;
    private final TopologyOptions options;

    public InnerTopics(Map<String, Object> client, TopologyOptions options) {
        this.client = client;
        admin = Admin.create(client);
        this.options = options;
    }

    /**
     * Returns whether the topic exists. Streams would refuse a changed {@code partitions} too, but only in the group,
     * and advise wiping the state.
     */
    public boolean requirePartitions(String topic) {
        Optional<TopicDescription> found = describe(topic);
        int present = found.map(description -> description.partitions().size()).orElse(options.partitions());
        if (present != options.partitions()) {
            throw Failure.usage("the state of " + options.applicationId() + " has " + present
                    + " partitions; set partitions = " + present
                    + ", or rebuild it under a new application-id as docs/operations.md says");
        }
        return found.isPresent();
    }

    private Optional<TopicDescription> describe(String topic) {
        return answer(
                        admin.describeTopics(List.of(topic)).allTopicNames(),
                        "look at the topic " + topic,
                        UnknownTopicOrPartitionException.class)
                .map(topics -> topics.get(topic));
    }

    /** None if there is no such topic. */
    List<TopicPartition> partitions(String topic) {
        return describe(topic).stream()
                .flatMap(found -> found.partitions().stream())
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
    }

    List<TopicPartition> partitions(Collection<String> topics) {
        return topics.stream().flatMap(topic -> partitions(topic).stream()).toList();
    }

    public Map<TopicPartition, Long> ends(Collection<String> topics) {
        return offsets(partitions(topics), OffsetSpec.latest());
    }

    /** How many offsets before these ends the group has not committed. */
    public long unread(Map<TopicPartition, Long> ends) {
        Map<TopicPartition, Long> places = new HashMap<>(offsets(ends.keySet(), OffsetSpec.earliest()));
        committed().forEach((partition, committed) -> {
            if (committed != null) {
                places.merge(partition, committed.offset(), Math::max);
            }
        });
        return ends.entrySet().stream()
                .mapToLong(end -> Math.max(0, end.getValue() - places.getOrDefault(end.getKey(), 0L)))
                .sum();
    }

    /** The time of the first record of each partition that has one. */
    Map<TopicPartition, Instant> oldestTimes(List<TopicPartition> partitions) {
        Map<TopicPartition, Instant> times = new HashMap<>();
        try (KafkaConsumer<byte[], byte[]> consumer = consumer()) {
            consumer.offsetsForTimes(partitions.stream().collect(Collectors.toMap(each -> each, each -> 0L)))
                    .forEach((partition, first) -> {
                        if (first != null) {
                            times.put(partition, Instant.ofEpochMilli(first.timestamp()));
                        }
                    });
        }
        return times;
    }

    /** As Streams would make a changelog. */
    public void createCompacted(String topic, int partitions, Optional<Short> replicas) {
        NewTopic changelog = new NewTopic(topic, Optional.of(partitions), replicas)
                .configs(Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
        var unused = answer(
                admin.createTopics(List.of(changelog)).all(), "create the topic " + topic, TopicExistsException.class);
    }

    public Optional<Short> replicasOf(String topic) {
        return describe(topic).map(description ->
                (short) description.partitions().get(0).replicas().size());
    }

    /** Whether any instance is in the group. */
    public boolean hasMembers() {
        String group = options.applicationId();
        return answer(
                        admin.describeConsumerGroups(List.of(group)).all(),
                        "look at the group " + group,
                        GroupIdNotFoundException.class)
                .map(groups -> !requireNonNull(groups.get(group)).members().isEmpty())
                .orElse(false);
    }

    public Map<TopicPartition, OffsetAndMetadata> committed() {
        String group = options.applicationId();
        return answer(
                        admin.listConsumerGroupOffsets(group, new ListConsumerGroupOffsetsOptions().requireStable(true))
                                .partitionsToOffsetAndMetadata(),
                        "read the offsets of the group " + group,
                        GroupIdNotFoundException.class)
                .orElse(Map.of());
    }

    /** An end counts what is not committed yet. */
    public Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec which) {
        Map<TopicPartition, OffsetSpec> wanted =
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which));
        return answer(
                        admin.listOffsets(wanted).all(),
                        "read the offsets of " + partitions,
                        UnknownTopicOrPartitionException.class)
                .orElse(Map.of())
                .entrySet()
                .stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().offset()));
    }

    /** Reads what is committed, from the group's offsets or else from the start. It may wait for open transactions to end. */
    public void read(
            String topic,
            Map<TopicPartition, OffsetAndMetadata> from,
            boolean awaitTransactions,
            Consumer<ConsumerRecord<byte[], byte[]>> work) {
        List<TopicPartition> partitions = partitions(topic);
        if (partitions.isEmpty()) {
            return;
        }
        try (KafkaConsumer<byte[], byte[]> consumer = consumer()) {
            consumer.assign(partitions);
            partitions.stream()
                    .filter(partition -> from.get(partition) != null)
                    .forEach(partition -> consumer.seek(
                            partition, requireNonNull(from.get(partition)).offset()));
            Map<TopicPartition, Long> ends =
                    awaitTransactions ? offsets(partitions, OffsetSpec.latest()) : consumer.endOffsets(partitions);
            long progressAt = System.nanoTime();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
                records.forEach(work);
                if (!records.nextOffsets().isEmpty()) {
                    progressAt = System.nanoTime();
                } else if (System.nanoTime() - progressAt > PATIENCE.toNanos()) {
                    throw Failure.of("cannot read " + topic + " to its end; check the brokers, and start again");
                }
            }
        }
    }

    private KafkaConsumer<byte[], byte[]> consumer() {
        Map<String, Object> properties = new HashMap<>(client);
        properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 50);
        return new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** The operator's properties override these. */
    public KafkaProducer<byte[], byte[]> producer(Map<String, Object> defaults) {
        Map<String, Object> properties = new HashMap<>(defaults);
        properties.putAll(client);
        return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** The ids of the topics with such names. */
    public Map<String, String> idsOf(Pattern names) {
        return answer(admin.listTopics().listings(), "list the topics", UnknownTopicOrPartitionException.class).stream()
                .flatMap(Collection::stream)
                .filter(topic -> names.matcher(topic.name()).matches())
                .collect(Collectors.toMap(
                        TopicListing::name, topic -> topic.topicId().toString()));
    }

    /** The group must have no members. */
    public void moveOffsets(Map<TopicPartition, Long> offsets) {
        Map<TopicPartition, OffsetAndMetadata> moved = new HashMap<>();
        offsets.forEach((partition, offset) -> moved.put(partition, new OffsetAndMetadata(offset)));
        var unused = answer(
                admin.alterConsumerGroupOffsets(options.applicationId(), moved).all(),
                "move the offsets of " + offsets.keySet(),
                UnknownMemberIdException.class);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    /** Empty if the call fails in the one way that is expected. */
    private static <T> Optional<T> answer(KafkaFuture<T> call, String what, Class<? extends KafkaException> expected) {
        try {
            return Optional.ofNullable(call.get());
        } catch (ExecutionException e) {
            if (expected.isInstance(e.getCause())) {
                return Optional.empty();
            }
            throw Failure.of(
                    "cannot " + what + " (" + Failure.rootMessage(e)
                            + "); docs/security.md lists the ACLs that the service needs",
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.of("interrupted while trying to " + what, e);
        }
    }
}
