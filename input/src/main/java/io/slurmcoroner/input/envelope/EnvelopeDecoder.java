package io.slurmcoroner.input.envelope;

import io.slurmcoroner.input.text.Bytes;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the lines out of a record, whichever shipper wrote it. Only a sound record is ever called noise. One decoder may
 * serve many threads.
 */
public final class EnvelopeDecoder {
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final EnvelopeOptions options;
    private final LineSieve sieve;
    private final FieldTree fields;

    public EnvelopeDecoder(EnvelopeOptions options, LineSieve sieve) {
        this.options = options;
        this.sieve = sieve;
        this.fields = FieldTree.of(options);
    }

    /** Never throws, whatever the bytes are. */
    public Decoded decode(byte @Nullable [] value, Carrier carrier) {
        if (value == null || value.length == 0) {
            return Decoded.Noise.ONE;
        }
        if (value.length > EnvelopeLimits.RECORD_BYTES) {
            return new Decoded.Unreadable(
                    "a record of over " + EnvelopeLimits.RECORD_BYTES + " bytes; lower the shipper's batch size");
        }
        try {
            return value[0] == OtlpProtobuf.FIRST_BYTE ? protobufOrText(value, carrier) : jsonOrText(value, carrier);
        } catch (UnreadableException e) {
            return new Decoded.Unreadable(e.reason());
        }
    }

    private Decoded protobufOrText(byte[] value, Carrier carrier) {
        try {
            LineSieve bodySieve = options.messageField() == null ? sieve : LineSieve.EVERYTHING;
            return new OtlpProtobuf(fields, bodySieve, batch(carrier)).read(value);
        } catch (UnreadableException e) {
            if (IntStream.range(0, value.length).anyMatch(i -> Bytes.isControl(value[i]))) {
                throw e;
            }
            return jsonOrText(value, carrier);
        }
    }

    private Decoded jsonOrText(byte[] value, Carrier carrier) {
        int from = value.length >= 3 && Arrays.equals(value, 0, 3, BYTE_ORDER_MARK, 0, 3) ? 3 : 0;
        int to = value.length;
        while (from < to && isPadding(value[from])) {
            from++;
        }
        while (from < to && isPadding(value[to - 1])) {
            to--;
        }
        if (from == to) {
            return Decoded.Noise.ONE;
        }
        return switch (value[from]) {
            case '{' -> JsonValues.read(value, from, to, json -> JsonEnvelope.read(json, fields, batch(carrier)));
            case '"' -> quoted(value, from, to, carrier);
            default -> text(value, from, to, carrier);
        };
    }

    private static boolean isPadding(byte b) {
        return b == 0 || b == ' ' || b == '\n' || b == '\r' || b == '\t';
    }

    /** The OpenTelemetry Collector's raw encoding quotes the line. */
    private Decoded quoted(byte[] value, int from, int to, Carrier carrier) {
        LineFields line = new LineFields();
        line.offer(FieldTree.BODY, JsonValues.read(value, from, to, json -> json.getText()));
        return batch(carrier).only(line, EnvelopeFormat.OTLP_RAW);
    }

    private Decoded text(byte[] value, int from, int to, Carrier carrier) {
        if (value[from] == '[' && to - from > 1 && value[from + 1] == '{') {
            throw new UnreadableException("a JSON array; send one object a record");
        }
        if (isMessagePack(value, from, to)) {
            throw new UnreadableException("MessagePack; set `format json` in the shipper's Kafka output");
        }
        if (!Bytes.printable(value, from, to) && Bytes.isBinary(Bytes.text(value, from, to))) {
            throw new UnreadableException(
                    "binary data, not a log line; send JSON, text or OpenTelemetry protobuf, and leave"
                            + " compression to Kafka");
        }
        if (to - from <= EnvelopeLimits.LINE_CHARS && !sieve.mayMatter(value, from, to)) {
            return Decoded.Noise.ONE;
        }
        return TextEnvelope.read(Bytes.text(value, from, to), batch(carrier));
    }

    /** A small map whose first key is a short string, or a large map. Most of its bytes are text, so it looks like a line. */
    private static boolean isMessagePack(byte[] value, int from, int to) {
        return to - from > 1
                && (((value[from] & 0xF0) == 0x80 && (value[from + 1] & 0xE0) == 0xA0)
                        || ((value[from] & 0xFE) == 0xDE && value[from + 1] == 0));
    }

    private LineBatch batch(Carrier carrier) {
        return new LineBatch(sieve, new RecordOrigin(carrier, options.logTopic()));
    }
}
