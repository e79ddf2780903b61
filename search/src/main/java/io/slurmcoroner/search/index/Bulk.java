package io.slurmcoroner.search.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slurmcoroner.connectors.http.Http;
import io.slurmcoroner.connectors.http.Http.Reply;
import io.slurmcoroner.connectors.http.ServerException;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** Makes one bulk request at a time and says what became of each document. */
final class Bulk {
    private static final int MAX_BYTES = 5 << 20;
    // Without require_alias, a write to a deleted index would create one with guessed field types.
    private static final String PATH = "/_bulk?require_alias=true&timeout=20s";

    /** What became of one document. */
    sealed interface Outcome {}

    /** The server has this revision, or with {@code stale} a later one. */
    record Stored(boolean stale) implements Outcome {}

    /** The server will never take this document. */
    record Rejected(String reason) implements Outcome {}

    /** Not now, through no fault of the document. */
    record Deferred(ServerException trouble) implements Outcome {}

    private final Http http;
    private final String prefix;
    private int limitBytes = MAX_BYTES;

    Bulk(Http http, String prefix) {
        this.http = http;
        this.prefix = prefix;
    }

    /** Goes back to full-size requests. */
    void reset() {
        limitBytes = MAX_BYTES;
    }

    /** Sends as many of the first documents as fit. No outcomes means: call again, and fewer will be sent. */
    List<Outcome> send(List<Document> documents) throws ServerException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        int count = 0;
        for (Document document : documents) {
            byte[] lines = lines(document);
            if (count > 0 && body.size() + lines.length > limitBytes) {
                break;
            }
            body.writeBytes(lines);
            count++;
        }
        // Any failure halves the request: some proxies hang up on a large one instead of answering 413.
        int limitBefore = limitBytes;
        limitBytes = body.size() / 2;
        Reply reply = http.send("POST", PATH, Map.of("Content-Type", "application/x-ndjson"), body.toByteArray());
        // One id that is too long fails the whole request, so halving also finds that document.
        if (reply.status() == 413 || reply.errorType().equals("action_request_validation_exception")) {
            if (count > 1) {
                return List.of();
            }
            limitBytes = limitBefore;
            return List.of(new Rejected(reply.describe()));
        }
        JsonNode items = reply.body().path("items");
        if (!reply.ok() || items.size() != count) {
            throw http.trouble("write documents", reply);
        }
        limitBytes = limitBefore;
        return items.valueStream().map(item -> outcome(item.path("index"))).toList();
    }

    private Outcome outcome(JsonNode item) {
        Reply reply = new Reply(item.path("status").asInt(), item);
        if (reply.ok() || reply.status() == 409) {
            return new Stored(!reply.ok());
        }
        // These two are also 400, but would turn every document into a dead letter.
        boolean indexAtFault = reply.errorType().equals("index_closed_exception")
                || item.at("/error/reason").asText().startsWith("no write index");
        return reply.status() == 400 && !indexAtFault
                ? new Rejected(reply.describe())
                : new Deferred(http.trouble("write a document", reply));
    }

    private byte[] lines(Document document) {
        ObjectNode action = JsonNodeFactory.instance.objectNode();
        action.putObject("index")
                .put("_index", document.dataset().alias(prefix))
                .put("_id", document.id())
                .put("version", document.revision())
                // An equal revision is written again, so that a document of an older release can gain fields.
                .put("version_type", "external_gte");
        return (action + "\n" + document.json() + "\n").getBytes(StandardCharsets.UTF_8);
    }
}
