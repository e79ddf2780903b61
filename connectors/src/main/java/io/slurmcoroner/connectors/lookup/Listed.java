package io.slurmcoroner.connectors.lookup;

import io.slurmcoroner.schemas.Topics;
import org.apache.kafka.common.TopicPartition;

/** The topics in which records can be looked up. Each has its own partition of the lookup topic. */
public enum Listed {
    INCIDENTS,
    KILLS;

    String topic(Topics topics) {
        return this == INCIDENTS ? topics.incidents() : topics.kills();
    }

    TopicPartition lookup(Topics topics) {
        return new TopicPartition(topics.lookup(), this == INCIDENTS ? 0 : 1);
    }
}
