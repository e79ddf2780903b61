package io.slurmcoroner.cli.run;

import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.cli.settings.InputSettings;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.ServiceSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.SchemaTopic;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.lookup.LookupWriter;
import io.slurmcoroner.connectors.monitor.Health;
import io.slurmcoroner.connectors.monitor.KafkaWatch;
import io.slurmcoroner.connectors.registry.SchemaRegistry;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.SchemaIds;
import io.slurmcoroner.schemas.Topics;
import io.slurmcoroner.topology.service.RunningTopology;
import io.slurmcoroner.topology.service.ServiceOptions;
import io.slurmcoroner.topology.stream.TopologyOptions;
import io.slurmcoroner.upgrade.Upgrade;
import io.slurmcoroner.views.model.Chronology;
import java.util.List;
import java.util.function.Function;

/** Starts the topology from the settings, with the topics that it needs and a watch on Kafka. */
public final class Service implements AutoCloseable {

    private final RunningTopology topology;
    private final KafkaWatch watch;
    private final List<LookupWriter> lookups;

    private Service(Kafka kafka, RunningTopology topology, KafkaWatch watch) {
        this.topology = topology;
        this.watch = watch;
        lookups = List.of(
                LookupWriter.ofIncidents(kafka, Chronology::first, Chronology::last), LookupWriter.ofKills(kafka));
    }

    /** Creates the topics that are missing, and starts. */
    public static Service start(Kafka kafka, Settings settings, MeterRegistry registry) {
        kafka.reach();
        ServiceOptions options = new ServiceOptions(
                topologyOptions(kafka, settings),
                settings.get(KafkaSettings.DATA_DIR).resolve("state"),
                settings.get(KafkaSettings.THREADS),
                (long) settings.get(KafkaSettings.STATE_MEMORY_MB) << 20,
                kafka.properties());
        SchemaTopic.publish(kafka, options.topology().schemaIds());
        Upgrade.run(options);
        KafkaWatch watch = KafkaWatch.start(kafka, registry);
        try {
            return new Service(
                    kafka, RunningTopology.start(options, () -> watch.thereFor().isPresent(), registry), watch);
        } catch (RuntimeException e) {
            watch.close();
            throw e;
        }
    }

    /** Creates the topics that are missing. */
    public static TopologyOptions topologyOptions(Kafka kafka, Settings settings) {
        Topics topics = kafka.topics();
        Function<String, Rules> rules = RuleSettings.rules(settings);
        SchemaIds schemaIds = ServiceSettings.registry(settings)
                .map(registry -> new SchemaRegistry(registry).idsFor(topics))
                .orElse(null);
        int partitions = settings.get(KafkaSettings.PARTITIONS);
        TopicSetup.ensure(kafka, TopicSetup.service(topics, partitions));
        return new TopologyOptions(
                topics,
                settings.get(KafkaSettings.APPLICATION_ID),
                partitions,
                settings.find(InputSettings.JOBCOMP_TOPIC).orElse(null),
                InputSettings.envelopeOptions(settings),
                InputSettings.parseOptions(settings),
                rules,
                schemaIds);
    }

    public boolean isRunning() {
        return topology.isRunning();
    }

    /** Whether it has read so many records since it started, and has nothing left to do. */
    public boolean isIdleAfter(long records) {
        return topology.isIdleAfter(records);
    }

    /** As {@link #isIdleAfter}, but for what is held back for a time. */
    public boolean hasCaughtUpWith(long records) {
        return topology.hasCaughtUpWith(records);
    }

    /** Throws a {@link Failure} if an error has stopped the topology. */
    public void check() {
        topology.check();
    }

    public Health health() {
        return topology.hasFailed()
                ? Health.dead("an error has stopped the topology")
                : Health.of(watch.thereFor(), topology.sinceLastPoll(), topology.obstacle());
    }

    @Override
    public void close() {
        lookups.forEach(LookupWriter::close);
        topology.close();
        watch.close();
    }
}
