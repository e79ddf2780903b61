package io.slurmcoroner.cli.ship;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.ship.ShipOptions;
import io.slurmcoroner.connectors.ship.ThisMachine;
import io.slurmcoroner.connectors.support.FakeScontrol;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("server")
class PolledFollowerTest {
    private static final String DRAIN = "[2026-03-05T10:00:00.000] update_node: node cn02 state set to DRAINED\n";

    private final Kafka kafka = TestBroker.fresh();
    private final List<String> said = new CopyOnWriteArrayList<>();
    private final AtomicBoolean stop = new AtomicBoolean();
    private CompletableFuture<Long> following;
    private FakeScontrol scontrol;
    private Path log;

    @TempDir
    Path folder;

    @BeforeEach
    void slurm() throws IOException {
        TopicSetup.ensure(kafka, List.of(TopicSetup.logs(kafka.topics(), 1)));
        scontrol = FakeScontrol.in(folder);
        log = Files.createFile(folder.resolve("slurmctld.log"));
    }

    @AfterEach
    void stop() {
        stop.set(true);
        following.join();
    }

    @Test
    void itPollsUnderTheLinesClusterNameAndAgainWhenANodesStateChanges() throws IOException {
        config(ThisMachine.name(), log);
        follow(log);
        soon().until(() -> wholePolls().size() == 1);

        Files.writeString(log, DRAIN, StandardOpenOption.APPEND);

        soon().until(() -> wholePolls().size() == 2);
        assertThat(wholePolls()).extracting(Snapshot::cluster).containsOnly("hpc");
    }

    @Test
    void aControllersLogOfAnyNameIsKnownByItsLinesAlsoBehindALink() throws IOException {
        Path odd = Files.writeString(folder.resolve("scheduler.log"), DRAIN);
        config(ThisMachine.name(), Files.createSymbolicLink(folder.resolve("link"), odd));

        follow(odd);

        soon().untilAsserted(() -> assertThat(wholePolls()).isNotEmpty());
    }

    @Test
    void aControllerThatIsDownAtTheStartIsPolledOnceItIsUp() {
        scontrol.runs("config", "echo 'Unable to contact slurm controller' >&2; exit 1");
        follow(log);
        soon().untilAsserted(() -> assertThat(said).anyMatch(notice -> notice.startsWith("not polling yet")));

        config(ThisMachine.name(), log);

        soon().untilAsserted(() -> assertThat(wholePolls()).isNotEmpty());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anotherClustersLogIsNotPolledFor(boolean underTheSamePath) {
        config(underTheSamePath ? "elsewhere" : ThisMachine.name(), underTheSamePath ? log : folder.resolve("own.log"));

        follow(log);

        soon().untilAsserted(() -> assertThat(said).anyMatch(notice -> notice.contains("run `coroner poll`")));
        assertThat(wholePolls()).isEmpty();
    }

    private void config(String host, Path file) {
        scontrol.prints(
                "config",
                "KillWait = 30 sec\nSlurmctldHost[0]  = " + host + "(10.0.0.1)\nSlurmctldLogFile  = " + file + "\n");
    }

    private void follow(Path file) {
        Settings settings = Settings.load(
                TestBroker.settingsFile(kafka, folder, "poll.scontrol = " + scontrol.path(), "poll.interval = 1h"),
                Map.of(),
                Map.of());
        ShipOptions options = ShipOptions.backfill("hpc", ZoneOffset.UTC);
        following = CompletableFuture.supplyAsync(
                () -> PolledFollower.follow(
                        kafka, List.of(file), options, settings, new SimpleMeterRegistry(), stop::get, said::add),
                work -> new Thread(work).start());
    }

    private List<Snapshot> wholePolls() {
        List<Snapshot> polls = new ArrayList<>();
        try (TopicReader reader = new TopicReader(kafka, kafka.topics().logs())) {
            reader.readToEnd(record -> {
                if (PollJson.isPoll(record.key(), record.value())) {
                    polls.add(PollJson.read(record.value(), "default"));
                }
            });
        }
        return polls.stream().filter(poll -> poll.allNodes() != null).toList();
    }

    private static ConditionFactory soon() {
        return await().atMost(Child.PATIENCE).pollInterval(Duration.ofMillis(500));
    }
}
