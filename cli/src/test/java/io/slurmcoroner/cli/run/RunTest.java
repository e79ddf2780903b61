package io.slurmcoroner.cli.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.LiveDrain;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The service as a process of its own, the way systemd and Prometheus see it. */
@Tag("server")
class RunTest {
    private static final String OPEN = "coroner_incidents_open{cluster=\"hpc\",kind=\"unkillable_step\"}";
    private static final String AGE = "coroner_controller_line_age_seconds{cluster=\"hpc\"}";

    @TempDir
    Path folder;

    @Test
    void itStopsQuietlyOnSigtermAndAFreshInstanceKnowsWhatIsOpenAndWhoIsSilent() throws Exception {
        Path settings = TestBroker.settingsFile(TestBroker.fresh(), folder, "partitions = 1");
        long heardBy;
        try (Child run = Child.watched(folder, "run", "--config", settings)) {
            run.awaitReady();
            LiveDrain.ship(folder, settings, "cn01");
            run.eventually(() -> assertThat(run.metric(OPEN)).isEqualTo(1));
            heardBy = System.currentTimeMillis();
            assertThat(run.metric("coroner_lines_total{outcome=\"recognised\"}"))
                    .isEqualTo(2);
            assertThat(run.metric("coroner_controller_time_offset_seconds{cluster=\"hpc\"}"))
                    .isBetween(-180.0, 0.0);
            assertThat(run.metric("coroner_state_bytes")).isPositive();

            assertThat(run.terminate()).isZero();
            assertThat(run.output()).matches("Metrics: .*\nRunning: .*\nStopped.\n");
        }
        try (Child run = Child.watched(folder, "run", "--config", settings, "--data-dir", folder.resolve("empty"))) {
            run.awaitReady();
            assertThat(run.metric(OPEN)).isEqualTo(1);
            double silentFor = (System.currentTimeMillis() - heardBy) / 1000.0;
            assertThat(run.metric(AGE)).isGreaterThanOrEqualTo(silentFor);
            assertThat(run.metric("coroner_records_total")).isZero();
        }
    }

    @Test
    void sigtermUnderLoadStopsItCleanlyWithoutWorkingOffTheBacklogAndLosesNothing() throws Exception {
        Kafka kafka = TestBroker.fresh();
        Path settings = TestBroker.settingsFile(kafka, folder, "partitions = 1", "timezone = UTC");
        TopicSetup.ensure(kafka, TopicSetup.service(kafka.topics(), 1));
        Story story = new Story();
        int hangs = 1500;
        IntStream.range(0, hangs).forEach(i -> story.hang("n" + i, 3600 * i, 100 + i, 1001));
        try (var producer = kafka.producer(Map.of())) {
            story.lines().forEach(line -> {
                var unused = producer.send(new ProducerRecord<>(kafka.topics().logs(), line.envelope("hpc")));
            });
        }

        try (Child run = Child.watched(folder, "run", "--config", settings)) {
            run.eventually(() -> assertThat(run.metric("coroner_records_total")).isPositive());
            assertThat(run.terminate()).isZero();
            assertThat(run.output()).matches("Metrics: .*\n(Running: .*\n)?Stopped.\n");
        }
        assertThat(TopicReader.latest(kafka, kafka.topics().incidents(), Codec.INCIDENTS, Assertions::fail))
                .hasSizeLessThan(hangs);

        try (Child run = Child.watched(folder, "run", "--config", settings)) {
            run.eventually(() -> assertThat(run.metric(OPEN)).isEqualTo(hangs));
            assertThat(run.output()).doesNotContain("WARN");
        }
    }

    @Test
    void aFatalErrorEndsItWithExitCodeOneAndTheCause() throws Exception {
        Kafka kafka = TestBroker.fresh();
        try (Child run = Child.watched(
                        folder, "run", "--config", TestBroker.settingsFile(kafka, folder, "partitions = 1"));
                var producer = kafka.producer(Map.of())) {
            run.awaitReady();
            String hop = kafka.topics().prefix() + "-coroner-node-evidence-repartition";
            byte[] ofALaterRelease = {(byte) 0xC3, 1, 9, 9, 9, 9, 9, 9, 9, 9};
            producer.send(new ProducerRecord<>(hop, new byte[Integer.BYTES], ofALaterRelease))
                    .get();

            assertThat(run.exitCode()).isEqualTo(1);
            assertThat(run.output().lines())
                    .last()
                    .asString()
                    .startsWith("coroner: the topology stopped")
                    .contains("a later release wrote");
        }
    }

    @Test
    void aChangedNumberOfPartitionsIsRefusedWithTheWayOut() {
        Kafka kafka = TestBroker.fresh();
        Settings first = Settings.load(TestBroker.settingsFile(kafka, folder, "partitions = 1"), Map.of(), Map.of());
        try (Service service = Service.start(kafka, first, new SimpleMeterRegistry())) {
            await().atMost(Child.PATIENCE).until(service::isRunning);
        }
        Coroner.Result result =
                Coroner.run("run", "--config", TestBroker.settingsFile(kafka, folder, "partitions = 2"));
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains("set partitions = 1, or rebuild it under a new application-id");
    }

    @Test
    void withNoBrokerItSaysSoInOneLine() throws Exception {
        String nobody = "127.0.0.1:" + EmbeddedBroker.freePort(0);
        ProcessBuilder call = Coroner.process(
                List.of(), "run", "--bootstrap-server", nobody, "--data-dir", folder, "--http-listen", "off");
        try (Child run = new Child(folder, call)) {
            assertThat(run.exitCode()).isEqualTo(1);
            assertThat(run.output()).hasLineCount(1).startsWith("coroner: no Kafka broker answers at " + nobody);
        }
    }

    @Test
    void itOutlastsAnOutageOfKafkaThatIsLongerThanItsTimeouts() throws Exception {
        Path impatient = Files.write(
                folder.resolve("client.properties"),
                List.of("task.timeout.ms=1", "producer.max.block.ms=4000", "consumer.default.api.timeout.ms=4000"));
        int port = EmbeddedBroker.freePort(0);
        Kafka kafka = new Kafka("127.0.0.1:" + port, Map.of(), new Topics("slurm"));
        Path settings = TestBroker.settingsFile(kafka, folder, "partitions = 1", "command-config = " + impatient);
        try (Child run = runningUntilItsBrokerHasGone(settings, port)) {
            run.eventually(() -> assertThat(run.get("/ready").body()).isEqualTo("Kafka does not answer\n"));
            assertThat(run.get("/ready").statusCode()).isEqualTo(503);
            assertThat(run.get("/live").statusCode()).isEqualTo(200);

            try (EmbeddedBroker unused = EmbeddedBroker.start(folder.resolve("broker"), port)) {
                LiveDrain.ship(folder, settings, "cn02");
                run.eventually(() -> assertThat(run.metric(OPEN)).isEqualTo(2));
                run.awaitReady();
                assertThat(run.terminate()).isZero();
            }
        }
    }

    private Child runningUntilItsBrokerHasGone(Path settings, int port) throws IOException {
        try (EmbeddedBroker unused = EmbeddedBroker.start(folder.resolve("broker"), port)) {
            LiveDrain.ship(folder, settings, "cn01");
            Child run = Child.watched(folder, "run", "--config", settings);
            try {
                run.eventually(() -> assertThat(run.metric(OPEN)).isEqualTo(1));
                return run;
            } catch (RuntimeException | AssertionError e) {
                run.close();
                throw e;
            }
        }
    }
}
