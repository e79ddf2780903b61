package io.slurmcoroner.cli.run;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.support.TestBroker;
import org.junit.jupiter.api.Tag;

@Tag("server")
class EmbeddedBrokerSuiteTest extends BrokerSuite {
    @Override
    Kafka kafka() {
        return TestBroker.fresh();
    }
}
