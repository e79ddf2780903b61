package io.slurmcoroner.input.envelope;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.slurmcoroner.input.json.JsonWalk;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a JSON object, whichever shipper wrote it. */
final class JsonEnvelope extends JsonWalk<FieldTree> {
    private final FieldTree root;
    private final LineBatch batch;
    private final LineFields fields = new LineFields();
    private boolean otlp;

    private JsonEnvelope(FieldTree root, LineBatch batch) {
        this.root = root;
        this.batch = batch;
    }

    static Decoded read(JsonParser json, FieldTree tree, LineBatch batch) throws IOException {
        JsonEnvelope record = new JsonEnvelope(tree, batch);
        record.value(json, tree);
        return record.otlp ? batch.result(EnvelopeFormat.OTLP_JSON) : batch.only(record.fields, record.fields.format());
    }

    @Override
    protected @Nullable FieldTree inner(FieldTree outer, String key, JsonParser json) throws IOException {
        FieldTree branch = outer.branch(key);
        if (branch != null) {
            boolean fluentBit = (json.hasToken(JsonToken.VALUE_STRING) && key.equals("log"))
                    || (json.hasToken(JsonToken.VALUE_NUMBER_FLOAT) && key.equals("@timestamp"));
            fields.mark(fluentBit ? EnvelopeFormat.FLUENT_BIT : branch.mark());
        } else if (json.hasToken(JsonToken.START_ARRAY)
                && (key.equals("resourceLogs") || key.equals("resource_logs"))) {
            OtlpJson.read(json, root, batch);
            otlp = true;
        }
        return branch;
    }

    @Override
    protected boolean isMessage(FieldTree path) {
        return path.isMessage();
    }

    @Override
    protected void offer(FieldTree path, String value) {
        fields.offer(path.field(), value);
    }
}
