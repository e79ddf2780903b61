package io.slurmcoroner.cli.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.support.StubServer;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.schemas.Topics;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class IndexCommandTest {
    @Test
    void itWaitsForABrokerThatIsSlowToComeUpAndSaysSo(@TempDir Path folder) throws Exception {
        int port = EmbeddedBroker.freePort(0);
        Path config = TestBroker.settingsFile(new Kafka("127.0.0.1:" + port, Map.of(), new Topics("slurm")), folder);
        try (StubServer search = StubServer.searchServer(ids -> StubServer.items(Stream.of()));
                Child index = Child.watched(folder, "index", "--config", config, "--url", search.url())) {
            index.eventually(() -> assertThat(index.output()).contains("Waiting, as no Kafka broker answers"));

            try (EmbeddedBroker unused = EmbeddedBroker.start(folder.resolve("broker"), port)) {
                index.awaitReady();
                assertThat(index.output()).contains("The wait for Kafka is over");
            }
        }
    }
}
