package io.slurmcoroner.cli.respond;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Fresh topics on the test broker, and {@code coroner respond} as processes of their own. */
final class ResponderProcesses implements AutoCloseable {
    static final Duration PATIENT = Duration.ofMinutes(2);

    final Kafka kafka = TestBroker.fresh();

    private final Path folder;
    final Path settings;
    private final KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of());
    private final Map<Process, Path> responders = new HashMap<>();

    ResponderProcesses(Path folder, String... settings) {
        this.folder = folder;
        this.settings = TestBroker.settingsFile(kafka, folder, settings);
        TopicSetup.ensure(kafka, TopicSetup.service(kafka.topics(), 1));
    }

    void publish(Incident.Builder... revisions) {
        for (Incident.Builder revision : revisions) {
            send(revision.getId(), Codec.INCIDENTS.encode(revision.build()));
        }
    }

    void send(String key, byte[] value) {
        var record = new ProducerRecord<>(kafka.topics().incidents(), key.getBytes(StandardCharsets.UTF_8), value);
        assertThat(producer.send(record)).succeedsWithin(PATIENT);
    }

    Coroner.Result call(String... arguments) {
        return Coroner.run(Stream.concat(Stream.of("respond", "--config", settings), Stream.of(arguments))
                .toArray());
    }

    String status() {
        Coroner.Result result = Coroner.run("status", "--config", settings);
        assertThat(result.exitCode()).as(result.err()).isZero();
        return result.out();
    }

    Process start() throws IOException {
        Path log = Files.createTempFile(folder, "respond", ".log");
        Process process = Coroner.process(List.of(), "respond", "--config", settings)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        responders.put(process, log);
        return process;
    }

    String log(Process responder) throws IOException {
        return Files.readString(responders.get(responder));
    }

    void awaitLog(Process responder, String text) {
        await().atMost(PATIENT).untilAsserted(() -> assertThat(log(responder)).contains(text));
    }

    void stop(Process responder) throws InterruptedException {
        responder.destroy();
        assertThat(responder.waitFor()).isZero();
    }

    @Override
    public void close() {
        responders.keySet().forEach(Process::destroyForcibly);
        producer.close();
    }
}
