package io.slurmcoroner.cli.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.cli.support.SearchProcess;
import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.connectors.http.Http;
import io.slurmcoroner.connectors.http.ServerException;
import io.slurmcoroner.connectors.support.Programs;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A real search server, and the tests' own calls to it. */
final class SearchServer extends SearchProcess {
    private Endpoint endpoint = new Endpoint("index", Endpoint.url("http://127.0.0.1:" + port()), null, null);
    private Http http = new Http(endpoint);

    SearchServer(String product) throws IOException {
        super(product, Path.of("target"));
    }

    /** From now on the tests' own calls use TLS and these credentials. */
    void secure(Path ca, String authorization) {
        endpoint = new Endpoint(
                "index", Endpoint.url("https://127.0.0.1:" + port()), authorization, Endpoint.trusting(ca));
        http = new Http(endpoint);
    }

    void start() throws IOException {
        if (ROOT) {
            Programs.require("setpriv");
        }
        launch();
        await().atMost(Duration.ofMinutes(5))
                .ignoreException(ServerException.class)
                .until(() -> !isAlive()
                        || http.get("/_cluster/health?wait_for_status=yellow&timeout=5s")
                                .ok());
        assertThat(isAlive()).as(console()).isTrue();
    }

    String url() {
        return endpoint.url().toString();
    }

    /** A call as the administrator, which has to succeed. */
    JsonNode call(String method, String path, String body) throws ServerException {
        Http.Reply reply = http.send(
                method, path, Map.of("Content-Type", "application/json"), body.getBytes(StandardCharsets.UTF_8));
        assertThat(reply.ok()).as("%s %s: %s", method, path, reply).isTrue();
        return reply.body();
    }
}
