package io.slurmcoroner.cli.index;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.http.Endpoint;
import io.slurmcoroner.connectors.support.ResultRecords;
import io.slurmcoroner.schemas.Planned;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Elasticsearch as sites run it: TLS under a private CA, and a user with only the documented privileges. */
@Tag("server")
class ElasticsearchTest extends RealServerStories {
    private static final String PASSWORD = "open sesame";

    @Override
    SearchServer unpack() throws Exception {
        server = new SearchServer("elasticsearch");
        keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "san=ip:127.0.0.1");
        keytool("-exportcert", "-rfc", "-file", server.config("ca.pem").toString());
        server.configure(
                "xpack.security.enabled: true",
                "xpack.security.http.ssl.enabled: true",
                "xpack.security.http.ssl.keystore.path: http.p12",
                "xpack.security.http.ssl.keystore.password: changeit");
        Files.write(server.config("users"), List.of("admin:" + hash(), "coroner:" + hash(), "writer:" + hash()));
        Files.write(server.config("users_roles"), List.of("superuser:admin", "indexer:coroner", "writer:writer"));
        Files.writeString(server.config("roles.yml"), """
                indexer:
                  cluster: [manage_index_templates]
                  indices:
                    - names: ["t*"]
                      privileges: [manage, index, read]
                writer:
                  indices:
                    - names: ["t*"]
                      privileges: [view_index_metadata, index, read]
                """);
        Files.writeString(server.config("password"), PASSWORD + "\n");
        server.secure(server.config("ca.pem"), Endpoint.basic("admin", PASSWORD));
        return server;
    }

    @Override
    List<String> credentials() {
        return List.of(ca(), "index.user = coroner", "index.password-file = " + server.config("password"));
    }

    @Test
    void aUserWhoMayNotManageAnythingWritesToIndicesThatAreThere() throws Exception {
        startIndexer();
        awaitIndexEqualToTopics();
        stopIndexer();
        config = settings(List.of(ca(), "index.user = writer", "index.password = " + PASSWORD));

        startIndexer();
        publishRevisions(1, 6);

        awaitIndexEqualToTopics();
    }

    @Test
    void aUserWhoMayNotAddFieldsGoesOnAndFillsThemInOnceAnotherHas() throws Exception {
        startIndexer();
        awaitIndexEqualToTopics();
        stopIndexer();
        JsonNode mappings =
                server.call("GET", "/" + prefix + "-v1-incidents/_mapping", "").findPath("mappings");
        server.call("DELETE", "/" + prefix + "-v1-incidents", "");
        server.call("DELETE", "/_index_template/" + prefix + "-v1-incidents", "");
        indexAsTheFirstReleaseDid(ResultRecords.incident("old", 1).setPlanned(Planned.reboot));
        config = settings(List.of(ca(), "index.user = writer", "index.password = " + PASSWORD));
        startIndexer();
        ResultRecords.publish(kafka, ResultRecords.incident("new", 1).setPlanned(Planned.reboot));
        soon().untilAsserted(() -> assertThat(ids()).containsExactly("new", "old"));

        server.call("PUT", "/" + prefix + "-v1-incidents/_mapping", mappings.toString());

        soon().untilAsserted(() -> assertThat(ids("--planned")).containsExactly("new", "old"));
    }

    @Test
    void aWrongPasswordEndsTheCommandAndSaysWhatToSet() {
        config = settings(List.of(ca(), "index.user = coroner", "index.password = s3cret"));

        Coroner.Result result = Coroner.run("index", "--config", config);

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err())
                .contains("wants other credentials", "index.password-file")
                .doesNotContain("s3cret");
    }

    @Test
    void aCertificateOfAnUnknownCaIsNotTrusted() {
        Coroner.Result result = Coroner.run("search", "--config", settings(List.of()));

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("is not trusted", "index.ca-file");
    }

    private String ca() {
        return "index.ca-file = " + server.config("ca.pem");
    }

    private void keytool(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(List.of(arguments));
        command.addAll(List.of(
                "-alias",
                "http",
                "-storepass",
                "changeit",
                "-keystore",
                server.config("http.p12").toString()));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    /** The form of the users file. Its own tool would cost a JVM start for each user. */
    private static String hash() throws Exception {
        byte[] salt = new byte[32];
        byte[] hash = SecretKeyFactory.getInstance("PBKDF2withHMACSHA512")
                .generateSecret(new PBEKeySpec(PASSWORD.toCharArray(), salt, 10_000, 256))
                .getEncoded();
        return "{PBKDF2}10000$" + Base64.getEncoder().encodeToString(salt) + "$"
                + Base64.getEncoder().encodeToString(hash);
    }
}
