package io.slurmcoroner.cli.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.schemas.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;

/** A real broker with SASL/PLAIN over TLS, which denies whatever the given ACLs do not allow. */
final class SecuredBroker implements AutoCloseable {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    /** The administrator's way in, by a listener of its own. */
    final Kafka asAdministrator;

    private final Path folder;
    private final EmbeddedBroker broker;

    SecuredBroker(Path folder, Set<AclBinding> acls) throws Exception {
        this.folder = folder;
        keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "san=ip:127.0.0.1");
        keytool("-exportcert", "-rfc", "-file", folder.resolve("ca.pem").toString());
        int port = EmbeddedBroker.freePort(0);
        String inner = "127.0.0.1:" + EmbeddedBroker.freePort(0);
        String controller = "127.0.0.1:" + EmbeddedBroker.freePort(0);
        String users = Acls.ROLES.stream()
                .map(role -> "user_%s=\"%s\"".formatted(role, password(role)))
                .collect(Collectors.joining(" "));
        broker = EmbeddedBroker.start(
                folder.resolve("broker"),
                port,
                Map.of(
                        "listeners",
                                "SASL_SSL://127.0.0.1:" + port + ",CLIENTS://" + inner + ",CONTROLLER://" + controller,
                        "listener.security.protocol.map", "SASL_SSL:SASL_SSL,CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT",
                        "controller.quorum.voters", "1@" + controller,
                        "ssl.keystore.location", folder.resolve("broker.p12").toString(),
                        "ssl.keystore.password", "for-a-test",
                        "sasl.enabled.mechanisms", "PLAIN",
                        "listener.name.sasl_ssl.plain.sasl.jaas.config", LOGIN + users + ";",
                        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users", "User:ANONYMOUS"));
        asAdministrator = new Kafka(inner, Map.of(), new Topics("slurm"));
        try (Admin admin = asAdministrator.admin()) {
            admin.createAcls(acls).all().get();
            await().atMost(Child.PATIENCE)
                    .until(() -> admin.describeAcls(AclBindingFilter.ANY)
                                    .values()
                                    .get()
                                    .size()
                            == acls.size());
        }
    }

    static String password(String role) {
        return "Tr0ub4dor-" + role;
    }

    /** A settings file for the role, with further lines. */
    Path settings(String role, String... more) throws IOException {
        return settingsWithLogin("username=\"%s\" password=\"%s\"".formatted(role, password(role)), more);
    }

    Path settingsWithLogin(String login, String... more) throws IOException {
        Path own = Files.createTempDirectory(folder, "client");
        Path client = Files.write(
                own.resolve("kafka.properties"),
                List.of(
                        "security.protocol=SASL_SSL",
                        "sasl.mechanism=PLAIN",
                        "sasl.jaas.config=" + LOGIN + login + ";",
                        "ssl.truststore.type=PEM",
                        "ssl.truststore.location=" + folder.resolve("ca.pem")));
        List<String> lines = new ArrayList<>(List.of(
                "bootstrap-server = " + broker.bootstrapServers(),
                "command-config = " + client,
                "data-dir = " + own,
                "http.listen = off",
                "partitions = 1"));
        lines.addAll(List.of(more));
        return Files.write(own.resolve("coroner.conf"), lines);
    }

    private void keytool(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("-keystore", folder.resolve("broker.p12").toString(), "-storepass", "for-a-test"));
        try (Child keytool = new Child(folder, new ProcessBuilder(command))) {
            assertThat(keytool.exitCode()).as(keytool.output()).isZero();
        }
    }

    @Override
    public void close() {
        broker.close();
    }
}
