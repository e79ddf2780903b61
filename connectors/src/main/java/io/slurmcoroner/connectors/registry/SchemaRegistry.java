package io.slurmcoroner.connectors.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.connectors.http.Http;
import io.slurmcoroner.connectors.http.ServerException;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.SchemaIds;
import io.slurmcoroner.schemas.Topics;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** The two calls of Confluent's Schema Registry API that a producer needs. Subjects are named {@code TOPIC-value}. */
public final class SchemaRegistry {
    private static final Map<String, String> HEADERS = Map.of("Content-Type", "application/vnd.schemaregistry.v1+json");

    private final Endpoint endpoint;
    private final Http http;

    public SchemaRegistry(Endpoint endpoint) {
        this.endpoint = endpoint;
        http = new Http(endpoint);
    }

    /**
     * Registers the schemas that the registry does not have yet.
     *
     * @throws Failure if it gives no id for one of them
     */
    public SchemaIds idsFor(Topics topics) {
        return new SchemaIds(
                idOf(topics.incidents(), Codec.INCIDENTS),
                idOf(topics.kills(), Codec.KILLS),
                idOf(topics.refusals(), Codec.REFUSALS));
    }

    private int idOf(String topic, Codec<?> codec) {
        String subject = topic + "-value";
        byte[] body = JsonNodeFactory.instance
                .objectNode()
                .put("schema", codec.schema().toString())
                .toString()
                .getBytes(StandardCharsets.UTF_8);
        try {
            // Looking up first lets an account that may only read use what an administrator has registered.
            Http.Reply reply = http.send("POST", "/subjects/" + subject, HEADERS, body);
            if (reply.status() == 404) {
                reply = http.send("POST", "/subjects/" + subject + "/versions", HEADERS, body);
            }
            JsonNode id = reply.body().path("id");
            if (!reply.ok() || !id.isInt()) {
                throw Failure.of("the schema registry at " + endpoint + " gave no id for " + subject + " (status "
                        + reply.status() + "); " + wayOut(reply.status()));
            }
            return id.intValue();
        } catch (ServerException e) {
            throw Failure.of(e.getMessage(), e);
        }
    }

    private static String wayOut(int status) {
        return switch (status) {
            case 401 -> "check schema-registry.user and schema-registry.password-file";
            case 403 -> "let this account write the subject, or have its schema registered";
            case 409 -> "the subject holds an incompatible schema, so choose another topic-prefix or delete it";
            case 422 -> "it refuses the schema or is read-only, and its log says which";
            default -> "check schema-registry.url and the registry's log";
        };
    }
}
