package io.slurmcoroner.respond.store;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Elects one of the responders of a name: the member of their group that is given the state topic's first partition.
 * Fencing alone would be safe, but two responders would then take turns at throwing each other out.
 */
public final class LeaderElection implements AutoCloseable {
    private static final int SESSION_MS = 15_000;

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final TopicPartition token;
    private int grants;

    public LeaderElection(ResponderTopics topics) {
        token = new TopicPartition(topics.stateTopic(), 0);
        consumer = topics.kafka()
                .consumer(Map.of(
                        ConsumerConfig.GROUP_ID_CONFIG,
                        topics.name(),
                        ConsumerConfig.GROUP_PROTOCOL_CONFIG,
                        "classic",
                        ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                        SESSION_MS,
                        // The holder keeps the partition when a standby joins.
                        ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                        CooperativeStickyAssignor.class.getName()));
        consumer.subscribe(List.of(token.topic()), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
                consumer.pause(partitions);
                if (partitions.contains(token)) {
                    grants++;
                }
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
        });
    }

    /** Empty while another holds the lease; else a number that changes if it was lost and won again. */
    public OptionalInt poll(Duration wait) {
        consumer.poll(wait);
        return consumer.assignment().contains(token) ? OptionalInt.of(grants) : OptionalInt.empty();
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ofSeconds(5)));
    }
}
