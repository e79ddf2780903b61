package io.slurmcoroner.connectors.follow;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.monitor.RepeatingTask;
import io.slurmcoroner.engine.feed.FeedState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.jspecify.annotations.Nullable;

/** Finds out whether Kafka, the service and the clusters' logs and polls are alive. To a consumer, all look alike. */
public final class FeedWatch implements AutoCloseable {
    static final int PATIENCE_MS = 5000;

    private static final int GLANCE_MS = 100;

    /** So little history is soon loaded, and worth the wait. */
    private static final int SHORT_BACKFILL = 10_000;

    private static final Duration PAUSE = Duration.ofSeconds(2);

    private final Kafka kafka;
    private final String group;
    private final LogArrivals arrivals;
    private final Duration stallAfter;
    private final Map<TopicPartition, Waiting> waiting = new HashMap<>();
    private volatile FeedState state = new FeedState.Unchecked();
    private Instant answeredAt = Instant.now();
    private @Nullable Admin admin;
    private @Nullable RepeatingTask task;

    /** Lines have waited behind this offset since then. */
    private record Waiting(long committed, Instant since) {}

    /**
     * @param group the service's consumer group
     * @param stallAfter how long lines may wait with the service not moving
     */
    public FeedWatch(Kafka kafka, String group, LogArrivals arrivals, Duration stallAfter) {
        this.kafka = kafka;
        this.group = group;
        this.arrivals = arrivals;
        this.stallAfter = stallAfter;
    }

    /** From now on it checks every few seconds. */
    public FeedWatch start() {
        task = new RepeatingTask("feed watch", PAUSE, this::check);
        return this;
    }

    /** What the last check found. */
    public FeedState state() {
        return state;
    }

    /** Looks once, which takes some seconds if Kafka is away or the service is behind. */
    public FeedState check() {
        Instant now = Instant.now();
        try {
            if (admin == null) {
                admin = kafka.admin();
            }
            admin.describeCluster(new DescribeClusterOptions().timeoutMs(PATIENCE_MS))
                    .nodes()
                    .get();
            FeedState.Arrivals arrived = arrivals.look(now);
            state = service(admin, arrived, now);
            answeredAt = now;
        } catch (ExecutionException | KafkaException e) {
            waiting.clear();
            state = new FeedState.KafkaAway(kafka.bootstrapServers(), answeredAt);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return state;
    }

    private FeedState.KafkaThere service(Admin client, FeedState.@Nullable Arrivals arrived, Instant now)
            throws ExecutionException, InterruptedException {
        try {
            List<MemberDescription> members = members(client);
            boolean running = !members.isEmpty();
            Map<TopicPartition, Long> committed = new HashMap<>(committed(client));
            Set<TopicPartition> read = new HashSet<>(arrivals.ends().keySet());
            // Offsets outlive a topic's use, as on the inner topics of an earlier release.
            members.stream()
                    .flatMap(member -> member.assignment().topicPartitions().stream())
                    .filter(each -> committed.containsKey(each) || isBackfill(each))
                    .forEach(read::add);
            Map<TopicPartition, Long> starts = offsets(client, read, OffsetSpec.earliest());
            Map<TopicPartition, Long> ends = new HashMap<>(offsets(client, read, OffsetSpec.latest()));
            Map<TopicPartition, Long> history = new HashMap<>(ends);
            history.keySet().removeIf(each -> !isBackfill(each));
            ends.keySet().removeAll(history.keySet());
            boolean isShort = behind(starts, committed, history) <= SHORT_BACKFILL;
            // Some records are always under way, so only those count that still wait a little later.
            long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MS);
            while (running
                    && (behind(starts, committed, ends) > 0 || (isShort && behind(starts, committed, history) > 0))
                    && deadline - System.nanoTime() > 0) {
                TimeUnit.MILLISECONDS.sleep(GLANCE_MS);
                committed.putAll(committed(client));
            }
            boolean stalled = isStalled(running ? committed : Map.of(), now);
            FeedState.ServiceState service = !running
                    ? FeedState.ServiceState.STOPPED
                    : stalled ? FeedState.ServiceState.STALLED : FeedState.ServiceState.RUNNING;
            return new FeedState.KafkaThere(
                    group, service, behind(starts, committed, ends), arrived, behind(starts, committed, history));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException) {
                return new FeedState.KafkaThere(group, FeedState.ServiceState.HIDDEN, 0, arrived);
            }
            throw e;
        }
    }

    private boolean isBackfill(TopicPartition partition) {
        return partition.topic().equals(kafka.topics().backfill());
    }

    private List<MemberDescription> members(Admin client) throws ExecutionException, InterruptedException {
        try {
            return client
                    .describeConsumerGroups(List.of(group), new DescribeConsumerGroupsOptions().timeoutMs(PATIENCE_MS))
                    .all()
                    .get()
                    .values()
                    .stream()
                    .flatMap(each -> each.members().stream())
                    .toList();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof GroupIdNotFoundException) {
                return List.of();
            }
            throw e;
        }
    }

    /** Also in the service's inner topics, as far as this client may describe them. */
    private Map<TopicPartition, Long> committed(Admin client) throws ExecutionException, InterruptedException {
        return client
                .listConsumerGroupOffsets(group, new ListConsumerGroupOffsetsOptions().timeoutMs(PATIENCE_MS))
                .partitionsToOffsetAndMetadata()
                .get()
                .entrySet()
                .stream()
                .filter(each -> each.getValue() != null)
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().offset()));
    }

    private static Map<TopicPartition, Long> offsets(Admin client, Set<TopicPartition> partitions, OffsetSpec which)
            throws ExecutionException, InterruptedException {
        return client
                .listOffsets(
                        partitions.stream().collect(Collectors.toMap(each -> each, each -> which)),
                        new ListOffsetsOptions(IsolationLevel.READ_COMMITTED).timeoutMs(PATIENCE_MS))
                .all()
                .get()
                .entrySet()
                .stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().offset()));
    }

    /** The last offset may be only the marker of a transaction, so one alone does not count. */
    private static long behind(
            Map<TopicPartition, Long> starts, Map<TopicPartition, Long> committed, Map<TopicPartition, Long> ends) {
        return ends.entrySet().stream()
                .mapToLong(end -> end.getValue()
                        - Math.max(starts.getOrDefault(end.getKey(), 0L), committed.getOrDefault(end.getKey(), 0L)))
                .filter(records -> records > 1)
                .sum();
    }

    private boolean isStalled(Map<TopicPartition, Long> offsets, Instant now) {
        Map<TopicPartition, Waiting> before = Map.copyOf(waiting);
        waiting.clear();
        arrivals.ends().forEach((partition, end) -> {
            Long committed = offsets.get(partition);
            // The last offset may be only the marker of a shipper's transaction.
            if (committed != null && committed < end - 1) {
                Waiting known = before.get(partition);
                boolean unmoved = known != null && known.committed == committed;
                waiting.put(partition, unmoved ? known : new Waiting(committed, now));
            }
        });
        return waiting.values().stream()
                .anyMatch(each -> each.since.plus(stallAfter).isBefore(now));
    }

    @Override
    public void close() {
        if (task != null) {
            task.close();
        }
        arrivals.close();
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }
}
