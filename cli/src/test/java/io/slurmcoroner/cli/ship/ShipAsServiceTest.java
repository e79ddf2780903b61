package io.slurmcoroner.cli.ship;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.support.ShippedLines;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.schemas.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ship --follow} in a process of its own. */
@Tag("server")
class ShipAsServiceTest {
    private static final String LAUNCH = "[2026-03-05T10:00:00.000] Launching batch job %d for UID 1001\n";

    private final int port = EmbeddedBroker.freePort(0);
    private final Kafka kafka = new Kafka("127.0.0.1:" + port, Map.of(), new Topics("slurm"));
    private Process shipper;

    @TempDir
    Path folder;

    @AfterEach
    void kill() throws InterruptedException {
        shipper.destroyForcibly().waitFor();
    }

    @Test
    void aKillDuringABrokerOutageAndAStartBeforeItsEndLoseNothing() throws Exception {
        Path log = Files.writeString(folder.resolve("slurmd-cn01.log"), LAUNCH.formatted(1));
        try (EmbeddedBroker unused = EmbeddedBroker.start(folder.resolve("broker"), port)) {
            follow(log);
            awaitLines(1);
        }
        Files.writeString(log, LAUNCH.formatted(2), StandardOpenOption.APPEND);
        awaitSaying("does not answer");
        kill();

        follow(log);
        awaitSaying("Waiting, as no Kafka broker answers");

        try (EmbeddedBroker unused = EmbeddedBroker.start(folder.resolve("broker"), port)) {
            awaitLines(2);
            shipper.destroy();
            assertThat(shipper.waitFor()).isZero();
        }
    }

    private void follow(Path log) throws IOException {
        Path config = TestBroker.settingsFile(kafka, folder);
        shipper = Coroner.process(List.of("-Xmx256m"), "ship", "--follow", "--config", config, log)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }

    private void awaitSaying(String words) {
        soon().untilAsserted(
                        () -> assertThat(folder.resolve("output")).content().contains(words));
    }

    private void awaitLines(int count) {
        soon().ignoreExceptionsInstanceOf(Failure.class)
                .untilAsserted(() -> assertThat(ShippedLines.lines(kafka).stream()
                                .filter(line -> !line.backfill())
                                .map(RawLine::message)
                                .distinct())
                        .hasSize(count));
    }

    private static ConditionFactory soon() {
        return Awaitility.await().atMost(Duration.ofMinutes(2));
    }
}
