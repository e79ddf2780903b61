package io.slurmcoroner.cli.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slurmcoroner.connectors.broker.BrokerLogin;
import io.slurmcoroner.connectors.kafka.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest {
    private static final String BROKERS = "127.0.0.1:19092";

    @TempDir
    Path folder;

    @Test
    void theLoginAndTheTokenAreMadeOnceAndTheLoginFollowsThePort() throws IOException {
        BrokerLogin first = Credentials.brokerLogin(settings(), "127.0.0.1:9092");

        assertThat(Credentials.brokerLogin(settings(), BROKERS)).isEqualTo(first);
        assertThat(folder.resolve("kcat.conf")).content().contains(BROKERS, first.password());
        assertThat(Credentials.viewToken(settings()))
                .isEqualTo(Credentials.viewToken(settings()))
                .isNotEqualTo(first.password());
    }

    @ParameterizedTest
    @CsvSource({"rwx------, rw-------", "rwxr-x---, rw-r-----", "rwxr-xr-x, rw-------"})
    void theGroupMayReadThemOnlyInAFolderThatIsOpenToItAlone(String ofFolder, String ofFile) throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString(ofFolder));

        Credentials.brokerLogin(settings(), BROKERS);
        Credentials.viewToken(settings());

        for (String name : List.of("client.properties", "kcat.conf", "view-token")) {
            assertThat(Files.getPosixFilePermissions(folder.resolve(name)))
                    .isEqualTo(PosixFilePermissions.fromString(ofFile));
        }
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1:19092, true", "localhost:19092, true", "127.0.0.1:9092, false", "kafka.invalid:19092, false"
    })
    void theLoginGoesOnlyToItsOwnBroker(String address, boolean sent) {
        Credentials.brokerLogin(settings(), BROKERS);

        Kafka kafka = KafkaSettings.kafka(
                Settings.load(null, Map.of(), Map.of("data-dir", folder.toString(), "bootstrap-server", address)));

        assertThat(kafka.properties().containsKey("sasl.jaas.config")).isEqualTo(sent);
    }

    @Test
    void aCommandThatStartedBeforeTheBrokerFindsTheLoginLater() {
        Kafka early = KafkaSettings.kafka(settings());

        Credentials.brokerLogin(settings(), early.bootstrapServers());

        assertThat(early.properties()).containsKey("sasl.jaas.config");
    }

    @Test
    void aTokenAsAnEditorSavesItIsReadAndAnEmptyOneIsRefused() throws IOException {
        Files.writeString(folder.resolve("view-token"), "\uFEFF0123456789abcdef \r\n");
        assertThat(Credentials.viewToken(settings())).isEqualTo("0123456789abcdef");

        Files.writeString(folder.resolve("view-token"), "\n");
        assertThatThrownBy(() -> Credentials.viewToken(settings())).hasMessageContaining("delete it");
    }

    @Test
    void somebodyElsesClientFileIsNotOverwritten() throws IOException {
        Path file = Files.writeString(folder.resolve("client.properties"), "security.protocol=SSL\n");

        assertThatThrownBy(() -> Credentials.brokerLogin(settings(), BROKERS)).hasMessageContaining("move it away");
        assertThat(file).hasContent("security.protocol=SSL");
    }

    private Settings settings() {
        return Settings.load(null, Map.of(), Map.of("credentials-dir", folder.toString()));
    }
}
