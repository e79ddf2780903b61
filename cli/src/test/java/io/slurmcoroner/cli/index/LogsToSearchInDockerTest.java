package io.slurmcoroner.cli.index;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.schemas.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.junit.jupiter.Testcontainers;
import org.testcontainers.kafka.KafkaContainer;

/** The images that the Compose stack names, in place of the embedded broker and the zip. */
@Testcontainers(disabledWithoutDocker = true)
@Tag("server")
class LogsToSearchInDockerTest {
    @Test
    void shippedSamplesBecomeSearchHits(@TempDir Path folder) throws Exception {
        try (KafkaContainer broker = new KafkaContainer(image("apache/kafka"));
                GenericContainer<?> search = new GenericContainer<>(image("elasticsearch"))) {
            broker.withCreateContainerCmdModifier(LogsToSearchInDockerTest::onLoopback)
                    .start();
            search.withEnv("discovery.type", "single-node")
                    .withEnv("xpack.security.enabled", "false")
                    .withEnv("cluster.routing.allocation.disk.threshold_enabled", "false")
                    .withEnv("ES_JAVA_OPTS", "-Xms512m -Xmx512m")
                    .withExposedPorts(9200)
                    .withCreateContainerCmdModifier(LogsToSearchInDockerTest::onLoopback)
                    .waitingFor(Wait.forHttp("/_cluster/health").withStartupTimeout(Duration.ofMinutes(5)))
                    .start();
            Kafka kafka = new Kafka(broker.getBootstrapServers(), Map.of(), new Topics("slurm"));
            String url = "http://" + search.getHost() + ":" + search.getMappedPort(9200);

            LogsToSearch.check(TestBroker.settingsFile(kafka, folder, "index.url = " + url, "timezone = UTC"));
        }
    }

    private static String image(String name) throws IOException {
        return Files.readAllLines(Coroner.ROOT.resolve("docker-compose.yml")).stream()
                .map(line -> line.replace("image:", "").strip())
                .filter(image -> image.startsWith(name + ":"))
                .findFirst()
                .orElseThrow();
    }

    /** Docker would publish the ports on every interface. */
    private static void onLoopback(CreateContainerCmd container) {
        container
                .getHostConfig()
                .withPortBindings(Arrays.stream(container.getExposedPorts())
                        .map(port -> new PortBinding(Ports.Binding.bindIp("127.0.0.1"), port))
                        .toList());
    }
}
