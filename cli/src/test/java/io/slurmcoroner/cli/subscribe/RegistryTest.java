package io.slurmcoroner.cli.subscribe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.run.Service;
import io.slurmcoroner.cli.settings.ServiceSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.LiveDrain;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.registry.SchemaRegistry;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.schemas.SchemaIds;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a stand-in that follows the registry's published API. No real registry runs here. */
@Tag("server")
class RegistryTest {
    private final Map<String, Integer> ids = new ConcurrentHashMap<>();
    private final Map<Integer, String> schemas = new ConcurrentHashMap<>();
    private final Kafka kafka = TestBroker.fresh();
    private volatile int statusOfWrites = 200;
    private HttpServer server;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/subjects/", this::answer);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void recordsCarryTheIdOfASchemaThatReadsThem() throws IOException {
        Path settings = settings("secret");
        List<byte[]> values = new ArrayList<>();
        try (Service unused =
                        Service.start(kafka, Settings.load(settings, Map.of(), Map.of()), new SimpleMeterRegistry());
                TopicReader reader = new TopicReader(kafka, kafka.topics().incidents())) {
            LiveDrain.ship(folder, settings, "cn01");
            await().atMost(Child.PATIENCE).until(() -> reader.poll(record -> values.add(record.value())) > 0);
        }
        ByteBuffer value = ByteBuffer.wrap(values.get(0));
        assertThat(value.get()).isZero();
        int id = value.getInt();
        assertThat(ids).hasSize(3).containsEntry(kafka.topics().incidents() + "-value", id);
        GenericRecord record = new GenericDatumReader<GenericRecord>(new Schema.Parser().parse(schemas.get(id)))
                .read(null, DecoderFactory.get().binaryDecoder(value.array(), 5, value.remaining(), null));
        assertThat(record.get("hostlist")).hasToString("cn01");
        assertThat(Coroner.run("tail", "--latest", "--config", settings).out()).contains("cn01");
    }

    @Test
    void anAccountThatMayOnlyReadFindsWhatIsRegistered() {
        SchemaRegistry registry =
                new SchemaRegistry(ServiceSettings.registry(Settings.load(settings("secret"), Map.of(), Map.of()))
                        .orElseThrow());
        SchemaIds registered = registry.idsFor(kafka.topics());
        statusOfWrites = 403;
        assertThat(registry.idsFor(kafka.topics())).isEqualTo(registered);
    }

    @ParameterizedTest
    @CsvSource({"secret, incompatible schema", "mistyped, check schema-registry.user"})
    void aRefusalStopsTheStartAndNamesTheWayOut(String password, String wayOut) {
        statusOfWrites = 409;
        Coroner.Result result = Coroner.run("run", "--config", settings(password));
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains(wayOut).doesNotContain(password);
    }

    private Path settings(String password) {
        return TestBroker.settingsFile(
                kafka,
                folder,
                "partitions = 1",
                "schema-registry.url = http://127.0.0.1:" + server.getAddress().getPort(),
                "schema-registry.user = coroner",
                "schema-registry.password = " + password);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String rest = exchange.getRequestURI().getPath().substring("/subjects/".length());
        String subject = rest.replaceFirst("/versions$", "");
        String schema = new ObjectMapper()
                .readTree(exchange.getRequestBody())
                .path("schema")
                .asText();
        int status;
        if (!"Basic Y29yb25lcjpzZWNyZXQ=".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            status = 401;
        } else if (!"application/vnd.schemaregistry.v1+json"
                .equals(exchange.getRequestHeaders().getFirst("Content-Type"))) {
            status = 415;
        } else if (rest.equals(subject)) {
            status = ids.containsKey(subject) ? 200 : 404;
        } else {
            status = statusOfWrites;
        }
        if (status == 200) {
            schemas.put(ids.computeIfAbsent(subject, unused -> 100_000 + schemas.size()), schema);
        }
        String body = status == 200 ? "{\"id\":" + ids.get(subject) + "}" : "{\"error_code\":" + status + "01}";
        try (exchange) {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        }
    }
}
