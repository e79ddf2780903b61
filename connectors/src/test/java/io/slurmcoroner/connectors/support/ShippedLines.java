package io.slurmcoroner.connectors.support;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.input.envelope.Carrier;
import io.slurmcoroner.input.envelope.Decoded;
import io.slurmcoroner.input.envelope.EnvelopeDecoder;
import io.slurmcoroner.input.envelope.EnvelopeOptions;
import io.slurmcoroner.input.envelope.LineSieve;
import io.slurmcoroner.input.envelope.RawLine;
import java.util.ArrayList;
import java.util.List;

/** Reads back what is on the log topic. */
public final class ShippedLines {
    private ShippedLines() {}

    public static List<RawLine> lines(Kafka kafka) {
        String topic = kafka.topics().logs();
        EnvelopeDecoder decoder = new EnvelopeDecoder(EnvelopeOptions.defaults(topic), LineSieve.EVERYTHING);
        List<RawLine> lines = new ArrayList<>();
        try (TopicReader reader = new TopicReader(kafka, topic)) {
            reader.readToEnd(record ->
                    lines.addAll(((Decoded.Lines) decoder.decode(record.value(), Carrier.of(topic))).lines()));
        }
        return lines;
    }
}
