package io.slurmcoroner.cli.ship;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.run.Service;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.ShippedLines;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both recipes on the real rsyslog, with TLS, from a node's files to the incident topic. */
@Tag("server")
class RsyslogTest {
    private static final Path SCENARIO = Coroner.ROOT.resolve("samples/stuck-batch");
    private static final ZoneOffset NODES_ZONE = ZoneOffset.ofHours(-8);
    private static final int LINES_EACH_TIME = 1500;
    private static final String KERNEL_LINE = "NVRM: Xid (PCI:0000:3b:00): 79, pid=0, GPU has fallen off the bus.";

    @TempDir
    Path folder;

    private int written;

    @BeforeEach
    void certificates() throws Exception {
        certificate("ca", "/CN=ca");
        String signed = " -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=";
        certificate("ctl", "/CN=ctl.example.org" + signed + "DNS:ctl.example.org,IP:127.0.0.1");
        certificate("node", "/CN=nodes.example.org" + signed + "DNS:nodes.example.org");
    }

    @Test
    void throughTheControllersRsyslogNoLineIsLostWhenThatIsKilled() throws Exception {
        Kafka kafka = TestBroker.fresh();
        Path settings = TestBroker.settingsFile(kafka, folder, "timezone = UTC", "partitions = 1");
        String port = "port=\"" + EmbeddedBroker.freePort(0) + "\"";
        Path collected = Files.createDirectory(folder.resolve("collected"));
        try (Rsyslog controller = new Rsyslog(
                        folder,
                        "ctl",
                        "controller.conf",
                        Map.of(
                                "port=\"2514\"",
                                port + " address=\"127.0.0.1\"",
                                folder + "/ctl/nodes.log",
                                collected + "/nodes.log"));
                Rsyslog node = new Rsyslog(
                        folder,
                        "cn01",
                        "node.conf",
                        Map.of("target=\"ctl.example.org\" port=\"2514\"", "target=\"127.0.0.1\" " + port));
                Child unused = new Child(
                        folder, Coroner.process(List.of(), "ship", "--follow", "--config", settings, collected))) {
            TopicSetup.ensure(kafka, List.of(TopicSetup.logs(kafka.topics(), 1)));
            beforeTheOutage(node, kafka);
            controller.kill();
            duringTheOutage(node);
            controller.start();

            allHasArrived(kafka);
            assertThat(incident(kafka, settings, Confidence.reported).getNodes())
                    .containsExactly("cn01");
        }
    }

    @Test
    void straightToKafkaNoLineIsLostWhileTheBrokerIsDown() throws Exception {
        int port = EmbeddedBroker.freePort(0);
        Kafka kafka = new Kafka(EmbeddedBroker.address(EmbeddedBroker.freePort(0)), Map.of(), new Topics("slurm"));
        Map<String, String> secured = secured(port, kafka.bootstrapServers());
        Map<String, String> site = Map.of("kafka.example.org:9092", EmbeddedBroker.address(port));
        try (Rsyslog controller = new Rsyslog(folder, "ctl", "slurm-coroner.conf", site);
                Rsyslog node = new Rsyslog(folder, "cn01", "slurm-coroner.conf", site)) {
            try (EmbeddedBroker unused = EmbeddedBroker.start(folder.resolve("broker"), port, secured)) {
                TopicSetup.ensure(kafka, List.of(TopicSetup.logs(kafka.topics(), 1)));
                beforeTheOutage(node, kafka);
            }
            Files.copy(SCENARIO.resolve("slurmctld.log"), controller.home.resolve("slurmctld.log"));
            duringTheOutage(node);
            try (EmbeddedBroker unused = EmbeddedBroker.start(folder.resolve("broker"), port, secured)) {
                allHasArrived(kafka);
                Path settings = TestBroker.settingsFile(kafka, folder, "timezone = UTC", "partitions = 1");
                assertThat(incident(kafka, settings, Confidence.confirmed).getNodes())
                        .containsExactly("cn01");
            }
        }
    }

    /** The last lines are still under way when it returns. */
    private void beforeTheOutage(Rsyslog node, Kafka kafka) throws Exception {
        Files.copy(SCENARIO.resolve("slurmd-cn01.log"), node.home.resolve("slurmd.log"));
        await().atMost(Child.PATIENCE).until(() -> !ShippedLines.lines(kafka).isEmpty());
        slurmdLogs(node);
    }

