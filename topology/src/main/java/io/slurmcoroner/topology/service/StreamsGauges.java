package io.slurmcoroner.topology.service;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.schemas.Topics;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.Metric;
import org.apache.kafka.streams.KafkaStreams;

/** What Kafka Streams knows of its own progress, summed up so that no thread or partition becomes a label. */
final class StreamsGauges {
    static final String BACKFILL = "backfill";
    private static final String INPUT = "input";
    private static final String INTERNAL = "internal";

    private final KafkaStreams streams;
    private final String backfillTopic;

    StreamsGauges(KafkaStreams streams, Topics topics) {
        this.streams = streams;
        backfillTopic = topics.backfill().replace('.', '_');
    }

    void register(MeterRegistry registry, Path stateDir) {
        Stream.of(INPUT, INTERNAL, BACKFILL)
                .forEach(topics -> Gauge.builder("coroner.lag.records", () -> lag(topics))
                        .description("Records that wait in this instance's partitions, as of its last fetch")
                        .tag("topics", topics)
                        .register(registry));
        Gauge.builder("coroner.state", () -> size(stateDir.toFile()))
                .description("The size of the local state on disk")
                .baseUnit("bytes")
                .register(registry);
    }

    /** For the slowest thread. A thread polls once in every turn, also when there is nothing to read. */
    Duration sinceLastPoll() {
        return Duration.ofSeconds((long) ofConsumers("last-poll-seconds-ago")
                .mapToDouble(StreamsGauges::value)
                .max()
                .orElse(0));
    }

    double lag(String topics) {
        Map<String, Double> byPartition = new HashMap<>();
        ofConsumers("records-lag").forEach(metric -> {
            Map<String, String> tags = metric.metricName().tags();
            // Kafka 4 lists a topic with dots twice, once with underscores in their place.
            String topic = tags.getOrDefault("topic", "").replace('.', '_');
            if (topics.equals(
                    topic.endsWith("-repartition") ? INTERNAL : topic.equals(backfillTopic) ? BACKFILL : INPUT)) {
                byPartition.put(topic + "/" + tags.get("partition"), value(metric));
            }
        });
        return byPartition.values().stream().mapToDouble(Double::doubleValue).sum();
    }

    private Stream<? extends Metric> ofConsumers(String name) {
        return streams.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals(name))
                .filter(metric -> !metric.metricName()
                        .tags()
                        .getOrDefault("client-id", "")
                        .endsWith("restore-consumer"));
    }

    private static double value(Metric metric) {
        return metric.metricValue() instanceof Double number && number > 0 ? number : 0;
    }

    /** Files.walk would throw when RocksDB deletes a file under it. */
    private static long size(File file) {
        File[] inside = file.listFiles();
        return inside == null
                ? file.length()
                : Arrays.stream(inside).mapToLong(StreamsGauges::size).sum();
    }
}
