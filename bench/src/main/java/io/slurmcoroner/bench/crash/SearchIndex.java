package io.slurmcoroner.bench.crash;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.bench.baseline.Json;
import io.slurmcoroner.bench.process.Launch;
import io.slurmcoroner.cli.support.SearchProcess;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A real OpenSearch, read with none of the product's code. */
final class SearchIndex implements AutoCloseable {
    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final SearchProcess server;

    SearchIndex() throws IOException {
        server = new SearchProcess("opensearch", Launch.HOME.resolve("bench/target"));
        server.launch();
    }

    String url() {
        return "http://127.0.0.1:" + server.port();
    }

    boolean isUp() {
        if (!server.isAlive()) {
            throw Failure.of("OpenSearch ended:\n" + server.console());
        }
        return call("GET", "/_cluster/health?wait_for_status=yellow&timeout=1s", "")
                .isPresent();
    }

    /** The records that a search of the alias finds. */
    List<JsonNode> records(String alias) {
        List<JsonNode> records = new ArrayList<>();
        var unused = call("POST", "/" + alias + "/_refresh", "");
        String after = "[\"\"]";
        while (true) {
            String query = "{\"size\":1000,\"sort\":[\"event.id\"],\"search_after\":" + after + "}";
            JsonNode hits = call("POST", "/" + alias + "/_search", query)
                    .orElse(Json.tree("{}"))
                    .at("/hits/hits");
            if (hits.isEmpty()) {
                return records;
            }
            hits.forEach(hit -> records.add(hit.at("/_source/slurm")));
            after = hits.get(hits.size() - 1).path("sort").toString();
        }
    }

    private Optional<JsonNode> call(String method, String path, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url() + path))
                .header("Content-Type", "application/json")
                .timeout(Duration.ofMinutes(1))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        try {
            HttpResponse<byte[]> reply = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
            return reply.statusCode() == 200 ? Optional.of(Json.tree(reply.body())) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Failure.of("interrupted", e);
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
