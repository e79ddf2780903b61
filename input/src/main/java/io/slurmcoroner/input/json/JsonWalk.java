package io.slurmcoroner.input.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Walks the fields of a JSON object that holds a log line, be it a shipper's record or a row of an export.
 *
 * @param <P> a field's path
 */
public abstract class JsonWalk<P> {
    /** Past the longest line, so that such a message is still refused. */
    private static final int MOST_BYTES = 256 * 1024;

    /** Null for a key that is not worth reading. The parser stands on the first token of its value. */
    protected abstract @Nullable P inner(P outer, String key, JsonParser json) throws IOException;

    protected abstract boolean isMessage(P path);

    protected abstract void offer(P path, String value);

    /** Reads the value at which the parser stands. Search tools give a field as a list of its values. */
    public final void value(JsonParser json, P path) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.START_OBJECT) {
            fields(json, path);
        } else if (token == JsonToken.START_ARRAY) {
            list(json, path);
        } else if (token == JsonToken.VALUE_STRING || (token != JsonToken.VALUE_NULL && !isMessage(path))) {
            offer(path, json.getText());
        }
    }

    private void fields(JsonParser json, P outer) throws IOException {
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            P path = inner(outer, key, json);
            if (path == null) {
                json.skipChildren();
            } else {
                value(json, path);
            }
        }
    }

    /** The journal writes a message with colours or bad UTF-8 as a list of its bytes. */
    private void list(JsonParser json, P path) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            if (json.hasToken(JsonToken.START_OBJECT)) {
                json.skipChildren();
            } else if (!json.hasToken(JsonToken.VALUE_NUMBER_INT) || !isMessage(path)) {
                value(json, path);
            } else if (bytes.size() < MOST_BYTES) {
                bytes.write(json.getNumberValue().intValue());
            }
        }
        if (bytes.size() > 0) {
            offer(path, bytes.toString(StandardCharsets.UTF_8));
        }
    }
}
