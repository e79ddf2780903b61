package io.slurmcoroner.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.broker.BrokerLogin;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.Programs;
import io.slurmcoroner.schemas.Topics;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code run --embedded} on a folder whose broker took anybody, as that of 0.2.0 did. */
@Tag("server")
class PrivacyTest {
    private static final List<String> AS_NOBODY =
            List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups");
    private static final Topics TOPICS = new Topics("slurm");
    private static final String SECRET = "what only root could read";

    @TempDir
    static Path folder;

    private static Path data;
    private static String brokers;
    private static Child run;

    private record Ended(int exitCode, String output) {}

    @BeforeAll
    static void start() throws Exception {
        data = Files.createDirectory(folder.resolve("data"));
        for (Path open : List.of(folder, data)) {
            Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        int port = EmbeddedBroker.freePort(0);
        brokers = EmbeddedBroker.address(port);
        Kafka open = new Kafka(brokers, Map.of(), TOPICS);
        try (EmbeddedBroker unused = EmbeddedBroker.start(data.resolve("broker"), port);
                var producer = open.producer(Map.of())) {
            TopicSetup.ensure(open, List.of(TopicSetup.logs(TOPICS, 1)));
            producer.send(new ProducerRecord<>(TOPICS.logs(), SECRET.getBytes(StandardCharsets.UTF_8)))
                    .get();
        }
        run = Child.watched(folder, "run", "--embedded", "--port", port, "--data-dir", data, "--listen=127.0.0.1:0");
        run.awaitReady();
    }

    @AfterAll
    static void stop() {
        run.close();
    }

    @Test
    void theFolderBecomesPrivateAndTheProductsCommandsFindTheLoginAndThePort() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data)))
                .isEqualTo("rwx------");

        Coroner.Result tail = Coroner.run("tail", "--latest", "--credentials-dir", data);

        assertThat(tail.exitCode()).as(tail.err()).isZero();
    }

    @Test
    void kcatReadsWhatWasStoredBeforeWithItsFile() throws Exception {
        Programs.require("kcat");

        Ended kcat = call(List.of(), "kcat", "-F", data.resolve("kcat.conf"), "-C", "-e", "-t", TOPICS.logs());

        assertThat(kcat.output()).contains(SECRET);
    }

    @Test
    void aSecondUserCanNeitherEnterTheFolderNorReadOrWriteTheBroker() throws Exception {
        Programs.require("kcat");
        Programs.require("setpriv");
        assumeTrue(call(AS_NOBODY, "ls", folder).exitCode() == 0, "cannot become a second user who sees " + folder);
        Path line = Files.writeString(folder.resolve("line"), "forged");
        Files.setPosixFilePermissions(line, PosixFilePermissions.fromString("rw-r--r--"));

        Ended list = call(AS_NOBODY, "ls", data);
        Ended read = call(AS_NOBODY, "kcat", "-b", brokers, "-m", 2, "-C", "-e", "-t", TOPICS.logs());
        Ended write = call(
                AS_NOBODY, "kcat", "-b", brokers, "-X", "message.timeout.ms=2000", "-P", "-t", TOPICS.logs(), line);

        assertThat(List.of(list, read, write))
                .allSatisfy(ended -> assertThat(ended.exitCode()).isNotZero());
        assertThat(read.output()).doesNotContain(SECRET);
        List<String> stored = new ArrayList<>();
        try (TopicReader reader = new TopicReader(withLogin(), TOPICS.logs())) {
            reader.readToEnd(record -> stored.add(new String(record.value(), StandardCharsets.UTF_8)));
        }
        assertThat(stored).containsExactly(SECRET);
    }

    @Test
    void theControllersListenerTakesOnlyTheLoginToo() throws Exception {
        Map<String, Object> client = withLogin().properties();
        ConfigResource node = new ConfigResource(ConfigResource.Type.BROKER, "1");
        try (Admin admin = Admin.create(client)) {
            String voter = admin.describeConfigs(List.of(node))
                    .all()
                    .get()
                    .get(node)
                    .get("controller.quorum.voters")
                    .value();
            client.remove("bootstrap.servers");
            client.put("bootstrap.controllers", voter.substring("1@".length()));
        }
        String plain = client.get("sasl.jaas.config").toString().replace("scram.Scram", "plain.Plain");
        client.putAll(Map.of("sasl.mechanism", "PLAIN", "sasl.jaas.config", plain));
        try (Admin admin = Admin.create(client)) {
            assertThat(admin.describeCluster().nodes().get()).hasSize(1);
        }

        client.put("sasl.jaas.config", plain.replace("password=\"", "password=\"wrong"));

        try (Admin admin = Admin.create(client)) {
            assertThatThrownBy(() -> admin.describeCluster().nodes().get())
                    .hasCauseInstanceOf(SaslAuthenticationException.class);
        }
    }

    @Test
    void aWrongPasswordIsRefused() {
        Map<String, Object> client = withLogin().properties();
        client.putAll(new BrokerLogin("wrong").client());

        try (Admin admin = Admin.create(client)) {
            assertThatThrownBy(() -> admin.listTopics().names().get())
                    .hasCauseInstanceOf(SaslAuthenticationException.class);
        }
    }

    @Test
    void aCommandThatFindsNoLoginSaysWhereItLooked() {
        Coroner.Result tail =
                Coroner.run("tail", "--latest", "--bootstrap-server", brokers, "--credentials-dir", folder);

        assertThat(tail.exitCode()).isEqualTo(1);
        assertThat(tail.err()).contains(folder.resolve("client.properties").toString(), "--credentials-dir");
    }

    private static Kafka withLogin() {
        return KafkaSettings.kafka(Settings.load(null, Map.of(), Map.of("data-dir", data.toString())));
    }

    private static Ended call(List<String> prefix, Object... words) throws Exception {
        List<String> command = Stream.concat(prefix.stream(), Stream.of(words).map(Object::toString))
                .toList();
        try (Child child = new Child(folder, new ProcessBuilder(command))) {
            return new Ended(child.exitCode(), child.output());
        }
    }
}
