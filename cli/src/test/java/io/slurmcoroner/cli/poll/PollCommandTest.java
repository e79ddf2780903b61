package io.slurmcoroner.cli.poll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.monitor.BackgroundLoop;
import io.slurmcoroner.connectors.poll.PollOptions;
import io.slurmcoroner.connectors.poll.PollTopic;
import io.slurmcoroner.connectors.poll.Poller;
import io.slurmcoroner.connectors.support.FakeAccounting;
import io.slurmcoroner.connectors.support.FakeScontrol;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.input.snapshot.Accounting;
import io.slurmcoroner.input.snapshot.AccountingJson;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class PollCommandTest {
    private final Kafka kafka = TestBroker.fresh();

    @TempDir
    Path folder;

    private FakeScontrol scontrol;
    private Path settings;

    @BeforeEach
    void configure() throws IOException {
        scontrol = FakeScontrol.in(folder);
        settings = TestBroker.settingsFile(kafka, folder, "poll.scontrol = " + scontrol.path(), "kill-wait = 30");
    }

    @Test
    void waitsForTheTopicThenPollsUntilItIsStopped() throws Exception {
        Path said = folder.resolve("said");
        Process poll = Coroner.process(List.of(), "poll", "--config", settings, "--interval", "1s")
                .redirectErrorStream(true)
                .redirectOutput(said.toFile())
                .start();
        try {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> Files.readString(said).contains("Waiting, as there is no topic"));
            TopicSetup.ensure(kafka, List.of(TopicSetup.logs(kafka.topics(), 1)));
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> polls().stream().map(Snapshot::at).distinct().count() > 1);
            poll.destroy();
            assertThat(poll.waitFor()).isZero();
        } finally {
            poll.destroyForcibly();
        }
        assertThat(polls()).extracting(Snapshot::cluster).containsOnly("the service's");
    }

    @Test
    void aSacctThatNeverAnswersDelaysNoSnapshot() throws IOException {
        FakeAccounting accounting = FakeAccounting.in(folder);
        accounting.runs("sacct", "sleep 600");
        TopicSetup.ensure(kafka, List.of(TopicSetup.logs(kafka.topics(), 1)));
        PollOptions options = new PollOptions(
                "hpc",
                ZoneOffset.UTC,
                scontrol.path().toString(),
                Duration.ofMillis(100),
                Duration.ofHours(1),
                false,
                true);
        Poller poller = new Poller(options, InstantSource.system(), new SimpleMeterRegistry(), notice -> {});

        try (BackgroundLoop polling = new BackgroundLoop("poll", stop -> poller.run(kafka, stop))) {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> !accounting.asked("sacct").isEmpty());
            int before = polls().size();

            await().atMost(Duration.ofMinutes(2)).until(() -> polls().size() > before + 10);
            polling.check();
        }
        assertThat(accounting.asked("sacct")).hasSize(1);
    }

    @Test
    void accountingAmongLogLinesIsNotShippedAndDoctorTakesAnyOtherForNoFault() throws IOException {
        String rows =
                "TimeStart|TimeEnd|NodeName|State|Reason\n2026-03-05T10:00:00|Unknown|cn01|DRAIN|the fan has stopped\n";

        assertThat(ship("messages", "Mar  5 10:15:02 login1 alice[7]: hello\n" + rows))
                .contains("or as accounting");
        assertThat(accounting()).isEmpty();

        ship("events.txt", rows);
        assertThat(accounting())
                .singleElement()
                .matches(Accounting::backfill)
                .extracting(read -> read.events().size())
                .isEqualTo(1);
        assertThat(doctor()).doesNotContain("cannot be read");
    }

    @Test
    void eachRowOfAccountingCountsAsALineThatWasShipped() throws IOException {
        String rows = "JobID|State|End\n7|FAILED|2026-03-05T10:00:00\n8|FAILED|2026-03-05T10:00:00\n";

        assertThat(ship("jobs.txt", rows)).contains("shipped 2 lines");
    }

    private List<Accounting> accounting() {
        List<Accounting> all = new ArrayList<>();
        try (TopicReader reader = new TopicReader(kafka, kafka.topics().logs())) {
            reader.readToEnd(record -> {
                if (AccountingJson.isAccounting(record.key(), record.value())) {
                    all.add(AccountingJson.read(record.value(), "hpc"));
                }
            });
        }
        return all;
    }

    @Test
    void whatItPrintsIsReadByTheFileCommands() throws IOException {
        Coroner.Result printed = Coroner.run("poll", "--config", settings, "--once", "--print");

        Coroner.Result read = Coroner.run("analyze", Files.writeString(folder.resolve("state.txt"), printed.out()));

        assertThat(read.err()).contains("Slurm's own output");
    }

    @Test
    void aPollThatFailsPrintsNothingAndExitsWithOne() {
        scontrol.runs("nodes", "echo 'Unable to contact slurm controller' >&2; exit 1");

        Coroner.Result result = Coroner.run("poll", "--config", settings, "--once", "--print");

        assertThat(result.exitCode()).isOne();
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("Unable to contact slurm controller");
    }

    @Test
    void doctorMissesAPollAndSeesASettingThatContradictsSlurm() throws IOException {
        ship("slurmctld.log", "[2026-03-05T10:01:00.000] update_node: node cn01 state set to DRAINING\n");
        assertThat(doctor()).contains("No fresh poll: none is in the sample");

        PollOptions options = new PollOptions(
                "default",
                ZoneOffset.UTC,
                scontrol.path().toString(),
                Duration.ofMinutes(1),
                Duration.ofMinutes(1),
                false,
                false);
        try (PollTopic topic = new PollTopic(kafka)) {
            new Poller(options, () -> Instant.now().minusSeconds(7200), new SimpleMeterRegistry(), notice -> {})
                    .once(topic);
        }
        assertThat(doctor()).contains("No fresh poll: the newest is 2 h old");

        assertThat(Coroner.run("poll", "--config", settings, "--once").err()).contains("sent 2 nodes, 1 out");
        assertThat(doctor())
                .contains(
                        "kill-wait is 30 s, but Slurm says KillWait = 45 s",
                        "WARNING Cluster default: no slurmd or slurmstepd lines")
                .doesNotContain("No fresh poll", "cannot be read");
    }

    @Test
    void shipSendsDatedOutputAsAPoll() throws IOException {
        ship("state.txt", "2026-03-05T12:00:00+00:00\n" + FakeScontrol.NODES);

        assertThat(polls()).singleElement().satisfies(poll -> {
            assertThat(Instant.ofEpochMilli(poll.at())).isEqualTo("2026-03-05T12:00:00Z");
            assertThat(poll.nodes()).extracting(NodeSnapshot::nodes).containsExactly("cn01", "cn02");
        });
    }

    @Test
    void undatedOutputThatIsShippedEndsNoOutage() throws IOException {
        assertThat(ship("state.txt", FakeScontrol.NODES)).contains("date -Is");

        assertThat(polls())
                .flatExtracting(Snapshot::nodes)
                .extracting(NodeSnapshot::nodes)
                .containsExactly("cn01");
    }

    @Test
    void whatAUserCouldHaveWrittenIsNeverShippedAsAPoll() throws IOException {
        String forged = "2026-03-05T12:00:00Z\n" + FakeScontrol.NODES;
        ship("slurmd-cn01.log", forged);
        ship("slurm-4711.out", forged);

        assertThat(ship("messages", "Mar  5 10:15:02 login1 alice[7]: hello\n" + forged))
                .contains("not sent as a poll");
        assertThat(polls()).isEmpty();
    }

    private String ship(String file, String text) throws IOException {
        return Coroner.run("ship", "--config", settings, Files.writeString(folder.resolve(file), text))
                .err();
    }

    private String doctor() {
        return Coroner.run("doctor", "--config", settings).out().replaceAll("\\s+", " ");
    }

    private List<Snapshot> polls() {
        List<Snapshot> polls = new ArrayList<>();
        try (TopicReader reader = new TopicReader(kafka, kafka.topics().logs())) {
            reader.readToEnd(record -> {
                if (PollJson.isPoll(record.key(), record.value())) {
                    polls.add(PollJson.read(record.value(), "the service's"));
                }
            });
        }
        return polls;
    }
}
