package io.slurmcoroner.connectors.poll;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.snapshot.PollJson;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;

/** Writes polls to the log topic. One that Kafka does not take soon is given up, since the next one says it all again. */
public final class PollTopic implements PollSink, AutoCloseable {
    private static final int PATIENCE_MS = 20_000;

    private final Kafka kafka;
    private final KafkaProducer<byte[], byte[]> producer;

    private final String key;

    public PollTopic(Kafka kafka) {
        this(kafka, PollJson.KEY);
    }

    /** For the records that this key marks. */
    PollTopic(Kafka kafka, String key) {
        this.key = key;
        this.kafka = kafka;
        producer = kafka.producer(Map.of(
                ProducerConfig.ACKS_CONFIG,
                "all",
                ProducerConfig.LINGER_MS_CONFIG,
                0,
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                PATIENCE_MS,
                ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
                PATIENCE_MS / 2,
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                PATIENCE_MS));
    }

    public static ProducerRecord<byte[], byte[]> record(Kafka kafka, String key, byte[] poll) {
        return new ProducerRecord<>(kafka.topics().logs(), key.getBytes(StandardCharsets.UTF_8), poll);
    }

    @Override
    public void send(List<byte[]> records) throws PollTrouble {
        try {
            for (byte[] poll : records) {
                producer.send(record(kafka, key, poll)).get();
            }
        } catch (InterruptedException | InterruptException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } catch (ExecutionException | KafkaException e) {
            throw new PollTrouble(
                    PollTrouble.Kind.KAFKA,
                    "Kafka at " + kafka.bootstrapServers() + " did not take the poll (" + Kafka.rootMessage(e)
                            + "); check that it is up, and this client's right to write "
                            + kafka.topics().logs());
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
