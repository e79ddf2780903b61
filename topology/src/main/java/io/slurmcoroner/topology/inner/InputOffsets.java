package io.slurmcoroner.topology.inner;

import io.slurmcoroner.topology.stream.TopologyOptions;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks at the start that the group's offsets still mean what they did. An offset names no topic id, so one that has
 * outlived its topic would skip the first lines of a new topic of that name.
 */
public final class InputOffsets {
    private static final Logger LOG = LoggerFactory.getLogger(InputOffsets.class);

    private final TopologyOptions options;
    private final InnerTopics inner;
    private final String idsTopic;

    public InputOffsets(TopologyOptions options, InnerTopics inner) {
        this.options = options;
        this.inner = inner;
        idsTopic = options.applicationId() + "-input-ids";
    }

    /** Has a topic that was made again read from its start. */
    public void check() {
        Map<String, String> ids = inner.idsOf(options.inputs());
        Map<String, String> known = knownIds();
        Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>(inner.committed());
        committed
                .entrySet()
                .removeIf(entry -> entry.getValue() == null
                        || !ids.containsKey(entry.getKey().topic()));
        Set<String> madeAgain = new TreeSet<>(ids.keySet());
        madeAgain.removeIf(
                topic -> !known.containsKey(topic) || known.get(topic).equals(ids.get(topic)));

        Map<TopicPartition, Long> starts = inner.offsets(committed.keySet(), OffsetSpec.earliest());
        Map<TopicPartition, Long> ends = inner.offsets(committed.keySet(), OffsetSpec.latest());
        committed.forEach((partition, offset) -> {
            if (offset.offset() > ends.getOrDefault(partition, Long.MAX_VALUE)) {
                madeAgain.add(partition.topic());
            }
        });
        for (String topic : madeAgain) {
            LOG.warn(
                    "{} was deleted and made again. It is read from its start; if the old one held lines that were never read, ship them again",
                    topic);
        }
        starts.keySet().removeIf(partition -> !madeAgain.contains(partition.topic()));
        // An instance that is running has met the new topic already.
        if (!starts.isEmpty() && !inner.hasMembers()) {
            inner.moveOffsets(starts);
        }
        remember(ids, known);
    }

    /** For the topics that have appeared since the start. */
    public void rememberIds() {
        remember(inner.idsOf(options.inputs()), knownIds());
    }

    private Map<String, String> knownIds() {
        Map<String, String> known = new HashMap<>();
        inner.read(idsTopic, Map.of(), false, record -> known.put(text(record.key()), text(record.value())));
        return known;
    }

    private void remember(Map<String, String> ids, Map<String, String> known) {
        if (known.entrySet().containsAll(ids.entrySet())) {
            return;
        }
        inner.createCompacted(idsTopic, 1, Optional.empty());
        try (KafkaProducer<byte[], byte[]> producer = inner.producer(Map.of())) {
            ids.forEach((topic, id) -> {
                var unused = producer.send(new ProducerRecord<>(idsTopic, bytes(topic), bytes(id)));
            });
        }
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
