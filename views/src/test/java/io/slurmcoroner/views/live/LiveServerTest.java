package io.slurmcoroner.views.live;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.support.Examples;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiveServerTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private final ReadModel model = Examples.fromLogs(List.of());
    private final LiveServer server = Examples.serve(model, Duration.ofSeconds(1));
    private final List<Socket> sockets = new ArrayList<>();

    @AfterEach
    void stop() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        server.close();
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(server.url() + path)).build(), HttpResponse.BodyHandlers.ofString());
    }

    private JsonNode json(String path) throws IOException, InterruptedException {
        return new ObjectMapper().readTree(get(path).body());
    }

    private List<String> hosts(String query) throws IOException, InterruptedException {
        return json("api/v1/incidents?" + query).findValuesAsText("hostlist");
    }

    /** Java's own client would set the Host, and read ahead. */
    private BufferedReader send(String request, String... headers) throws IOException {
        Socket socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(4096);
        socket.setSoTimeout(60_000);
        socket.connect(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort()));
        socket.getOutputStream()
                .write((request + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\n\r\n")
                        .getBytes(StandardCharsets.UTF_8));
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
    }

    private BufferedReader follow() throws IOException {
        return send("GET /api/v1/events", "Host: localhost");
    }

    private static String next(BufferedReader events, String start) {
        return events.lines().filter(line -> line.startsWith(start)).findFirst().orElseThrow();
    }

    @Test
    void incidentsComeNewestFirstAndEachFilterNarrowsThem() throws Exception {
        Incident task = Examples.hang("cn10", 4103, Examples.hours(2));
        task.getJob().setDisplayId("4100_3");
        task.getJob().setUserName("alice");
        task.setCluster("other");
        model.with(
                List.of(
                        Examples.hang("cn1", 410, KILLED),
                        Examples.drain("cn2", "fan", Examples.hours(1), Examples.hours(3)),
                        task),
                List.of());

        assertThat(hosts("")).containsExactly("cn10", "cn2", "cn1");
        assertThat(hosts("node=cn%5B1-2%5D")).containsExactly("cn2", "cn1");
        assertThat(hosts("since=2026-03-05T11:00:00Z&until=2026-03-05T12:00:00Z"))
                .containsExactly("cn2", "cn1");
        for (String query : List.of("job=4100", "job=4100_3", "job=4103", "user=alice", "cluster=other")) {
            assertThat(hosts(query)).as(query).containsExactly("cn10");
        }
        for (String query : List.of("kind=node_outage", "status=resolved", "limit=1&offset=1")) {
            assertThat(hosts(query)).as(query).containsExactly("cn2");
        }
    }

    @Test
    void anIncidentIsTheRecordOfTheJsonTopicAndANodeHasItsReason() throws Exception {
        Incident hang = Examples.hang("cn01", 4101, KILLED);
        hang.setId("lab:cn01:4100+1:2026");
        model.incidents().put(hang);

        assertThat(get("api/v1/incidents/lab%3Acn01%3A4100+1:2026").body())
                .isEqualTo(Codec.INCIDENTS.toJson(hang) + "\n");
        assertThat(json("api/v1/nodes/cn01").at("/clusters/0/out/reason").asText())
                .isEqualTo("Kill task failed");
        assertThat(get("api/v1/incidents/none").statusCode()).isEqualTo(404);
        assertThat(get("api/v1/nodes/cn02").statusCode()).isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource({
        "nodes=cn01, unknown parameter nodes",
        "kind=hang, unkillable_step",
        "limit=5000, up to 1000",
        "node=cn%5B, node"
    })
    void aWrongParameterIsRefusedByName(String query, String message) throws Exception {
        HttpResponse<String> reply = get("api/v1/incidents?" + query);

        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(reply.body()).contains(message);
    }

    @Test
    void aReplyOfLargeRecordsIsCutAndSaysWhereToGoOn() throws Exception {
        for (int i = 0; i < 40; i++) {
            model.incidents().put(Examples.drain("cn" + i, "x".repeat(50_000), KILLED, null));
        }

        JsonNode page = json("api/v1/incidents");

        assertThat(page.get("total").asInt()).isEqualTo(40);
        assertThat(page.get("next_offset").asInt())
                .isEqualTo(page.get("incidents").size())
                .isLessThan(20);
    }

    @Test
    void aForeignHostAndAnyChangeAreRefused() throws IOException {
        assertThat(send("GET /api/v1/status", "Host: rebound.example.net:9480").readLine())
                .contains("403");
        assertThat(send("GET /api/v1/events", "Host: localhost.example.net").readLine())
                .contains("403");
        assertThat(send("GET /", "Host: Coroner.example.org").readLine()).contains("200");
        assertThat(send("POST /api/v1/incidents", "Host: localhost:1").readLine())
                .contains("405");
    }

    @Test
    void aClientThatComesBackGetsWhatItMissedOrIsToldToStartOver() throws IOException {
        String lastId = next(follow(), "id: ").substring(4);
        model.incidents().put(Examples.drain("cn01", "a\n\nevent: forged", KILLED, null));

        BufferedReader again = send("GET /api/v1/events", "Host: localhost", "Last-Event-ID: " + lastId);
        BufferedReader stranger = send("GET /api/v1/events", "Host: localhost", "Last-Event-ID: x-1");

        assertThat(next(again, "data: {\"id\"")).contains("\"status\":\"open\"", "a\\n\\nevent: forged");
        assertThat(next(stranger, "event: r")).isEqualTo("event: reset");
    }

    @Test
    void clientsAreBoundedAndOnesThatStopReadingHoldUpNobodyAndLoseTheirPlace() throws Exception {
        BufferedReader reading = follow();
        next(reading, "event: alive");
        for (int i = 1; i < LiveServer.MOST_STREAMS; i++) {
            assertThat(follow().readLine()).contains("200");
        }
        assertThat(follow().readLine()).contains("503");

        // More than the sockets' buffers hold.
        for (int i = 0; i < 30; i++) {
            model.incidents().put(Examples.drain("cn" + i, "x".repeat(200_000), KILLED, KILLED));
            assertThat(next(reading, "data: {\"id\"")).contains("drain-cn" + i);
        }

        assertThat(get("api/v1/status").statusCode()).isEqualTo(200);
        await().atMost(Duration.ofMinutes(1)).until(() -> follow().readLine().contains("200"));
    }

    @Test
    void aClientIsToldToStartOverWhenEverythingIsForgotten() throws IOException {
        BufferedReader events = follow();
        next(events, "event: alive");
        model.incidents().clear();

        assertThat(next(events, "event: r")).isEqualTo("event: reset");
    }

    @Test
    void onlyTheTokenOpensAnyAddress() throws Exception {
        model.incidents().put(Examples.hang("cn77", 4101, KILLED));
        try (LiveServer guarded = Examples.serve(model, "s3cret", LiveOptions.PATIENCE)) {
            for (String path : List.of(
                    "", "api/v1/status", "api/v1/events", "page/out", "page/out?token=", "api/v1/status?token=s3cre")) {
                HttpResponse<String> reply = ask(guarded, path, "Authorization", "Bearer wrong");
                assertThat(reply.statusCode()).as(path).isEqualTo(401);
                assertThat(reply.body()).doesNotContain("cn77", "s3cret");
            }
            HttpResponse<String> byProxy = ask(guarded, "api/v1/status", "Authorization", "Bearer s3cret");
            HttpResponse<String> byAddress = ask(guarded, "api/v1/status?token=s3cret", "Accept", "*/*");
            String cookie = byAddress.headers().firstValue("Set-Cookie").orElseThrow();

            assertThat(List.of(
                            byProxy, byAddress, ask(guarded, "page/out", "Cookie", "a=b; " + cookie.split(";", -1)[0])))
                    .allMatch(reply -> reply.body().contains("cn77"));
            assertThat(cookie).contains("HttpOnly");
            assertThat(byProxy.headers().firstValue("Set-Cookie")).isEmpty();
        }
    }

    private static HttpResponse<String> ask(LiveServer at, String path, String header, String value)
            throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(at.url() + path))
                        .header(header, value)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
