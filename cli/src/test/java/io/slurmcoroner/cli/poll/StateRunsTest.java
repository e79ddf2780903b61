package io.slurmcoroner.cli.poll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.analyze.FileAnalysis;
import io.slurmcoroner.cli.run.Service;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.poll.PollOptions;
import io.slurmcoroner.connectors.poll.PollTopic;
import io.slurmcoroner.connectors.poll.Poller;
import io.slurmcoroner.connectors.support.FakeScontrol;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs of a real Slurm, each as a cluster of its own. */
@Tag("server")
class StateRunsTest {
    private static final Path RUNS = Coroner.ROOT.resolve("cli/src/test/resources/state-runs");

    private static final Path ACCOUNTED = Coroner.ROOT.resolve("cli/src/test/resources/accounting-runs");

    private final Kafka kafka = TestBroker.fresh();

    @TempDir
    Path folder;

    @Test
    void pollsThroughKafkaGiveTheIncidentsOfSavedOutput() throws IOException {
        Path config =
                TestBroker.settingsFile(kafka, folder, "timezone = UTC", "suspicion-hold = 1s", "storm.interval = 1s");
        List<Path> runs = list(RUNS, Files::isDirectory);
        try (Service service =
                Service.start(kafka, Settings.load(config, Map.of(), Map.of()), new SimpleMeterRegistry())) {
            for (Path run : runs) {
                poll(run);
                Stream<Object> logs =
                        list(run, file -> name(file).endsWith(".log")).stream().map(file -> file);
                Object[] ship = Stream.concat(
                                Stream.of("ship", "--live", "--config", config, "--cluster", name(run)), logs)
                        .toArray();
                assertThat(Coroner.run(ship).exitCode()).isZero();
            }
            long sent = recordsSent();
            await().atMost(Duration.ofMinutes(3)).until(() -> service.isIdleAfter(sent));
        }

        List<Incident> streamed =
                TopicReader.latest(kafka, kafka.topics().incidents(), Codec.INCIDENTS, System.err::println).stream()
                        .toList();
        assertThat(streamed).anyMatch(incident -> incident.getCurrent() != null);
        SoftAssertions.assertSoftly(each -> {
            for (Path run : runs) {
                Settings settings = Settings.load(config, Map.of(), Map.of("cluster", name(run)));
                Collection<Incident> analyzed = FileAnalysis.of(
                                List.of(run), settings, null, new PrintWriter(Writer.nullWriter()))
                        .findings()
                        .incidents();
                each.assertThat(standing(streamed, name(run))).as(name(run)).isEqualTo(standing(analyzed, name(run)));
            }
        });
    }

    /** Each run twice: with its controller's log, and as accounting alone. */
    @Test
    void shippedAccountingGivesTheIncidentsOfTheFiles() throws IOException {
        Path config =
                TestBroker.settingsFile(kafka, folder, "timezone = UTC", "suspicion-hold = 1s", "storm.interval = 1s");
        Map<String, List<Path>> inputs = new TreeMap<>();
        for (Path run : list(ACCOUNTED, Files::isDirectory)) {
            inputs.put(name(run), list(run, any -> true));
            inputs.put(name(run) + "-alone", list(run, file -> name(file).startsWith("state-")));
        }
        // The runs are moved to a day that is past on any machine, since a row from the future is refused.
        Map<String, Path> moved = new TreeMap<>();
        for (Map.Entry<String, List<Path>> input : inputs.entrySet()) {
            Path copy = Files.createDirectory(folder.resolve(input.getKey()));
            for (Path file : input.getValue()) {
                Files.writeString(
                        copy.resolve(name(file)), Files.readString(file).replace("2027-01-04T", "2026-01-04T"));
            }
            moved.put(input.getKey(), copy);
        }
        try (Service service =
                Service.start(kafka, Settings.load(config, Map.of(), Map.of()), new SimpleMeterRegistry())) {
            moved.forEach(
                    (cluster, files) -> assertThat(Coroner.run("ship", "--config", config, "--cluster", cluster, files)
                                    .exitCode())
                            .isZero());
            long sent = recordsSent();
            await().atMost(Duration.ofMinutes(3)).until(() -> service.isIdleAfter(sent));
        }

        List<Incident> streamed = List.copyOf(
                TopicReader.latest(kafka, kafka.topics().incidents(), Codec.INCIDENTS, System.err::println));
        assertThat(streamed)
                .anyMatch(incident -> incident.getCluster().endsWith("-alone") && incident.getEndedAt() != null);
        SoftAssertions.assertSoftly(each -> moved.forEach((cluster, files) -> {
            Settings settings = Settings.load(config, Map.of(), Map.of("cluster", cluster));
            Collection<Incident> analyzed = FileAnalysis.of(
                            List.of(files), settings, null, new PrintWriter(Writer.nullWriter()))
                    .findings()
                    .incidents();
            each.assertThat(standing(streamed, cluster)).as(cluster).isEqualTo(standing(analyzed, cluster));
        }));
    }

    /** A real poller, to which scontrol says what it said at each of the run's times. */
    private void poll(Path run) throws IOException {
        FakeScontrol scontrol = FakeScontrol.in(folder);
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        PollOptions options = new PollOptions(
                name(run),
                ZoneOffset.UTC,
                scontrol.path().toString(),
                Duration.ofMinutes(1),
                Duration.ofMinutes(1),
                false,
                false);
        Poller poller = new Poller(options, now::get, new SimpleMeterRegistry(), gap -> {
            throw new AssertionError(gap);
        });
        try (PollTopic topic = new PollTopic(kafka)) {
            for (Path saved : list(run, file -> name(file).startsWith("state-"))) {
                List<String> lines = Files.readAllLines(saved);
                now.set(OffsetDateTime.parse(lines.get(0)).toInstant());
                scontrol.prints("nodes", matching(lines, "NodeName=.*"));
                scontrol.prints("reservation", matching(lines, "(ReservationName=|No reservations).*"));
                String timeouts = matching(lines, "\\w+ += .*");
                if (!timeouts.isEmpty()) {
                    scontrol.prints("config", timeouts);
                }
                poller.once(topic);
            }
        }
    }

    private long recordsSent() {
        long[] records = {0};
        try (TopicReader reader = new TopicReader(kafka, kafka.topics().logs())) {
            reader.readToEnd(record -> records[0]++);
        }
        return records[0];
    }

    /** Without what tells only when and how often a record was published. */
    private static List<String> standing(Collection<Incident> incidents, String cluster) {
        return incidents.stream()
                .filter(incident -> incident.getCluster().equals(cluster) && incident.getStatus() != Status.withdrawn)
                .sorted(Comparator.comparing(Incident::getId))
                .map(incident -> Codec.INCIDENTS.toJson(
                        Incident.newBuilder(incident).setRevision(0).build()))
                .toList();
    }

    private static String matching(List<String> lines, String pattern) {
        return lines.stream()
                .filter(line -> line.matches(pattern))
                .map(line -> line + "\n")
                .collect(Collectors.joining());
    }

    private static List<Path> list(Path folder, Predicate<Path> wanted) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(wanted).sorted().toList();
        }
    }

    private static String name(Path path) {
        return String.valueOf(path.getFileName());
    }
}
