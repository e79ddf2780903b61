package io.slurmcoroner.bench.process;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.Failure;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** What the brokers themselves say. While they cannot answer, a question has the answer "no" or none. */
public final class Observer implements AutoCloseable {
    private final Admin admin;
    private final String logs;

    /** How far an application has committed the log topic, and how far that goes. */
    public record Position(long committed, long end) {
        public long pending() {
            return end - committed;
        }
    }

    public Observer(Kafka kafka) {
        admin = kafka.admin();
        logs = kafka.topics().logs();
    }

    public boolean seesBrokers(int count) {
        return answer(admin.describeCluster().nodes())
                .filter(nodes -> nodes.size() == count)
                .isPresent();
    }

    public boolean allReplicasInSync() {
        return answer(admin.listTopics(new ListTopicsOptions().listInternal(true))
                        .names())
                .flatMap(names -> answer(admin.describeTopics(names).allTopicNames()))
                .filter(topics -> topics.values().stream()
                        .flatMap(topic -> topic.partitions().stream())
                        .allMatch(partition ->
                                partition.isr().size() == partition.replicas().size()))
                .isPresent();
    }

    public boolean noTransactionIsOpen() {
        var open = new ListTransactionsOptions()
                .filterStates(List.of(TransactionState.ONGOING, TransactionState.PREPARE_COMMIT));
        return answer(admin.listTransactions(open).all())
                .filter(Collection::isEmpty)
                .isPresent();
    }

    /** The end is read first, so that what is pending was so when this returns. */
    public Optional<Position> position(String application) {
        return end().flatMap(end -> answer(
                        admin.listConsumerGroupOffsets(application).partitionsToOffsetAndMetadata())
                .map(offsets -> offsets.entrySet().stream()
                        .filter(each -> each.getKey().topic().equals(logs) && each.getValue() != null)
                        .mapToLong(each -> each.getValue().offset())
                        .sum())
                .map(committed -> new Position(committed, end)));
    }

    public boolean hasCommittedAll(String application) {
        return position(application).filter(position -> position.pending() <= 0).isPresent();
    }

    /** Backfill and the topics between the stages too. A partition's last offset may be only a transaction's marker. */
    public boolean hasReadEverything(String application) {
        Map<TopicPartition, OffsetAndMetadata> committed = answer(
                        admin.listConsumerGroupOffsets(application).partitionsToOffsetAndMetadata())
                .orElse(Map.of());
        Map<TopicPartition, OffsetSpec> read =
                committed.keySet().stream().collect(Collectors.toMap(each -> each, each -> OffsetSpec.latest()));
        return !read.isEmpty()
                && answer(admin.listOffsets(read).all())
                        .filter(ends -> ends.entrySet().stream()
                                .allMatch(end -> requireNonNull(committed.get(end.getKey()))
                                                .offset()
                                        >= end.getValue().offset() - 1))
                        .isPresent();
    }

    private Optional<Long> end() {
        return answer(admin.describeTopics(List.of(logs)).allTopicNames())
                .map(topics -> requireNonNull(topics.get(logs)).partitions().stream()
                        .collect(Collectors.toMap(
                                each -> new TopicPartition(logs, each.partition()), each -> OffsetSpec.latest())))
                .flatMap(partitions -> answer(admin.listOffsets(partitions).all()))
                .map(ends ->
                        ends.values().stream().mapToLong(end -> end.offset()).sum());
    }

    /** Deletes topics, and returns when they are gone. */
    public void deleteTopics(Predicate<String> which) {
        Wait.until(
                "topics to be deleted",
                () -> answer(admin.listTopics().names())
                        .map(names -> names.stream().filter(which).toList())
                        .filter(left -> answer(admin.deleteTopics(left).all().thenApply(none -> left))
                                        .isPresent()
                                && left.isEmpty())
                        .isPresent());
    }

    private static <T> Optional<T> answer(KafkaFuture<T> future) {
        try {
            return Optional.ofNullable(future.get(5, TimeUnit.SECONDS));
        } catch (ExecutionException | TimeoutException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.of("interrupted", e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
