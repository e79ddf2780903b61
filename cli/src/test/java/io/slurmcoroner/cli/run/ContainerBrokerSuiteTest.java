package io.slurmcoroner.cli.run;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.schemas.Topics;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;
import org.testcontainers.kafka.KafkaContainer;

@Testcontainers(disabledWithoutDocker = true)
@Tag("server")
class ContainerBrokerSuiteTest extends BrokerSuite {
    @Container
    static final KafkaContainer BROKER = new KafkaContainer("apache/kafka:4.4.0");

    @Override
    Kafka kafka() {
        return new Kafka(BROKER.getBootstrapServers(), Map.of(), new Topics("slurm"));
    }
}
