package io.slurmcoroner.connectors.ship;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.ShippedLines;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.files.ReadOptions;
import io.slurmcoroner.input.parse.ParseOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("server")
class FollowerTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path folder;

    private Kafka kafka = TestBroker.fresh();
    private final List<String> said = new CopyOnWriteArrayList<>();
    private volatile boolean stopping;
    private final List<String> written = new ArrayList<>();
    private Path log;
    private Thread follower;

    @BeforeEach
    void createLog() throws IOException {
        log = Files.createFile(Files.createDirectory(folder.resolve("logs")).resolve("slurmd-cn01.log"));
    }

    private void followUntilStopped(Path path) {
        ParseOptions zones = new ParseOptions("lab", (cluster, host) -> ZoneOffset.UTC);
        ShipOptions options = new ShipOptions(ReadOptions.of(zones::zoneOfHost, Instant.now()), null, zones, false);
        TopicSetup.ensure(kafka, List.of(TopicSetup.logs(kafka.topics(), 1)));
        Follower.follow(
                kafka, List.of(path), options, folder.resolve("data"), log -> line -> {}, () -> stopping, said::add);
    }

    private void follow(Path path) {
        said.clear();
        stopping = false;
        follower = new Thread(() -> followUntilStopped(path));
        follower.start();
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(said.toString()).contains("following"));
    }

    @AfterEach
    void stop() throws InterruptedException {
        if (follower != null) {
            stopping = true;
            follower.join(PATIENCE.toMillis());
            assertThat(follower.isAlive()).isFalse();
        }
    }

    private String next(int count) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < count; i++) {
            written.add("[2026-03-05T10:00:00.000] Launching batch job " + (written.size() + 1) + " for UID 1001");
            text.append(written.get(written.size() - 1)).append('\n');
        }
        return text.toString();
    }

    private void append(Path file, int count) throws IOException {
        Files.writeString(file, next(count), CREATE, APPEND);
    }

    private Path rotation(String suffix) {
        return log.resolveSibling(log.getFileName() + suffix);
    }

    private void copyAndTruncate(String suffix) throws IOException {
        Files.copy(log, rotation(suffix));
        Files.write(log, new byte[0]);
    }

    private static void compress(Path file) throws IOException {
        try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(Path.of(file + ".gz")))) {
            Files.copy(file, packed);
        }
        Files.delete(file);
    }

    private List<String> shipped() {
        return ShippedLines.lines(kafka).stream().map(RawLine::message).toList();
    }

    private void awaitEveryLine() {
        await().atMost(PATIENCE)
                .ignoreExceptionsInstanceOf(Failure.class)
                .untilAsserted(() ->
                        assertThat(new TreeSet<>(shipped())).as(said::toString).isEqualTo(new TreeSet<>(written)));
    }

    @Test
    void aLineGoesOnceItIsWholeAndIsNoBackfill() throws IOException {
        append(log, 1);
        follow(log);
        String first = next(1);
        Files.writeString(log, first + "[2026-03-05T10:00:01.000] half", APPEND);
        awaitEveryLine();

        Files.writeString(log, " and half\n", APPEND);
        written.add("[2026-03-05T10:00:01.000] half and half");
        awaitEveryLine();

        assertThat(ShippedLines.lines(kafka))
                .hasSize(3)
                .extracting(RawLine::host, RawLine::backfill)
                .containsOnly(tuple("cn01", false));
    }

    @Test
    void aRenamedFileIsStillReadWhileItsWriterHasIt() throws IOException {
        append(log, 50);
        follow(log);
        awaitEveryLine();

        append(log, 5);
        Files.move(log, rotation(".1"));
        append(log, 5);
        awaitEveryLine();
        append(rotation(".1"), 5);
        awaitEveryLine();

        assertThat(shipped()).doesNotHaveDuplicates();
    }

    @Test
    void copytruncateLosesNothingEvenIfTheFileOutgrowsItsOldSize() throws IOException {
        append(log, 50);
        follow(log);
        awaitEveryLine();

        append(log, 5);
        copyAndTruncate(".1");
        append(log, 200);

        awaitEveryLine();
    }

    @Test
    void aTruncationWithNoCopyIsSaidAndTheHoleOfAWriterThatDoesNotAppendIsSkipped() throws IOException {
        append(log, 50);
        follow(log);
        awaitEveryLine();

        try (RandomAccessFile writer = new RandomAccessFile(log.toFile(), "rw")) {
            writer.setLength(0);
            writer.seek(2_000_000);
            writer.writeBytes(next(3));
        }

        awaitEveryLine();
        assertThat(said.toString()).contains("was truncated, and no copy is beside it");
    }

    @Test
    void anEndlessLineAndAUsersOwnLineAreSkippedAndTheRestGoesOn() throws IOException {
        String forged = "Mar  5 10:00:00 ctl slurmctld[1]: update_node: node cn02 state set to DRAINING\n";
        Files.writeString(log, next(1) + "x".repeat(3_000_000) + "\n" + forged + next(1));
        follow(log);

        awaitEveryLine();
        assertThat(said.toString()).contains("too long", "a user may have written it");
    }

    @Test
    void aRestartRepeatsNothingAndOldRotationsStayUnsent() throws Exception {
        Files.writeString(rotation(".1"), "[2026-03-01T10:00:00.000] old\n");
        Files.setLastModifiedTime(rotation(".1"), FileTime.from(Instant.now().minusSeconds(60)));
        append(log, 50);
        follow(log.getParent());
        awaitEveryLine();
        stop();

        append(log, 5);
        follow(log.getParent());
        awaitEveryLine();

        assertThat(shipped()).isEqualTo(written);
    }

    @Test
    void rotationsAndCompressionWhileItIsStoppedLoseAndRepeatNothing() throws Exception {
        append(log, 50);
        follow(log);
        awaitEveryLine();
        stop();

        append(log, 5);
        compress(Files.move(log, rotation(".3")));
        append(log, 60);
        compress(Files.move(log, rotation(".2")));
        append(log, 70);
        copyAndTruncate(".1");
        append(log, 80);
        follow(log);

        awaitEveryLine();
        assertThat(shipped()).doesNotHaveDuplicates();
    }

    @Test
    void aFileThatWasEmptyAtTheStopAndIsEmptyAgainLosesNothing() throws Exception {
        follow(log);
        stop();

        append(log, 5);
        copyAndTruncate("-20260305");
        follow(log);

        awaitEveryLine();
    }

    @Test
    void aFileThatAppearsInTheFolderIsFollowed() throws IOException {
        follow(log.getParent());

        append(log.resolveSibling("slurmd-rack-1.log"), 3);

        awaitEveryLine();
    }

    @Test
    void aBrokerOutageWithRotationsInItLosesNothing() throws Exception {
        int port = EmbeddedBroker.freePort(0);
        kafka = new Kafka("127.0.0.1:" + port, Map.of(), kafka.topics());
        try (EmbeddedBroker unused = EmbeddedBroker.start(folder.resolve("broker"), port)) {
            append(log, 50);
            follow(log);
            awaitEveryLine();
        }
        append(log, 5);
        await().atMost(PATIENCE).untilAsserted(() -> assertThat(said.toString()).contains("does not answer"));
        for (String suffix : List.of(".2", ".1")) {
            append(log, 5);
            compress(Files.move(log, rotation(suffix)));
        }
        append(log, 5);

        try (EmbeddedBroker unused = EmbeddedBroker.start(folder.resolve("broker"), port)) {
            awaitEveryLine();
            stop();
        }
    }

    @Test
    void aSecondFollowerOnTheSameDataIsRefused() {
        follow(log);

        assertThatThrownBy(() -> followUntilStopped(log)).hasMessageContaining("its own --data-dir");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{\"version\":2} | newer version", "{\"version\":1,\"lo | damaged", "null | damaged"})
    void positionsThatCannotBeTrustedAreRefusedByName(String content, String cause) throws IOException {
        Path file = Files.createDirectories(folder.resolve("data/ship"))
                .resolve(kafka.topics().logs() + ".json");
        Files.writeString(file, content);

        assertThatThrownBy(() -> followUntilStopped(log)).hasMessageContainingAll(file.toString(), cause);
    }

    @Test
    void aUsersTextIsNotSentEvenAcrossARestartAndOneThatNeverClosesHoldsNothingUp() throws Exception {
        log = Files.createFile(log.resolveSibling("slurmctld.log"));
        String opening = "[2026-03-05T10:00:00.000] _update_job: setting comment to x";
        Files.writeString(
                log, next(1) + opening + "\n[2026-03-05T10:00:00.000] update_node: node cn02 state set to IDLE\n");
        follow(log);

        stop();

        Files.writeString(log, "x for JobId=7\n" + opening.replace("x", "y") + "\n" + next(1), APPEND);
        written.addAll(List.of(opening, opening.replace("x", "y")));
        follow(log);

        awaitEveryLine();
    }
}
