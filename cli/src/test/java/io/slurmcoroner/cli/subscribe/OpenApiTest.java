package io.slurmcoroner.cli.subscribe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.Serving;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the published description against what the live view answers about the samples. */
class OpenApiTest {
    private static final Path PUBLISHED = Coroner.ROOT.resolve("schemas/published");
    private static final String BASE = "file:/published/";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static JsonNode description;
    private static SchemaRegistry schemas;
    private static Serving view;

    @BeforeAll
    static void serve() throws IOException {
        String text = Files.readString(PUBLISHED.resolve("openapi.json"));
        Map<String, String> files = Map.of(
                BASE + "openapi.json",
                text,
                BASE + "incident.schema.json",
                Files.readString(PUBLISHED.resolve("incident.schema.json")));
        description = JSON.readTree(text);
        schemas = SchemaRegistry.withDefaultDialect(
                SpecificationVersion.DRAFT_2020_12, builder -> builder.schemas(files));
        view = new Serving("--timezone=UTC", Coroner.ROOT.resolve("samples"));
    }

    @AfterAll
    static void stop() {
        view.close();
    }

    static Stream<String> jsonPaths() {
        return description.get("paths").properties().stream()
                .map(Map.Entry::getKey)
                .filter(path -> !path.equals("/events"));
    }

    @ParameterizedTest
    @MethodSource("jsonPaths")
    void eachReplyIsAsDescribedAndWouldNotBeWithAFieldMissing(String path) throws Exception {
        ObjectNode reply = (ObjectNode) check(path, 200, known(path));

        reply.remove(List.of("coverage", "id"));
        assertThat(schemaOf(path, 200).validate(reply.toString(), InputFormat.JSON))
                .isNotEmpty();
    }

    @ParameterizedTest
    @MethodSource("jsonPaths")
    void eachParameterTakesItsExample(String path) throws Exception {
        for (JsonNode listed : operation(path).get("parameters")) {
            JsonNode parameter = resolved(listed);
            if (parameter.get("in").asText().equals("query")) {
                String value = URLEncoder.encode(parameter.get("example").asText(), StandardCharsets.UTF_8);
                check(path, 200, known(path) + "?" + parameter.get("name").asText() + "=" + value);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("jsonPaths")
    void eachErrorIsAsDescribed(String path) throws Exception {
        check(path, 401, known(path));
        if (operation(path).get("responses").has("400")) {
            check(path, 400, known(path) + "?colour=red");
        }
        if (path.contains("{")) {
            check(path, 404, path.replaceFirst("\\{.*", "nothing"));
        }
    }

    @Test
    void theSamplesFillTheListsThatAreDescribed() throws IOException {
        assertThat(view.get("api/v1/status").at("/groups/0/nodes")).isNotEmpty();
        assertThat(view.get("api/v1/nodes/cn01").at("/clusters/0/past")).isNotEmpty();
        assertThat(view.get("api/v1/review").get("repair_list")).isNotEmpty();
    }

    @Test
    void theEventsBeginWithAHeartbeat() throws Exception {
        HttpResponse<Stream<String>> reply = HTTP.send(request("/events", true), BodyHandlers.ofLines());
        try (Stream<String> lines = reply.body()) {
            List<String> event =
                    lines.dropWhile(line -> !line.startsWith("event:")).limit(2).toList();

            assertThat(operation("/events").at("/responses/200/content").has(typeOf(reply)))
                    .isTrue();
            assertThat(event.get(0)).isEqualTo("event: alive");
            assertThat(schema("#/components/schemas/Alive")
                            .validate(event.get(1).substring("data:".length()), InputFormat.JSON))
                    .isEmpty();
        }
    }

    private static JsonNode check(String path, int status, String address) throws Exception {
        HttpResponse<String> reply = HTTP.send(request(address, status != 401), BodyHandlers.ofString());

        assertThat(reply.statusCode()).as("%s: %s", address, reply.body()).isEqualTo(status);
        assertThat(typeOf(reply)).isEqualTo("application/json");
        assertThat(schemaOf(path, status).validate(reply.body(), InputFormat.JSON))
                .as(address)
                .isEmpty();
        return JSON.readTree(reply.body());
    }

    private static String known(String path) throws IOException {
        String id = view.get("api/v1/incidents?limit=1").at("/incidents/0/id").asText();
        return path.replace("{id}", id).replace("{name}", "cn01");
    }

    private static HttpRequest request(String address, boolean withToken) {
        String root = URI.create(description.at("/servers/0/url").asText()).getPath();
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(view.url()).resolve(root + address));
        if (withToken) {
            request.header("Authorization", "Bearer " + view.link().replaceFirst(".*token=", ""));
        }
        return request.build();
    }

    private static String typeOf(HttpResponse<?> reply) {
        return reply.headers().firstValue("Content-Type").orElseThrow().replaceFirst(";.*", "");
    }

    private static JsonNode operation(String path) {
        return description.get("paths").get(path).get("get");
    }

    private static JsonNode resolved(JsonNode node) {
        return node.has("$ref") ? description.at(node.get("$ref").asText().substring(1)) : node;
    }

    private static Schema schemaOf(String path, int status) {
        return schema(resolved(operation(path).at("/responses/" + status))
                .at("/content/application~1json/schema/$ref")
                .asText());
    }

    private static Schema schema(String reference) {
        return schemas.getSchema(
                SchemaLocation.of(BASE + (reference.startsWith("#") ? "openapi.json" : "") + reference));
    }
}
