package io.slurmcoroner.input.envelope;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonMappingException;
import io.slurmcoroner.input.json.RecordJson;
import io.slurmcoroner.input.text.Bytes;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a batch of OpenTelemetry logs in their JSON spelling. */
final class OtlpJson {
    private record ResourceLogs(
            @Nullable Resource resource,
            @JsonAlias("scope_logs") List<ScopeLogs> scopeLogs) {}

    private record Resource(List<KeyValue> attributes) {}

    private record ScopeLogs(@JsonAlias("log_records") List<LogRecord> logRecords) {}

    private record LogRecord(
            @Nullable AnyValue body,
            List<KeyValue> attributes,
            @JsonAlias("time_unix_nano") @Nullable String timeUnixNano,
            @JsonAlias("observed_time_unix_nano") @Nullable String observedTimeUnixNano) {}

    private record KeyValue(@Nullable String key, @Nullable AnyValue value) {}

    private record KeyValues(List<KeyValue> values) {}

    @SuppressWarnings("ArrayRecordComponent") // Jackson decodes base64 only into an array.
    private record AnyValue(
            @JsonAlias({"stringValue", "string_value", "intValue", "int_value", "boolValue", "bool_value"}) @Nullable
            String text,

            @JsonAlias("bytes_value") byte @Nullable [] bytesValue,
            @JsonAlias("kvlist_value") @Nullable KeyValues kvlistValue) {}

    private OtlpJson() {}

    /** The parser stands at the start of the list of {@code resourceLogs}. */
    static void read(JsonParser json, FieldTree tree, LineBatch batch) throws IOException {
        ResourceLogs[] resources;
        try {
            resources = RecordJson.lenient().readValue(json, ResourceLogs[].class);
        } catch (JsonMappingException e) {
            throw new UnreadableException("JSON with resourceLogs that is not in the shape of OpenTelemetry logs");
        }
        for (ResourceLogs logs : resources) {
            logs.scopeLogs().forEach(scope -> scope.logRecords().forEach(record -> batch.add(fieldsOf(record, tree))));
            LineFields shared = new LineFields();
            if (logs.resource() != null) {
                offer(logs.resource().attributes(), tree, shared);
            }
            batch.finish(shared);
        }
    }

    private static LineFields fieldsOf(LogRecord record, FieldTree tree) {
        LineFields fields = new LineFields();
        offer(record.body(), tree, FieldTree.BODY, fields);
        offer(record.attributes(), tree, fields);
        time(record.timeUnixNano(), tree.branch("timeUnixNano"), fields);
        time(record.observedTimeUnixNano(), tree.branch("observedTimeUnixNano"), fields);
        return fields;
    }

    private static void time(@Nullable String time, @Nullable FieldTree key, LineFields fields) {
        if (time != null) {
            fields.offer(requireNonNull(key).field(), time);
        }
    }

    private static void offer(List<KeyValue> pairs, FieldTree keys, LineFields fields) {
        for (KeyValue pair : pairs) {
            FieldTree branch = pair.key() == null ? null : keys.branch(pair.key());
            if (branch != null) {
                offer(pair.value(), branch, branch.field(), fields);
            }
        }
    }

    private static void offer(@Nullable AnyValue value, FieldTree keys, @Nullable RankedRole field, LineFields fields) {
        if (value == null) {
            return;
        }
        if (value.kvlistValue() != null) {
            offer(value.kvlistValue().values(), keys, fields);
        } else if (value.bytesValue() != null) {
            fields.offer(field, Bytes.text(value.bytesValue(), 0, value.bytesValue().length));
        } else if (value.text() != null) {
            fields.offer(field, value.text());
        }
    }
}
