package io.slurmcoroner.cli.ship;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.run.Service;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.support.Programs;
import io.slurmcoroner.connectors.support.ShippedLines;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real rsyslog, with the configuration that we ship, from Slurm's files to the incident topic. */
@Tag("server")
class RsyslogTest {
    private static final Path SCENARIO = Coroner.ROOT.resolve("samples/stuck-batch");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Kafka kafka = TestBroker.fresh();
    private final List<Process> daemons = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void stopDaemons() throws InterruptedException {
        for (Process daemon : daemons) {
            daemon.destroyForcibly().waitFor();
        }
    }

    @Test
    void aScenarioShippedByRsyslogBecomesItsIncidentAndOnlyWantedSyslogLinesGoAlong() throws Exception {
        Path modules = Files.writeString(folder.resolve("modules.conf"), """
                module(load="omkafka")
                action(type="omfile" file="/dev/null")
                """);
        Path rsyslogd = Programs.requireThatPasses(
                "rsyslog with its Kafka module", "rsyslogd", "-N1", "-f", modules.toString());
        Path logger = Programs.require("logger");
        Path config = TestBroker.settingsFile(kafka, folder, "timezone = UTC");

        try (Service unused =
                Service.start(kafka, Settings.load(config, Map.of(), Map.of()), new SimpleMeterRegistry())) {
            start(rsyslogd, "ctl", "slurmctld.log", "slurmctld.log");
            Path socket = start(rsyslogd, "cn01", "slurmd-cn01.log", "slurmd.log");
            await().atMost(PATIENCE).until(() -> Files.exists(socket));
            for (String tag : List.of("sshd", "coroner-probe", "mmfs", "srun")) {
                assertThat(new ProcessBuilder(logger.toString(), "-u", socket.toString(), "-t", tag, "hello")
                                .start()
                                .waitFor())
                        .isZero();
            }

            await().atMost(PATIENCE).untilAsserted(() -> {
                assertThat(TopicReader.latest(kafka, kafka.topics().incidents(), Codec.INCIDENTS, skipped -> {}))
                        .filteredOn(incident -> incident.getStatus() != Status.withdrawn)
                        .extracting(Incident::getKind, Incident::getNodes, Incident::getConfidence, Incident::getStatus)
                        .containsExactly(tuple(
                                IncidentKind.unkillable_step, List.of("cn01"), Confidence.confirmed, Status.resolved));
                assertThat(ShippedLines.lines(kafka))
                        .extracting(line -> line.timezone())
                        .containsOnly(ZoneOffset.ofHours(-8));
                assertThat(ShippedLines.lines(kafka).stream()
                                .map(line -> line.host() + " " + line.tag())
                                .distinct())
                        .containsExactlyInAnyOrder(
                                "ctl slurmctld", "cn01 slurmd", "cn01 coroner-probe", "cn01 mmfs", "cn01 srun");
            });
            String first =
                    Files.readString(SCENARIO.resolve("slurmctld.log")).substring(1, "[2026-03-05T10:15:02".length());
            assertThat(TopicReader.latest(kafka, kafka.topics().incidents(), Codec.INCIDENTS, skipped -> {}))
                    .allSatisfy(incident -> assertThat(incident.getStartedAt())
                            .isAfter(LocalDateTime.parse(first).toInstant(ZoneOffset.ofHours(-8))));
        }
    }

    /** One host's rsyslog, in a folder of its own; only what a site would set is changed. Returns its socket. */
    private Path start(Path rsyslogd, String host, String sample, String log) throws IOException {
        Path home = Files.createDirectory(folder.resolve(host));
        Files.copy(SCENARIO.resolve(sample), home.resolve(log));
        String ours = Files.readString(Coroner.ROOT.resolve("connectors/rsyslog/slurm-coroner.conf"))
                .replace("kafka.example.org:9092", kafka.bootstrapServers())
                .replace("topic=\"slurm.logs\"", "topic=\"" + kafka.topics().logs() + "\"")
                .replace("/var/log/slurm", home.toString())
                .replace("/var/spool/rsyslog", home.toString());
        Path config = Files.writeString(
                home.resolve("rsyslog.conf"), """
                global(workDirectory="%s" localHostname="%s")
                module(load="imuxsock" SysSock.Use="off")
                input(type="imuxsock" Socket="%s" HostName="%s")
                """.formatted(home, host, home.resolve("socket"), host) + ours);
        ProcessBuilder daemon = new ProcessBuilder(
                        rsyslogd.toString(),
                        "-n",
                        "-f",
                        config.toString(),
                        "-i",
                        home.resolve("pid").toString())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("output").toFile());
        // Eight hours behind the service, which is told nothing of it.
        daemon.environment().put("TZ", "PST8");
        daemons.add(daemon.start());
        return home.resolve("socket");
    }
}
