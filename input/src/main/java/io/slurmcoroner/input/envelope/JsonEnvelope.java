package io.slurmcoroner.input.envelope;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a JSON object, whichever shipper wrote it. */
final class JsonEnvelope {
    static final List<String> BATCH_KEYS = List.of("resourceLogs", "resource_logs");

    private JsonEnvelope() {}

    static Decoded read(JsonParser json, FieldTree tree, LineBatch batch) throws IOException {
        LineFields fields = new LineFields();
        boolean otlp = false;
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            if (token == JsonToken.START_ARRAY && BATCH_KEYS.contains(key)) {
                new OtlpJson(json, tree, batch).resourceLogs();
                otlp = true;
            } else {
                if ((token == JsonToken.VALUE_STRING && key.equals("log"))
                        || (token == JsonToken.VALUE_NUMBER_FLOAT && key.equals("@timestamp"))) {
                    fields.mark(EnvelopeFormat.FLUENT_BIT);
                }
                value(json, tree.branch(key), fields);
            }
        }
        return otlp ? batch.result(EnvelopeFormat.OTLP_JSON) : batch.only(fields, fields.format());
    }

    private static void value(JsonParser json, @Nullable FieldTree tree, LineFields fields) throws IOException {
        if (tree == null) {
            json.skipChildren();
            return;
        }
        fields.mark(tree.mark());
        JsonToken token = json.currentToken();
        RankedRole field = tree.field();
        if (token == JsonToken.START_OBJECT && !tree.branches().isEmpty()) {
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                json.nextToken();
                value(json, tree.branch(key), fields);
            }
        } else if (field == null || !fields.wants(field) || token == JsonToken.VALUE_NULL) {
            json.skipChildren();
        } else if (token == JsonToken.START_ARRAY && tree.isMessage()) {
            journalBytes(json, field, fields);
        } else if (token == JsonToken.VALUE_STRING || (token.isScalarValue() && !tree.isMessage())) {
            fields.offer(field, json.getText());
        } else {
            json.skipChildren();
        }
    }

    /** The journal writes a message with colours or bad UTF-8 as an array of its bytes. */
    private static void journalBytes(JsonParser json, RankedRole field, LineFields fields) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        boolean allBytes = true;
        while (json.nextToken() != JsonToken.END_ARRAY) {
            if (json.hasToken(JsonToken.VALUE_NUMBER_INT) && json.getTextLength() <= 4) {
                bytes.write(json.getIntValue());
            } else {
                allBytes = false;
                json.skipChildren();
            }
        }
        if (allBytes) {
            fields.offer(field, Bytes.text(bytes.toByteArray(), 0, bytes.size()));
        }
    }
}
