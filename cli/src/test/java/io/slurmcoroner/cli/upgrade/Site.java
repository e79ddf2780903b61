package io.slurmcoroner.cli.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** One data folder with its embedded broker and its settings, which any release can run on. */
final class Site {
    final Path folder;
    final int port = EmbeddedBroker.freePort(0);
    final Kafka kafka;
    final Path settings;
    final PastClock clock;

    /** Its processes take the time to be {@code now}. */
    Site(Path folder, Instant now, String... more) throws IOException {
        clock = new PastClock(now);
        this.folder = Files.createDirectories(folder);
        settings = Files.write(
                folder.resolve("coroner.conf"),
                Stream.concat(
                                Stream.of(
                                        "bootstrap-server = 127.0.0.1:" + port,
                                        "data-dir = " + data(),
                                        "partitions = 2",
                                        "timezone = UTC",
                                        "storm.interval = 1s",
                                        "respond.hold = 2s",
                                        "http.listen = off"),
                                Stream.of(more))
                        .toList());
        kafka = KafkaSettings.kafka(Settings.load(settings, Map.of(), Map.of()));
    }

    Path data() {
        return folder.resolve("data");
    }

    Child broker() throws IOException {
        return start(Coroner.java(List.of(), OwnBroker.class, data().resolve("broker"), port), OwnBroker.SIGN);
    }

    Child start(ProcessBuilder command, String sign) throws IOException {
        Child child = new Child(folder, clock.on(command));
        try {
            child.eventually(() -> assertThat(child.output()).contains(sign));
            return child;
        } catch (RuntimeException | AssertionError e) {
            child.close();
            throw e;
        }
    }

    void ship(String cluster, Story story) {
        try (var producer = kafka.producer(Map.of())) {
            story.lines().forEach(line -> {
                var unused = producer.send(new ProducerRecord<>(kafka.topics().logs(), line.envelope(cluster)));
            });
        }
    }

    List<ConsumerRecord<byte[], byte[]>> read(String topic) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (TopicReader reader = new TopicReader(kafka, topic)) {
            reader.readToEnd(records::add);
        }
        return records;
    }

    /** Every revision of every incident. */
    List<Incident> revisions() {
        return read(kafka.topics().incidents()).stream()
                .map(record -> Codec.INCIDENTS.decode(record.value()))
                .toList();
    }

    Findings findings(String cluster) {
        Findings findings = new Findings();
        revisions().stream().filter(each -> each.getCluster().equals(cluster)).forEach(findings::send);
        read(kafka.topics().kills()).stream()
                .map(record -> Codec.KILLS.decode(record.value()))
                .filter(each -> each.getCluster().equals(cluster))
                .forEach(findings::send);
        return findings;
    }

    /** The records that a command prints as JSON. */
    List<String> records(String... command) {
        Coroner.Result result =
                Coroner.run(Stream.concat(Stream.of(command), Stream.of("--format=json", "--config=" + settings))
                        .toArray());
        assertThat(result.exitCode()).as(result.err()).isZero();
        return result.out().lines().toList();
    }

    /** Whether a transaction that has published incidents is neither committed nor aborted. */
    boolean hasOpenTransaction() throws Exception {
        try (Admin admin = kafka.admin()) {
            List<TopicPartition> partitions = partitions(admin, kafka.topics().incidents());
            return admin.describeProducers(partitions).all().get().values().stream()
                    .flatMap(state -> state.activeProducers().stream())
                    .anyMatch(
                            producer -> producer.currentTransactionStartOffset().isPresent());
        }
    }

    /** As retention does. */
    void emptyLogTopic() throws Exception {
        try (Admin admin = kafka.admin()) {
            Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
            partitions(admin, kafka.topics().logs()).forEach(each -> all.put(each, RecordsToDelete.beforeOffset(-1)));
            admin.deleteRecords(all).all().get();
        }
    }

    private static List<TopicPartition> partitions(Admin admin, String topic) throws Exception {
        return admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic).partitions().stream()
                .map(each -> new TopicPartition(topic, each.partition()))
                .toList();
    }
}
