package io.slurmcoroner.cli.ship;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.ShippedLines;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.input.envelope.RawLine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class ShipCommandTest {
    private static final String LAUNCH = "[2026-03-05T10:00:00.000] Launching batch job 7 for UID 1001";
    private static final String DRAIN = "[2026-03-05T10:01:00.000] update_node: node cn01 state set to DRAINING";

    private final Kafka kafka = TestBroker.fresh();

    @TempDir
    Path folder;

    private Coroner.Result ship(Object... arguments) {
        Path config = TestBroker.settingsFile(kafka, folder, "host-timezone.cn02 = Asia/Tokyo");
        return Coroner.run(Stream.concat(Stream.of("ship", "--config", config), Stream.of(arguments))
                .toArray());
    }

    @Test
    void aFolderGoesAsBackfillWithHostClusterAndZoneToANewTopic() throws IOException {
        Path logs = Files.createDirectory(folder.resolve("logs"));
        Files.writeString(logs.resolve("slurmd-cn02.log"), LAUNCH + "\n");
        try (var packed = new GZIPOutputStream(Files.newOutputStream(logs.resolve("slurmctld.log.1.gz")))) {
            packed.write(DRAIN.getBytes(StandardCharsets.UTF_8));
        }

        Coroner.Result result = ship("--cluster", "lab", "--timezone", "Europe/Berlin", logs);

        assertThat(result.exitCode()).isZero();
        assertThat(result.err()).contains("shipped 2 lines of 2 files");
        assertThat(ShippedLines.lines(kafka))
                .extracting(RawLine::message, RawLine::host, RawLine::cluster, RawLine::timezone, RawLine::backfill)
                .containsExactlyInAnyOrder(
                        tuple(LAUNCH, "cn02", "lab", ZoneId.of("Asia/Tokyo"), true),
                        tuple(DRAIN, null, "lab", ZoneId.of("Europe/Berlin"), true));
    }

    @Test
    void liveLinesAreNoBackfillAreKeyedByHostAndLeaveTheClusterToTheService() throws IOException {
        ship("--live", "--node", "cn09", Files.writeString(folder.resolve("slurmd.log"), LAUNCH));

        assertThat(ShippedLines.lines(kafka))
                .extracting(RawLine::backfill, RawLine::cluster)
                .containsExactly(tuple(false, null));
        List<byte[]> keys = new ArrayList<>();
        try (TopicReader reader = new TopicReader(kafka, kafka.topics().logs())) {
            reader.readToEnd(record -> keys.add(record.key()));
        }
        assertThat(keys).containsExactly("cn09".getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void anExportInAnArchiveGoesWithEachRowsTimeHostAndCluster() throws IOException {
        Path archive = folder.resolve("outage.zip");
        try (var zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.putNextEntry(new ZipEntry("export.csv"));
            zip.write("_time;host;cluster;_raw\n1772702102;cn07;gpu;[7.0] done with job"
                    .getBytes(StandardCharsets.UTF_8));
        }

        assertThat(ship("--cluster", "lab", archive).exitCode()).isZero();
        assertThat(ShippedLines.lines(kafka))
                .extracting(RawLine::message, RawLine::time, RawLine::host, RawLine::cluster)
                .containsExactly(tuple("[7.0] done with job", Instant.parse("2026-03-05T09:15:02Z"), "cn07", "gpu"));
    }

    @Test
    void anUnreadableFileIsNamedAndTheOthersStillGo() throws IOException {
        Path broken = Files.write(folder.resolve("a.log.gz"), new byte[] {0x1f, (byte) 0x8b, 8});

        Coroner.Result result = ship(broken, Files.writeString(folder.resolve("slurmctld.log"), DRAIN));

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains("cannot read " + broken);
        assertThat(ShippedLines.lines(kafka)).extracting(RawLine::message).containsExactly(DRAIN);
    }

    @Test
    void aLineThatKafkaRefusesFailsTheCommand() throws IOException {
        TopicSetup.ensure(
                kafka, List.of(new TopicSetup.Wanted(kafka.topics().logs(), 1, Map.of("max.message.bytes", "70"))));

        Coroner.Result result = ship(Files.writeString(folder.resolve("slurmctld.log"), DRAIN));

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.err()).contains("Kafka refused a line", "max.message.bytes");
    }

    @Test
    void whatCannotBeFollowedIsRefusedAtOnce() throws IOException {
        Coroner.Result missing = ship("--follow", folder.resolve("typo.log"));
        Coroner.Result packed = ship("--follow", Files.createFile(folder.resolve("slurmd.log.1.gz")));

        Coroner.Result table = ship("--follow", Files.writeString(folder.resolve("a.csv"), "host,message\n"));

        assertThat(List.of(missing.exitCode(), packed.exitCode(), table.exitCode()))
                .containsOnly(2);
        assertThat(missing.err()).contains("no such file");
        assertThat(packed.err()).contains("without --follow");
    }

    @Test
    void whatIsNeitherSlurmsNorEvidenceStaysOnTheMachine() throws IOException {
        Path logs = Files.createDirectory(folder.resolve("logs"));
        Files.writeString(logs.resolve("shadow"), "root:secret:20000:0:99999:7:::\n");
        Files.writeString(logs.resolve("slurm-7.out"), "TOKEN=secret\nsrun: error: cn01: task 0: Killed\n");
        Files.writeString(logs.resolve("train_7.log"), "RuntimeError: CUDA error: secret\nerror: secret failed\n");
        Files.writeString(logs.resolve("syslog"), """
Mar  5 10:15:02 head sshd[9]: error: PAM: Authentication failure for secret
Mar  5 10:15:02 head slurmctld[7]: backfill: beginning
""");

        assertThat(ship(logs).exitCode()).isZero();
        assertThat(ShippedLines.lines(kafka))
                .extracting(RawLine::message)
                .containsExactlyInAnyOrder(
                        "srun: error: cn01: task 0: Killed", "Mar  5 10:15:02 head slurmctld[7]: backfill: beginning");
    }

    @Test
    void whatDmesgPrintsOfHardwareIsEvidence() throws IOException {
        Path dmesg = Files.writeString(folder.resolve("dmesg.txt"), """
                [Thu Mar  5 10:15:02 2026] blk_update_request: I/O error, dev sda, sector 8 op 0x0:(READ)
                [Thu Mar  5 10:15:03 2026] mlx5_core 0000:3b:00.0 ens1: Link down
                """);

        assertThat(ship("--node", "cn01", dmesg).exitCode()).isZero();
        assertThat(ShippedLines.lines(kafka)).hasSize(2);
    }

    @Test
    void theZoneThatTheFilesStateGoesAlong() throws IOException {
        Path kernel = Files.writeString(
                folder.resolve("kern.log"), "2026-03-05T08:57:30.000-09:30 cn01 kernel: eth0: link is up\n");

        assertThat(ship(kernel, Files.writeString(folder.resolve("slurmctld.log"), DRAIN))
                        .exitCode())
                .isZero();
        assertThat(ShippedLines.lines(kafka))
                .extracting(line -> String.valueOf(line.timezone()))
                .containsOnly("-09:30");
    }
}
