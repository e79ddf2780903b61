package io.slurmcoroner.connectors.notes;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.notes.NoteJson;
import io.slurmcoroner.input.notes.OperatorNote;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The topic of operators' notes. */
public record NoteTopic(Kafka kafka) {
    private static final Map<String, Object> PROMPT = Map.of(
            ProducerConfig.MAX_BLOCK_MS_CONFIG, 20_000,
            ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000,
            ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 20_000);

    /** Returns once Kafka has the note. It creates the topic first, since a broker would make one that forgets. */
    public void write(OperatorNote note) {
        byte[] value;
        try {
            value = NoteJson.encode(note);
        } catch (IllegalArgumentException e) {
            throw Failure.usage(String.valueOf(e.getMessage()));
        }
        TopicSetup.ensure(kafka, List.of(TopicSetup.notes(kafka.topics())));
        try (var producer = kafka.producer(PROMPT)) {
            byte[] key = note.cluster().getBytes(StandardCharsets.UTF_8);
            producer.send(new ProducerRecord<>(kafka.topics().notes(), key, value))
                    .get();
        } catch (ExecutionException e) {
            throw Failure.of("Kafka did not take the note: " + Kafka.rootMessage(e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.of("interrupted while writing the note", e);
        }
    }

    /** Every note; none where there is no topic. */
    public List<OperatorNote> read(Consumer<String> skipped) {
        List<OperatorNote> notes = new ArrayList<>();
        String topic = kafka.topics().notes();
        if (kafka.has(topic)) {
            try (TopicReader reader = new TopicReader(kafka, topic)) {
                reader.readToEnd(record -> {
                    try {
                        notes.add(NoteJson.decode(Objects.requireNonNullElse(record.value(), new byte[0])));
                    } catch (IllegalArgumentException e) {
                        skipped.accept(topic + " offset " + record.offset() + " is " + e.getMessage());
                    }
                });
            }
        }
        return notes;
    }
}
