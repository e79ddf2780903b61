package io.slurmcoroner.bench.crash;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.bench.process.Launch;
import io.slurmcoroner.bench.process.Wait;
import io.slurmcoroner.cli.run.Service;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.topology.metrics.StreamMeters;
import io.slurmcoroner.topology.service.StreamsProperties;
import io.slurmcoroner.topology.stream.CoronerTopology;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.state.StoreBuilder;

/** The service with a planted fault, to show that the crash run can fail: its stores have no changelog. */
public final class NoChangelogMain {
    private NoChangelogMain() {}

    public static void main(String[] fromLauncher) {
        Settings settings = Settings.load(Path.of(Launch.arguments(fromLauncher).get(0)), Map.of(), Map.of());
        Kafka kafka = KafkaSettings.kafka(settings);
        StreamsBuilder forgetful = new StreamsBuilder() {
            @Override
            public synchronized StreamsBuilder addStateStore(StoreBuilder<?> store) {
                return super.addStateStore(store.withLoggingDisabled());
            }
        };
        KafkaStreams streams = new KafkaStreams(
                CoronerTopology.build(
                        forgetful,
                        Service.topologyOptions(kafka, settings),
                        new StreamMeters(new SimpleMeterRegistry())),
                StreamsProperties.of(
                        settings.get(KafkaSettings.APPLICATION_ID),
                        settings.get(KafkaSettings.DATA_DIR).resolve("state"),
                        settings.get(KafkaSettings.THREADS),
                        (long) settings.get(KafkaSettings.STATE_MEMORY_MB) << 20,
                        kafka.properties()));
        streams.setUncaughtExceptionHandler(error -> StreamThreadExceptionResponse.REPLACE_THREAD);
        streams.start();
        Wait.until("the topology", () -> streams.state() == KafkaStreams.State.RUNNING);
        System.err.println("Running");
    }
}