    private void duringTheOutage(Rsyslog node) throws Exception {
        slurmdLogs(node);
        node.kernelLogs(KERNEL_LINE);
        for (String tag : List.of("sshd", "kernel", "coroner-probe", "mmfs", "srun")) {
            node.programLogs(tag, "error: hello from " + tag);
        }
        long size = Files.size(node.home.resolve("slurmd.log"));
        slurmdLogs(node);
        node.awaitReadingPast(size);
    }

    private void slurmdLogs(Rsyslog node) throws IOException {
        Files.write(node.home.resolve("slurmd.log"), numbered(written, written + LINES_EACH_TIME), APPEND);
        written += LINES_EACH_TIME;
    }

    private static List<String> numbered(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(number -> "[2026-12-26T00:00:00.000] error: line " + number)
                .toList();
    }

    private void allHasArrived(Kafka kafka) {
        await().atMost(Child.PATIENCE).untilAsserted(() -> {
            List<RawLine> lines = ShippedLines.lines(kafka).stream()
                    .filter(line -> "cn01".equals(line.host()))
                    .toList();
            Set<String> missing = new TreeSet<>(numbered(0, written));
            lines.forEach(line -> missing.remove(line.message()));
            assertThat(missing.size())
                    .as("lost, such as %s", missing.stream().findFirst())
                    .isZero();
            assertThat(lines.stream().map(RawLine::timezone).distinct()).containsExactly(NODES_ZONE);
            assertThat(lines.stream().map(RawLine::tag).distinct())
                    .containsExactlyInAnyOrder("slurmd", "kernel", "coroner-probe", "mmfs", "srun");
            assertThat(lines.stream()
                            .filter(line -> "kernel".equals(line.tag()))
                            .map(line -> line.message().strip())
                            .distinct())
                    .containsExactly(KERNEL_LINE);
        });
    }

    /** The scenario's hang, which must lie at its time in the nodes' zone. */
    private Incident incident(Kafka kafka, Path settings, Confidence confidence) throws IOException {
        String first =
                Files.readString(SCENARIO.resolve("slurmctld.log")).substring(1, "[2026-03-05T10:15:02".length());
        try (Service unused =
                Service.start(kafka, Settings.load(settings, Map.of(), Map.of()), new SimpleMeterRegistry())) {
            Incident hang = await().atMost(Child.PATIENCE)
                    .until(
                            () ->
                                    TopicReader.latest(
                                                    kafka, kafka.topics().incidents(), Codec.INCIDENTS, skipped -> {})
                                            .stream()
                                            .filter(each -> each.getKind() == IncidentKind.unkillable_step
                                                    && each.getStatus() != Status.withdrawn
                                                    && each.getConfidence() == confidence)
                                            .findFirst(),
                            Optional::isPresent)
                    .orElseThrow();
            assertThat(hang.getStartedAt()).isAfter(LocalDateTime.parse(first).toInstant(NODES_ZONE));
            return hang;
        }
    }

    /** A listener with TLS and a login for rsyslog, and a plain one for the test. */
    private Map<String, String> secured(int port, String plain) throws IOException {
        Path keys = Files.writeString(
                folder.resolve("broker.pem"),
                Files.readString(folder.resolve("ctl.key")) + Files.readString(folder.resolve("ctl.pem")));
        String controller = EmbeddedBroker.address(EmbeddedBroker.freePort(0));
        return Map.of(
                "listeners", "SASL_SSL://127.0.0.1:" + port + ",CLIENTS://" + plain + ",CONTROLLER://" + controller,
                "listener.security.protocol.map", "SASL_SSL:SASL_SSL,CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT",
                "controller.quorum.voters", "1@" + controller,
                "ssl.keystore.type", "PEM",
                "ssl.keystore.location", keys.toString(),
                "sasl.enabled.mechanisms", "PLAIN",
                "listener.name.sasl_ssl.plain.sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required user_shipper=\"SECRET\";");
    }

    private void certificate(String name, String subject) throws Exception {
        String request =
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout %1$s.key -out %1$s.pem -subj %2$s";
        Rsyslog.run(folder, "openssl", request.formatted(name, subject).split(" ", -1));
    }
}
