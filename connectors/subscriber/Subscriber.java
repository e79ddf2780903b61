import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/**
 * Keeps the set of open incidents, and prints each change. It needs coroner-schemas and kafka-clients.
 *
 * <p>{@code java -cp 'lib/*' connectors/subscriber/Subscriber.java HOST:PORT slurm.incidents [CLIENT.PROPERTIES]}
 */
public class Subscriber {
    public static void main(String[] args) throws IOException {
        Properties config = new Properties();
        if (args.length > 2) {
            try (Reader file = Files.newBufferedReader(Path.of(args[2]))) {
                config.load(file);
            }
        }
        config.put("bootstrap.servers", args[0]);
        // Kafka's default would also show revisions that a crash took back.
        config.put("isolation.level", "read_committed");
        config.put("allow.auto.create.topics", "false");

        // So that it goes on reading when the service is upgraded and its records grow.
        String schemas = args[1].replaceFirst("incidents$", "schemas");
        Codec<Incident> codec = Codec.INCIDENTS.resolving(header -> findSchema(config, schemas, header));

        Map<String, Incident> open = new HashMap<>();
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new ByteArrayDeserializer())) {
            // The topic is compacted, so to read it from the start rebuilds the set: no group, no offsets.
            readFromStart(consumer, args[1]);
            while (true) {
                for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
                    if (record.value() == null) {
                        open.remove(record.key()); // An administrator erased it.
                    } else {
                        update(open, codec.decode(record.value()));
                    }
                }
            }
        }
    }

    private static void readFromStart(KafkaConsumer<?, ?> consumer, String topic) {
        List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                .map(each -> new TopicPartition(each.topic(), each.partition()))
                .toList();
        consumer.assign(partitions);
        consumer.seekToBeginning(partitions);
    }

    private static Schema findSchema(Properties config, String topic, String header) {
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            readFromStart(consumer, topic);
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
                    if (header.equals(record.key())) {
                        return new Schema.Parser().parse(record.value());
                    }
                }
            }
            return null;
        }
    }

    private static void update(Map<String, Incident> open, Incident incident) {
        if (incident.getStatus() == Status.open) {
            open.put(incident.getId(), incident);
        } else {
            open.remove(incident.getId()); // Resolved, or withdrawn.
        }
        // Users can write log text, and a summary can quote it.
        String summary = incident.getSummary().replaceAll("\\p{C}", "?");
        System.out.printf("%s %s: %s [%d open]%n", incident.getStatus(), incident.getKind(), summary, open.size());
    }
}
