package io.slurmcoroner.cli.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.LiveDrain;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.respond.store.ResponderTopics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every role on a broker with SASL over TLS, with exactly the ACLs of docs/security.md. */
@Tag("server")
class SecurityTest {
    @TempDir
    static Path folder;

    private static SecuredBroker broker;

    @BeforeAll
    static void start() throws Exception {
        broker = new SecuredBroker(folder, Acls.documented());
        Kafka administrator = broker.asAdministrator;
        TopicSetup.ensure(administrator, TopicSetup.service(administrator.topics(), 1));
        TopicSetup.ensure(
                administrator,
                ResponderTopics.of(administrator, Optional.empty()).wanted());
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void theScriptGrantsWhatTheManualLists() throws Exception {
        assertThat(Acls.scripted(folder)).isNotEmpty().isEqualTo(Acls.documented());
    }

    @Test
    void aDrainGoesFromTheShipperToTheReaderTheIndexAndAWebhook() throws Exception {
        List<String> calls = new CopyOnWriteArrayList<>();
        HttpServer server = acceptingServer(calls);
        String url = "http://127.0.0.1:" + server.getAddress().getPort();
        Path reader = broker.settings("reader");
        // So that the test sees it delete what has been read between the stages.
        Path service = broker.settings("service");
        Files.writeString(
                service.resolveSibling("kafka.properties"),
                "repartition.purge.interval.ms=100\n",
                StandardOpenOption.APPEND);
        try (Child run = Child.service(folder, service);
                Child index = Child.watched(folder, "index", "--url", url, "--config", broker.settings("indexer"));
                Child respond = Child.watched(
                        folder,
                        "respond",
                        "--config",
                        broker.settings("responder", "respond.hold = 0", "respond.webhook = " + url + "/hook"));
                Admin admin = broker.asAdministrator.admin()) {
            LiveDrain.ship(folder, broker.settings("shipper"), "cn01");
            run.eventually(() -> assertThat(
                            Coroner.run("tail", "--latest", "--config", reader).out())
                    .contains("cn01"));
            index.eventually(
                    () -> assertThat(calls).anyMatch(call -> call.startsWith("/_bulk") && call.contains("cn01")));
            respond.eventually(
                    () -> assertThat(calls).anyMatch(call -> call.startsWith("/hook") && call.contains("cn01")));
            index.eventually(() -> assertThat(admin.listConsumerGroupOffsets("slurm-coroner-index")
                            .partitionsToOffsetAndMetadata()
                            .get())
                    .isNotEmpty());
            TopicPartition hop = new TopicPartition("slurm-coroner-node-evidence-repartition", 0);
            run.eventually(() -> assertThat(admin.listOffsets(Map.of(hop, OffsetSpec.earliest()))
                            .partitionResult(hop)
                            .get()
                            .offset())
                    .isPositive());

            assertThat(Coroner.run("report", "--config", reader).out()).contains("cn01");
            assertThat(Coroner.run("status", "--config", reader).out())
                    .contains("cn01", "Cannot tell whether the service");
            assertThat(Coroner.run("status", "--config", broker.settings("viewer"))
                            .out())
                    .contains("cn01")
                    .doesNotContain("Cannot tell");
            assertThat(Coroner.run("ack", "cn01", "--wait=0", "--config", reader)
                            .err())
                    .contains("slurm.notes");

            run.eventually(
                    () -> assertThat(Coroner.run("ack", "cn01", "--wait=0", "--config", broker.settings("operator"))
                                    .out())
                            .startsWith("Acknowledged"));
            assertThat(Coroner.run("respond", "--audit", "--config", broker.settings("responder"))
                            .out())
                    .containsSubsequence("cn01 paged", "cn01 ack");
            assertThat(Coroner.run("doctor", "--config", broker.settings("doctor"))
                            .out())
                    .contains("hpc");
            for (Child each : List.of(run, index, respond)) {
                each.awaitReady();
                assertThat(each.terminate()).isZero();
                assertThat(each.output()).doesNotContain("ERROR", "Tr0ub4dor");
            }
        } finally {
            server.stop(0);
        }
    }

    @Test
    void aShipperCanNeitherReadIncidentsNorWriteThem() throws IOException {
        Path shipper = broker.settings("shipper");
        Coroner.Result tail = Coroner.run("tail", "--latest", "--config", shipper);
        assertThat(tail.exitCode()).isEqualTo(1);
        assertThat(tail.err()).containsIgnoringCase("not authorized");
        try (var producer =
                KafkaSettings.kafka(Settings.load(shipper, Map.of(), Map.of())).producer(Map.of())) {
            assertThatThrownBy(() -> producer.send(new ProducerRecord<>("slurm.incidents", new byte[1], new byte[1]))
                            .get())
                    .hasCauseInstanceOf(TopicAuthorizationException.class);
        }
    }

    @Test
    void topicsThatItMayNotCreateComeAsCommandsForAnAdministrator() throws IOException {
        Coroner.Result result = Coroner.run("run", "--config", broker.settings("service", "topic-prefix = other"));
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err())
                .contains(
                        "have an administrator run",
                        "--create --topic other.notes --partitions 1",
                        "message.timestamp.type=LogAppendTime --config retention.ms=1209600000",
                        "--create --topic other.incidents --partitions 1 --config cleanup.policy=compact");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run",
                "ship -",
                "tail",
                "why 1",
                "report",
                "doctor",
                "index --url URL",
                "respond --alertmanager URL"
            })
    void aWrongPasswordIsNamedAsTheCauseAndNotPrinted(String call) throws IOException {
        Path settings = broker.settingsWithLogin("username=\"service\" password=\"hunter2\"");
        List<Object> words = new ArrayList<>(Pattern.compile(" ")
                .splitAsStream(call.replace("URL", "http://127.0.0.1:" + EmbeddedBroker.freePort(0)))
                .toList());
        words.addAll(List.of("--config", settings, "--command-config", settings.resolveSibling("kafka.properties")));
        Coroner.Result result = Coroner.run(words.toArray());
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out() + result.err())
                .contains("Invalid username or password", "--command-config")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"password=\"hunter2\"", "password=my hunter2", "password=\"my\"hunter2\""})
    void norDoesAnyLibraryPrintItEvenIfItIsBadlyQuoted(String password) throws Exception {
        Path settings = broker.settingsWithLogin("username=\"service\" " + password);
        try (Child run = new Child(folder, Coroner.process(List.of(), "run", "--config", settings))) {
            assertThat(run.exitCode()).isPositive();
            assertThat(run.output())
                    .hasLineCount(1)
                    .contains("--command-config")
                    .doesNotContain("hunter2");
        }
    }

    /** Plays a search server and a webhook. */
    private static HttpServer acceptingServer(List<String> calls) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
                String path = exchange.getRequestURI().getPath();
                calls.add(path + " " + body);
                String answer = path.equals("/_bulk")
                        ? Stream.generate(() -> "{\"index\":{\"status\":201}}")
                                .limit(body.lines().count() / 2)
                                .collect(Collectors.joining(",", "{\"items\":[", "]}"))
                        : "{\"an-index\":{\"settings\":{\"index\":{\"uuid\":\"one\"}}}}";
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(answer.getBytes(StandardCharsets.UTF_8));
            }
        });
        server.start();
        return server;
    }
}
