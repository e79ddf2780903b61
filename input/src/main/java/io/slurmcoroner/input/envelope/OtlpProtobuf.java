package io.slurmcoroner.input.envelope;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a batch of OpenTelemetry logs in protobuf. The generated classes would refuse a whole batch for one byte that is
 * not UTF-8, which any user can write into a log.
 */
final class OtlpProtobuf {
    /** The tag of the first field, which is also a newline. */
    static final byte FIRST_BYTE = 0x0A;

    // The tags of logs.proto and common.proto: a field's number, then its wire type.
    private static final int BYTES = WireFormat.WIRETYPE_LENGTH_DELIMITED;
    private static final int RESOURCE_LOGS = (1 << 3) | BYTES;
    private static final int RESOURCE = (1 << 3) | BYTES;
    private static final int SCOPE_LOGS = (2 << 3) | BYTES;
    private static final int LOG_RECORDS = (2 << 3) | BYTES;
    private static final int TIME = (1 << 3) | WireFormat.WIRETYPE_FIXED64;
    private static final int BODY = (5 << 3) | BYTES;
    private static final int ATTRIBUTES = (6 << 3) | BYTES;
    private static final int OBSERVED_TIME = (11 << 3) | WireFormat.WIRETYPE_FIXED64;
    private static final int KEY_VALUES = (1 << 3) | BYTES;
    private static final int KEY = (1 << 3) | BYTES;
    private static final int VALUE = (2 << 3) | BYTES;
    private static final int STRING_VALUE = (1 << 3) | BYTES;
    private static final int BOOL_VALUE = (2 << 3) | WireFormat.WIRETYPE_VARINT;
    private static final int INT_VALUE = (3 << 3) | WireFormat.WIRETYPE_VARINT;
    private static final int KVLIST_VALUE = (6 << 3) | BYTES;
    private static final int BYTES_VALUE = (7 << 3) | BYTES;

    private final FieldTree tree;
    private final LineSieve bodySieve;
    private final LineBatch batch;

    /** The sieve is for text bodies, so that noise is dropped before its attributes are read. */
    OtlpProtobuf(FieldTree tree, LineSieve bodySieve, LineBatch batch) {
        this.tree = tree;
        this.bodySieve = bodySieve;
        this.batch = batch;
    }

    Decoded read(byte[] value) {
        try {
            CodedInputStream request = open(UnsafeByteOperations.unsafeWrap(value));
            for (int tag = request.readTag(); tag != 0; tag = request.readTag()) {
                if (tag != RESOURCE_LOGS) {
                    throw broken();
                }
                resourceLogs(open(request.readBytes()));
            }
        } catch (IOException e) {
            throw broken();
        }
        if (batch.isEmpty()) {
            throw new UnreadableException("protobuf with no OpenTelemetry log record; send only logs to this topic");
        }
        return batch.result(EnvelopeFormat.OTLP_PROTOBUF);
    }

    private void resourceLogs(CodedInputStream logs) throws IOException {
        LineFields resource = new LineFields();
        for (int tag = logs.readTag(); tag != 0; tag = logs.readTag()) {
            switch (tag) {
                case RESOURCE -> keyValues(open(logs.readBytes()), tree, resource);
                case SCOPE_LOGS -> {
                    for (CodedInputStream scope = open(logs.readBytes()); skipTo(LOG_RECORDS, scope); ) {
                        logRecord(scope.readBytes());
                    }
                }
                default -> logs.skipField(tag);
            }
        }
        batch.finish(resource);
    }

    private void logRecord(ByteString bytes) throws IOException {
        if (hasNoiseBody(open(bytes))) {
            batch.addNoise();
            return;
        }
        LineFields fields = new LineFields();
        CodedInputStream record = open(bytes);
        for (int tag = record.readTag(); tag != 0; tag = record.readTag()) {
            switch (tag) {
                case BODY -> anyValue(open(record.readBytes()), tree, FieldTree.BODY, fields);
                case ATTRIBUTES -> keyValue(open(record.readBytes()), tree, fields);
                case TIME, OBSERVED_TIME -> {
                    FieldTree time = tree.branch(tag == TIME ? "timeUnixNano" : "observedTimeUnixNano");
                    fields.offer(requireNonNull(time).field(), Long.toString(record.readFixed64()));
                }
                default -> record.skipField(tag);
            }
        }
        batch.add(fields);
    }

    private boolean hasNoiseBody(CodedInputStream record) throws IOException {
        CodedInputStream body = skipTo(BODY, record) ? open(record.readBytes()) : null;
        if (body == null || body.readTag() != STRING_VALUE) {
            return false;
        }
        byte[] line = body.readByteArray();
        return line.length <= EnvelopeLimits.LINE_CHARS && !bodySieve.mayMatter(line, 0, line.length);
    }

    private static void keyValues(CodedInputStream list, FieldTree keys, LineFields fields) throws IOException {
        while (skipTo(KEY_VALUES, list)) {
            keyValue(open(list.readBytes()), keys, fields);
        }
    }

    /** Only known keys are followed, so the depth of the tree bounds the recursion. */
    private static void keyValue(CodedInputStream pair, FieldTree keys, LineFields fields) throws IOException {
        FieldTree branch = null;
        ByteString value = null;
        for (int tag = pair.readTag(); tag != 0; tag = pair.readTag()) {
            switch (tag) {
                case KEY -> branch = keys.branch(pair.readString());
                case VALUE -> value = pair.readBytes();
                default -> pair.skipField(tag);
            }
        }
        if (branch != null && value != null) {
            anyValue(open(value), branch, branch.field(), fields);
        }
    }

    private static void anyValue(CodedInputStream value, FieldTree keys, @Nullable RankedRole field, LineFields fields)
            throws IOException {
        for (int tag = value.readTag(); tag != 0; tag = value.readTag()) {
            switch (tag) {
                case STRING_VALUE, BYTES_VALUE -> fields.offer(field, value.readString());
                case INT_VALUE -> fields.offer(field, Long.toString(value.readInt64()));
                case BOOL_VALUE -> fields.offer(field, Boolean.toString(value.readBool()));
                case KVLIST_VALUE -> keyValues(open(value.readBytes()), keys, fields);
                default -> value.skipField(tag);
            }
        }
    }

    /** Its inner messages share the record's bytes. */
    private static CodedInputStream open(ByteString message) {
        CodedInputStream in = message.newCodedInput();
        in.enableAliasing(true);
        return in;
    }

    private static boolean skipTo(int wanted, CodedInputStream in) throws IOException {
        int tag = in.readTag();
        for (; tag != 0 && tag != wanted; tag = in.readTag()) {
            in.skipField(tag);
        }
        return tag != 0;
    }

    private static UnreadableException broken() {
        return new UnreadableException(
                "binary data that starts like OpenTelemetry protobuf, but is truncated or something else");
    }
}
