package io.slurmcoroner.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("server")
class StormOnBrokerTest {
    private static final int NODES = 5000;
    // The minute straddles two slots, so in reverse the storm must change its id.
    private static final Instant START = Instant.parse("2026-03-05T10:09:30Z");

    @ParameterizedTest(name = "reversed: {0}")
    @ValueSource(booleans = {false, true})
    void fiveThousandNodesThatFailWithinAMinuteAreOneStorm(boolean reversed, @TempDir Path folder) {
        Kafka kafka = TestBroker.fresh();
        Settings settings = Settings.load(TestBroker.settingsFile(kafka, folder), Map.of(), Map.of());
        List<ShippedLine> lines = lines(reversed);
        MeterRegistry meters = new SimpleMeterRegistry();

        try (Service service = Service.start(kafka, settings, meters)) {
            await().atMost(Duration.ofMinutes(2)).until(service::isRunning);
            // In batches, so that the topology sees the storm grow.
            for (int from = 0; from < lines.size(); from += 1000) {
                ShippedLine.send(kafka, "big", lines.subList(from, Math.min(lines.size(), from + 1000)));
            }
            await().atMost(Duration.ofMinutes(8)).until(() -> service.isIdleAfter(lines.size()));
        }

        Findings findings = new Findings();
        List<Integer> sizes = new ArrayList<>();
        read(kafka, kafka.topics().incidents(), record -> findings.send(Codec.INCIDENTS.decode(record.value())));
        read(kafka, kafka.topics().incidentsJson(), record -> sizes.add(record.value().length));
        List<Incident> storms = findings.incidents().stream()
                .filter(each -> each.getKind() == IncidentKind.storm)
                .toList();
        System.out.printf(
                "Storm, reversed %s: %d records, the largest %d bytes%n",
                reversed, sizes.size(), Collections.max(sizes));

        assertThat(storms)
                .extracting(Incident::getNodeCount, Incident::getHostlist)
                .containsExactly(tuple(NODES, "n[1-5000]"));
        assertThat(findings.incidents().stream()
                        .filter(each -> storms.get(0).getId().equals(each.getStormId())
                                && each.getConfidence() == Confidence.confirmed)
                        .count())
                .isEqualTo(NODES);
        assertThat(Collections.max(sizes)).isLessThan(256 << 10);
        assertThat(sizes.size()).isLessThan(5 * NODES);
        // A transaction that timed out would have been aborted, and its records read and published again.
        assertThat(meters.get("coroner.records").functionCounter().count()).isEqualTo(lines.size());
        assertThat(meters.get("coroner.revisions").functionCounters().stream()
                        .mapToDouble(counter -> counter.count())
                        .sum())
                .isEqualTo(sizes.size());
    }

    private static List<ShippedLine> lines(boolean reversed) {
        Comparator<ShippedLine> byTime = Comparator.comparing(ShippedLine::at);
        return IntStream.rangeClosed(1, NODES)
                .mapToObj(i -> ShippedLine.hang("n" + i, "n" + i, i, START.plusMillis(12L * i), Duration.ZERO))
                .flatMap(List::stream)
                .filter(line -> !line.text().contains("Sent SIGKILL"))
                .sorted(reversed ? byTime.reversed() : byTime)
                .toList();
    }

    private static void read(Kafka kafka, String topic, Consumer<ConsumerRecord<byte[], byte[]>> records) {
        try (TopicReader reader = new TopicReader(kafka, topic)) {
            reader.readToEnd(records);
        }
    }
}
