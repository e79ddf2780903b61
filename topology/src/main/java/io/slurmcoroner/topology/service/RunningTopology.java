package io.slurmcoroner.topology.service;

import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.topology.inner.InnerTopics;
import io.slurmcoroner.topology.inner.InputOffsets;
import io.slurmcoroner.topology.inner.Rebuild;
import io.slurmcoroner.topology.metrics.StreamMeters;
import io.slurmcoroner.topology.stream.CoronerTopology;
import io.slurmcoroner.topology.stream.EarlyCommits;
import io.slurmcoroner.topology.stream.TopologyOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsException;

/** The topology, running against a Kafka cluster. */
public final class RunningTopology implements AutoCloseable {
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(45);
    private static final Duration CLOSE_TIMEOUT_WITHOUT_KAFKA = Duration.ofSeconds(3);

    private final ServiceOptions options;
    private final KafkaStreams streams;
    private final StreamMeters meters;
    private final BooleanSupplier kafkaAnswers;
    private final ThreadFailures failures;
    private final StreamsGauges gauges;
    private final RebuildWatch rebuild;
    private final BackfillWatch backfill;

    private RunningTopology(
            ServiceOptions options, StreamMeters meters, BooleanSupplier kafkaAnswers, MeterRegistry registry) {
        this.options = options;
        TopologyOptions topology = options.topology();
        backfill = new BackfillWatch(options, this::hasBackfillToRead);
        Properties properties = StreamsProperties.of(
                topology.applicationId(),
                options.stateDir(),
                options.threads(),
                options.stateMemoryBytes(),
                options.client());
        properties.putIfAbsent(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, EarlyCommits.WITH_BACKLOG.toMillis());
        streams = new KafkaStreams(
                CoronerTopology.build(topology, meters),
                properties,
                new StreamsClients(topology, backfill::hopsBehind, meters, registry));
        this.meters = meters;
        this.kafkaAnswers = kafkaAnswers;
        failures = new ThreadFailures(kafkaAnswers, registry);
        gauges = new StreamsGauges(streams, topology.topics());
        rebuild = new RebuildWatch(options, meters);
        streams.setUncaughtExceptionHandler(failures);
    }

    public static RunningTopology start(ServiceOptions options, BooleanSupplier kafkaAnswers, MeterRegistry registry) {
        TopologyOptions topology = options.topology();
        StreamMeters meters = new StreamMeters(registry);
        boolean rebuilding;
        try (InnerTopics inner = new InnerTopics(options.client(), topology)) {
            inner.requirePartitions(topology.hopTopic(CoronerTopology.TO_CORRELATE));
            new InputOffsets(topology, inner).check();
            rebuilding = new Rebuild(topology, inner).begin();
        }
        try {
            RunningTopology running = new RunningTopology(options, meters, kafkaAnswers, registry);
            running.gauges.register(registry, options.stateDir());
            running.streams.start();
            running.backfill.start();
            if (rebuilding) {
                running.rebuild.start();
            }
            return running;
        } catch (StreamsException e) {
            throw Failure.of("the topology cannot start on " + options.stateDir() + ": " + e.getMessage(), e);
        }
    }

    private boolean hasBackfillToRead() {
        return gauges.lag(StreamsGauges.BACKFILL) > 0;
    }

    public boolean isRunning() {
        return streams.state() == KafkaStreams.State.RUNNING;
    }

    /** Whether it has read so many records since it started, and has nothing left to do. */
    public boolean isIdleAfter(long records) {
        check();
        return isRunning() && meters.isIdleAfter(records);
    }

    /** As {@link #isIdleAfter}, but for what is held back for a time. */
    public boolean hasCaughtUpWith(long records) {
        check();
        return isRunning() && meters.hasCaughtUpWith(records);
    }

    /**
     * Does nothing while the topology lives.
     *
     * @throws Failure if an error has stopped it
     */
    public void check() {
        if (hasFailed()) {
            throw failures.fatal().orElseGet(() -> Failure.of("the topology stopped on the error logged above"));
        }
    }

    public boolean hasFailed() {
        return failures.fatal().isPresent() || streams.state() == KafkaStreams.State.ERROR;
    }

    /** What keeps a living topology from its work. */
    public Optional<String> obstacle() {
        return switch (streams.state()) {
            case RUNNING -> Optional.empty();
            case CREATED, REBALANCING -> Optional.of("joining the group or restoring state");
            case PENDING_SHUTDOWN, NOT_RUNNING, PENDING_ERROR, ERROR -> Optional.of("stopping");
        };
    }

    public Duration sinceLastPoll() {
        return gauges.sinceLastPoll();
    }

    /** Commits what has been done, and leaves the group so that no other instance waits for this one. */
    @Override
    public void close() {
        rebuild.close();
        backfill.close();
        streams.close(CloseOptions.timeout(kafkaAnswers.getAsBoolean() ? CLOSE_TIMEOUT : CLOSE_TIMEOUT_WITHOUT_KAFKA)
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        if (kafkaAnswers.getAsBoolean() && !hasFailed()) {
            rememberInputs();
        }
    }

    private void rememberInputs() {
        Map<String, Object> impatient = new HashMap<>(options.client());
        Stream.of(
                        CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG,
                        CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG,
                        ProducerConfig.MAX_BLOCK_MS_CONFIG)
                .forEach(key -> impatient.put(key, 2000));
        try (InnerTopics inner = new InnerTopics(impatient, options.topology())) {
            new InputOffsets(options.topology(), inner).rememberIds();
        } catch (Failure | KafkaException e) {
            // Kafka has just gone. The next start notes them, which is no reason to fail a clean stop.
        }
    }
}
