package io.slurmcoroner.bench.workload;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.Failure;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends lines to the log topic as Filebeat would: a JSON event of about 470 bytes each, keyed by host, with lz4. */
public final class Filebeat implements AutoCloseable {
    private final KafkaProducer<byte[], byte[]> producer;
    private final String topic;
    private final Map<String, Source> sources = new HashMap<>();
    private final AtomicReference<Exception> failure = new AtomicReference<>();

    /** One host's file. */
    public static final class Source {
        private final String middle;
        private final String end;
        private long offset;

        public Source(LogLine first) {
            String file = first.fromController() ? "slurmctld.log" : "slurmd.log";
            UUID agent = UUID.nameUUIDFromBytes(first.host().getBytes(StandardCharsets.UTF_8));
            middle = ",\"file\":{\"path\":\"/var/log/slurm/" + file + "\"}},\"message\":\"";
            end = "\",\"input\":{\"type\":\"filestream\"},\"ecs\":{\"version\":\"8.0.0\"},\"host\":{\"name\":\""
                    + first.host() + "\"},\"agent\":{\"id\":\"" + agent + "\",\"name\":\"" + first.host()
                    + "\",\"type\":\"filebeat\",\"version\":\"8.19.0\"}}";
        }

        public byte[] event(LogLine line) {
            StringBuilder json = new StringBuilder(600)
                    .append("{\"@timestamp\":\"")
                    .append(line.text(), 1, line.text().indexOf(']'))
                    .append("Z\",\"@metadata\":{\"beat\":\"filebeat\",\"type\":\"_doc\",\"version\":\"8.19.0\"},")
                    .append("\"log\":{\"offset\":")
                    .append(offset)
                    .append(middle);
            JsonStringEncoder.getInstance().quoteAsString(line.text(), json);
            offset += line.text().length() + 1;
            return json.append(end).toString().getBytes(StandardCharsets.UTF_8);
        }
    }

    public Filebeat(Kafka kafka, Duration linger) {
        topic = kafka.topics().logs();
        producer = kafka.producer(Map.of(
                "linger.ms",
                linger.toMillis(),
                "batch.size",
                256 << 10,
                // In the crash run, brokers go away.
                "max.block.ms",
                600_000,
                "delivery.timeout.ms",
                600_000));
    }

    /** Returns the number of lines, once all are in Kafka. */
    public static long load(Workload workload, Kafka kafka) {
        try (Filebeat filebeat = new Filebeat(kafka, Duration.ofMillis(100))) {
            return workload.play(line -> filebeat.send(line, () -> {}));
        }
    }

    public void send(LogLine line, Runnable whenStored) {
        byte[] event =
                sources.computeIfAbsent(line.host(), host -> new Source(line)).event(line);
        send(line.host(), event, whenStored);
    }

    public void send(String host, byte[] value, Runnable whenStored) {
        var unused = producer.send(
                new ProducerRecord<>(topic, host.getBytes(StandardCharsets.UTF_8), value), (stored, error) -> {
                    if (error == null) {
                        whenStored.run();
                    } else {
                        failure.compareAndSet(null, error);
                    }
                });
    }

    @Override
    public void close() {
        producer.close();
        Exception error = failure.get();
        if (error != null) {
            throw Failure.of("a line did not reach Kafka: " + error.getMessage(), error);
        }
    }
}
