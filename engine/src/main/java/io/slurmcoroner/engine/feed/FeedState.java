package io.slurmcoroner.engine.feed;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a reader of the topics can tell of everything that feeds them. A topic that says nothing new means a quiet
 * cluster only while all of this is alive.
 */
public sealed interface FeedState {
    /** Nobody has looked. */
    record Unchecked() implements FeedState {}

    /** No broker has answered since then. */
    record KafkaAway(String servers, Instant since) implements FeedState {}

    /**
     * Kafka answers.
     *
     * @param group the service's consumer group
     * @param behind how many records have waited for the service for some seconds
     * @param arrivals null if this client may not read the log topics
     * @param backfill how many records of history are still to be loaded
     */
    record KafkaThere(
            String group,
            ServiceState service,
            long behind,
            @Nullable Arrivals arrivals,
            long backfill) implements FeedState {
        /** With no history to load. */
        public KafkaThere(String group, ServiceState service, long behind, @Nullable Arrivals arrivals) {
            this(group, service, behind, arrivals, 0);
        }
    }

    /** What its consumer group shows of {@code coroner run}. */
    enum ServiceState {
        RUNNING,
        STOPPED,
        /** It has members, but lines have been waiting for them for minutes. */
        STALLED,
        /** This client may not describe the group. */
        HIDDEN
    }

    /**
     * When each cluster's newest log line and poll reached Kafka.
     *
     * @param watchedSince every record from then on was seen; of earlier ones, only some
     * @param nodes how many each cluster has, by its newest whole poll
     * @param hostlists their names
     */
    record Arrivals(
            Instant watchedSince,
            Map<String, Instant> lines,
            Map<String, Instant> polls,
            Map<String, Integer> nodes,
            Map<String, String> hostlists) {
        /** Without the nodes' names. */
        public Arrivals(
                Instant watchedSince,
                Map<String, Instant> lines,
                Map<String, Instant> polls,
                Map<String, Integer> nodes) {
            this(watchedSince, lines, polls, nodes, Map.of());
        }

        /** With no whole poll. */
        public Arrivals(Instant watchedSince, Map<String, Instant> lines, Map<String, Instant> polls) {
            this(watchedSince, lines, polls, Map.of());
        }
    }
}
