package io.slurmcoroner.input.envelope;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a batch of OpenTelemetry logs in their JSON spelling. */
final class OtlpJson {
    @FunctionalInterface
    private interface ValueReader {
        void take() throws IOException;
    }

    @FunctionalInterface
    private interface MemberReader {
        void take(String key) throws IOException;
    }

    private final JsonParser json;
    private final FieldTree tree;
    private final LineBatch batch;

    OtlpJson(JsonParser json, FieldTree tree, LineBatch batch) {
        this.json = json;
        this.tree = tree;
        this.batch = batch;
    }

    void resourceLogs() throws IOException {
        elements(() -> {
            LineFields resource = new LineFields();
            members(key -> {
                switch (key) {
                    case "resource" -> member("attributes", () -> keyValues(tree, resource));
                    case "scopeLogs", "scope_logs" -> elements(this::scopeLogs);
                    default -> {}
                }
            });
            batch.finish(resource);
        });
    }

    private void scopeLogs() throws IOException {
        members(key -> {
            if (key.equals("logRecords") || key.equals("log_records")) {
                elements(this::logRecord);
            }
        });
    }

    private void logRecord() throws IOException {
        LineFields fields = new LineFields();
        members(key -> {
            switch (key) {
                case "body" -> anyValue(tree, FieldTree.BODY, fields);
                case "attributes" -> keyValues(tree, fields);
                case "timeUnixNano", "time_unix_nano" -> time("timeUnixNano", fields);
                case "observedTimeUnixNano", "observed_time_unix_nano" -> time("observedTimeUnixNano", fields);
                default -> {}
            }
        });
        batch.add(fields);
    }

    private void time(String name, LineFields fields) throws IOException {
        fields.offer(requireNonNull(tree.branch(name)).field(), json.getText());
    }

    /** Every OTLP writer puts the key before the value. */
    private void keyValues(FieldTree keys, LineFields fields) throws IOException {
        elements(() -> {
            FieldTree branch = null;
            expect(JsonToken.START_OBJECT);
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                json.nextToken();
                if (key.equals("key")) {
                    branch = keys.branch(json.getText());
                } else if (key.equals("value") && branch != null) {
                    anyValue(branch, branch.field(), fields);
                }
                json.skipChildren();
            }
        });
    }

    private void anyValue(FieldTree keys, @Nullable RankedRole field, LineFields fields) throws IOException {
        members(key -> {
            switch (key) {
                case "kvlistValue", "kvlist_value" -> member("values", () -> keyValues(keys, fields));
                case "bytesValue", "bytes_value" -> {
                    byte[] bytes = json.getBinaryValue();
                    fields.offer(field, Bytes.text(bytes, 0, bytes.length));
                }
                default -> {
                    if (json.currentToken().isScalarValue()) {
                        fields.offer(field, json.getText());
                    }
                }
            }
        });
    }

    private void member(String name, ValueReader step) throws IOException {
        members(key -> {
            if (key.equals(name)) {
                step.take();
            }
        });
    }

    /** What the member leaves unread is skipped. */
    private void members(MemberReader member) throws IOException {
        expect(JsonToken.START_OBJECT);
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            if (json.nextToken() != JsonToken.VALUE_NULL) {
                member.take(key);
                json.skipChildren();
            }
        }
    }

    private void elements(ValueReader step) throws IOException {
        expect(JsonToken.START_ARRAY);
        while (json.nextToken() != JsonToken.END_ARRAY) {
            step.take();
        }
    }

    private void expect(JsonToken token) {
        if (!json.hasToken(token)) {
            throw new UnreadableException("JSON with resourceLogs that is not in the shape of OpenTelemetry logs");
        }
    }
}
