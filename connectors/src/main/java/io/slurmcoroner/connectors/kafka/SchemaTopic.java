package io.slurmcoroner.connectors.kafka;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.SchemaIds;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Where a reader finds the schema of a record that another release wrote. */
public final class SchemaTopic {
    private SchemaTopic() {}

    /**
     * Returns once Kafka has this release's schemas, so that no record comes before its own.
     *
     * @param ids what a registry calls them, if there is one
     */
    public static void publish(Kafka kafka, @Nullable SchemaIds ids) {
        Map<String, Codec<?>> byKey = new TreeMap<>();
        Stream.of(Codec.INCIDENTS, Codec.KILLS, Codec.REFUSALS).forEach(codec -> byKey.put(codec.schemaKey(), codec));
        if (ids != null) {
            byKey.put(Codec.schemaKey(ids.incidents()), Codec.INCIDENTS);
            byKey.put(Codec.schemaKey(ids.kills()), Codec.KILLS);
            byKey.put(Codec.schemaKey(ids.refusals()), Codec.REFUSALS);
        }
        String topic = kafka.topics().schemas();
        try (KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of())) {
            for (Map.Entry<String, Codec<?>> each : byKey.entrySet()) {
                String schema = each.getValue().schema().toString();
                producer.send(new ProducerRecord<>(topic, bytes(each.getKey()), bytes(schema)))
                        .get();
            }
        } catch (ExecutionException e) {
            throw Failure.of(
                    "cannot write to " + topic + " (" + Kafka.rootMessage(e) + "); docs/security.md lists the ACLs", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.of("interrupted while writing to " + topic, e);
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
