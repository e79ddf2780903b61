package io.slurmcoroner.input.envelope;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.slurmcoroner.input.json.Json;
import io.slurmcoroner.input.text.Bytes;
import java.io.IOException;

/** Runs Jackson's streaming parser over one value, within the limits. */
final class JsonValues {
    /** Starts on the value's first token and ends on its last. */
    @FunctionalInterface
    interface JsonReading<T> {
        T from(JsonParser json) throws IOException;
    }

    private JsonValues() {}

    /** Jackson's messages quote the record, so a refusal has words of its own. */
    static <T> T read(byte[] bytes, int from, int to, JsonReading<T> reading) {
        try {
            // Jackson is quickest on bytes, but refuses those that are not UTF-8, which rsyslog copies into its JSON.
            return whole(
                    Bytes.printable(bytes, from, to)
                            ? Json.FACTORY.createParser(bytes, from, to - from)
                            : Json.FACTORY.createParser(Bytes.text(bytes, from, to)),
                    reading);
        } catch (StreamConstraintsException e) {
            throw new UnreadableException("JSON nested deeper than " + EnvelopeLimits.JSON_DEPTH
                    + " levels, or with an endless key or number");
        } catch (JsonEOFException e) {
            throw new UnreadableException("truncated JSON; raise the shipper's limit on the size of a message");
        } catch (IOException e) {
            throw new UnreadableException("broken JSON; check the shipper's template, which must escape the message");
        }
    }

    private static <T> T whole(JsonParser parser, JsonReading<T> reading) throws IOException {
        try (JsonParser json = parser) {
            json.nextToken();
            T value = reading.from(json);
            if (json.nextToken() != null) {
                throw new UnreadableException("several JSON values in one record; send one a record");
            }
            return value;
        }
    }
}
