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
import io.slurmcoroner.connectors.ship.ThisMachine;
import io.slurmcoroner.connectors.support.FakeScontrol;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.connectors.support.WebhookReceiver;
import io.slurmcoroner.schemas.Codec;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class LocalTest {
    private FakeScontrol scontrol;
    private Path log;

    @TempDir
    Path folder;

    @BeforeEach
    void slurm() throws IOException {
        scontrol = FakeScontrol.in(folder);
        log = Files.createFile(folder.resolve("slurmctld.log"));
        config(ThisMachine.name(), log);
    }

    @Test
    void oneProcessTakesADrainFromTheLogToAPageUnderSlurmsNameForTheCluster() throws Exception {
        try (WebhookReceiver pager = new WebhookReceiver();
                Child run = Child.watched(
                        folder,
                        "run",
                        "--local",
                        "--port",
                        EmbeddedBroker.freePort(0),
                        "--listen=127.0.0.1:0",
                        "--config",
                        ownBroker("respond.hold = 0", "respond.wait = 0", "respond.webhook = " + pager.address()))) {
            run.awaitReady();
            assertThat(run.output())
                    .contains(
                            "Cluster: orion\n", "Logs: " + log, "Accounting: none", "Pages: to the webhook", "?token=");
            run.eventually(() -> assertThat(run.output()).contains("polled 2 nodes"));

            Instant now = Instant.now();
            scontrol.prints(
                    "nodes",
                    FakeScontrol.NODES.replace(
                            "State=IDLE Weight=1",
                            "State=IDLE+DRAIN Weight=1 Reason=Kill task failed [root@" + now.getEpochSecond() + "]"));
            String stamp = "[" + LocalDateTime.ofInstant(now, ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS)
                    + "] update_node: node cn02 ";
            Files.writeString(log, stamp + "reason set to: Kill task failed\n" + stamp + "state set to DRAINED\n");

            run.eventually(() -> assertThat(pager.posts.toString()).contains("cn02", "orion"));
            assertThat(Coroner.run("silence", "cn77", "--for=1h", "--credentials-dir", folder.resolve("data"))
                            .out())
                    .contains("of orion");
            assertThat(run.terminate()).isZero();
        }
    }

    @Test
    void itNamesAccountingAndLeavesCommandsToAResponderOfTheirOwn() throws IOException {
        config(ThisMachine.name(), log + "\nAccountingStorageType = accounting_storage/slurmdbd");
        Kafka kafka = TestBroker.fresh();
        Path file = TestBroker.settingsFile(
                kafka,
                folder,
                "partitions = 1",
                "poll.scontrol = " + scontrol.path(),
                "respond.command.resume = /bin/true");
        Settings settings = Settings.load(file, Map.of(), Map.of());
        Service.topologyOptions(kafka, settings);
        StringWriter said = new StringWriter();
        PrintWriter out = new PrintWriter(said);

        try (LocalWork work =
                new LocalWork(LocalCluster.find(settings), kafka, settings, new SimpleMeterRegistry(), out, out)) {
            assertThat(said.toString())
                    .contains("Accounting: slurmdbd", "Pages: left to `coroner respond`")
                    .doesNotContain("dry run");
        }
    }

    @Test
    void aFolderThatHasRunBeforeKeepsItsClustersName() throws IOException {
        Kafka kafka = TestBroker.fresh();
        Path file = TestBroker.settingsFile(kafka, folder, "partitions = 1", "poll.scontrol = " + scontrol.path());
        Settings settings = Settings.load(file, Map.of(), Map.of());
        try (Service unused = Service.start(kafka, settings, new SimpleMeterRegistry())) {
            LiveDrain.ship(folder, file, "cn01");
            await().atMost(Child.PATIENCE)
                    .until(() -> !TopicReader.latest(
                                    kafka, kafka.topics().incidents(), Codec.INCIDENTS, Assertions::fail)
                            .isEmpty());
        }

        assertThat(LocalCluster.find(settings).name(settings, kafka, true)).isEqualTo("hpc");
    }

    @Test
    void withNoSlurmItSaysSoAndNamesTheDemo() throws IOException {
        Files.delete(scontrol.path());

        assertRefused("no Slurm", "coroner demo");
    }

    @Test
    void onAnotherMachineItNamesTheController() throws IOException {
        config("elsewhere", log);

        assertRefused("controller, which is elsewhere");
    }

    @Test
    void aControllerThatLogsToSyslogNeedsAFileToFollow() throws IOException {
        config(ThisMachine.name(), "(null)");

        assertRefused("logs to no file", "follow");
        assertThat(LocalCluster.find(Settings.load(ownBroker("follow = " + log), Map.of(), Map.of()))
                        .logs())
                .containsExactly(log);
    }

    private void assertRefused(String... words) throws IOException {
        Coroner.Result result = Coroner.run("run", "--local", "--config", ownBroker());

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).hasLineCount(1).contains(words);
        assertThat(folder.resolve("data")).doesNotExist();
    }

    private Path ownBroker(String... more) throws IOException {
        List<String> lines = new ArrayList<>(List.of(more));
        lines.addAll(List.of(
                "data-dir = " + folder.resolve("data"),
                "timezone = UTC",
                "poll.interval = 1h",
                "poll.scontrol = " + scontrol.path()));
        return Files.write(folder.resolve("local.conf"), lines);
    }

    private void config(String host, Object file) {
        scontrol.prints(
                "config",
                "ClusterName = orion\nKillWait = 30 sec\nSlurmctldHost[0] = " + host + "\nSlurmctldLogFile = " + file
                        + "\n");
    }
}
