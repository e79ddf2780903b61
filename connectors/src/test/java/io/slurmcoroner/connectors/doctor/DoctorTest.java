package io.slurmcoroner.connectors.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.files.ReadOptions;
import io.slurmcoroner.input.parse.ParseOptions;
import io.slurmcoroner.input.summary.LogZone;
import io.slurmcoroner.schemas.DeadLetter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("server")
class DoctorTest {
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("'['yyyy-MM-dd'T'HH:mm:ss.SSS'] '");
    private static final List<String> CONTROLLER =
            List.of("sched: Allocate JobId=7 NodeList=cn01 #CPUs=1 Partition=batch", "_job_complete: JobId=7 done");
    private static final List<String> NODE = List.of("Launching batch job 7 for UID 1001", "[7.batch] done with job");

    private final Kafka kafka = TestBroker.fresh();
    private final Instant start = Instant.now().minusSeconds(1800);
    private final List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();

    private final Map<String, ZoneId> zones = new HashMap<>();
    private final Rules rules = Rules.DEFAULTS;

    @TempDir
    Path folder;

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private void record(Instant at, String value) {
        records.add(new ProducerRecord<>(kafka.topics().logs(), null, at.toEpochMilli(), null, bytes(value)));
    }

    /** One line a minute, each reaching Kafka at once. */
    private void tail(String host, String zone, Instant from, List<String> lines, String extra) {
        for (int i = 0; i < lines.size(); i++) {
            Instant at = from.plusSeconds(60L * i);
            record(
                    at,
                    "{\"message\":\"" + STAMP.format(at.atZone(ZoneId.of(zone))) + lines.get(i) + "\""
                            + (host == null ? "" : ",\"host\":\"" + host + "\"") + extra + "}");
        }
    }

    private void tail(String host, List<String> lines) {
        tail(host, "UTC", start, lines, "");
    }

    private Path file(String name, String zone, List<String> lines) throws IOException {
        return Files.write(
                folder.resolve(name),
                lines.stream()
                        .map(line -> STAMP.format(start.atZone(ZoneId.of(zone))) + line)
                        .toList());
    }

    /** All that the doctor found, as one text. */
    private String doctor(int problems, Path... files) {
        ParseOptions parsing = new ParseOptions("default", (cluster, host) -> zones.getOrDefault(host, ZoneOffset.UTC));
        Doctor doctor = new Doctor(ReadOptions.of(parsing::zoneOfHost, Instant.now()), parsing, cluster -> rules);
        if (files.length == 0) {
            send();
        }
        Checkup checkup = files.length == 0
                ? doctor.checkTopics(kafka, 1000)
                : doctor.checkFiles(List.of(files), LogZone.KNOWN, warning -> {});
        assertThat(checkup.problems()).as(checkup.toString()).isEqualTo(problems);
        return checkup.results().toString().replaceAll("\\s+", " ");
    }

    private void send() {
        // The records' own times stand for their arrival here.
        TopicSetup.ensure(
                kafka,
                List.of(
                        new TopicSetup.Wanted(kafka.topics().logs(), 2, Map.of()),
                        TopicSetup.deadLetters(kafka.topics())));
        try (var producer = kafka.producer(Map.of())) {
            records.forEach(record -> assertThat(producer.send(record)).isNotNull());
        }
        records.clear();
    }

    @Test
    void soundInputPassesAndItsFormatAndLevelAreShown() {
        tail("ctl", CONTROLLER);
        tail("cn01", NODE);

        assertThat(doctor(0))
                .contains("4 other JSON", "log level info", "SlurmdDebug=verbose")
                .doesNotContain("PROBLEM", "WARNING");
    }

    @ParameterizedTest
    @CsvSource({"Asia/Kolkata, 5 h 30 min ahead of, UTC+05:30", "America/Phoenix, 7 h behind, UTC-07:00"})
    void aWrongTimeZoneIsNamedAndItsFixCuresIt(String zone, String offset, String written) {
        tail("ctl", CONTROLLER);
        tail("cn01", zone, start, NODE, "");

        assertThat(doctor(1))
                .contains(
                        "wrong time zone: the times of cn01 are " + offset,
                        "written in " + written,
                        "host-timezone.cn01");
        zones.put("cn01", ZoneId.of(zone));
        assertThat(doctor(0)).doesNotContain("wrong time zone");
    }

    @Test
    void aClockThatIsAheadIsNoZone() {
        tail("ctl", CONTROLLER);
        tail("cn01", "+00:07", start, NODE, "");

        assertThat(doctor(1))
                .contains("wrong clock: the times of cn01 are 7 min ahead", "NTP")
                .doesNotContain("wrong time zone");
    }

    @Test
    void backfillSaysNothingAboutClocks() {
        tail("ctl", "-01:00", start, CONTROLLER, ",\"backfill\":true");
        tail("cn01", "-01:00", start, NODE, ",\"backfill\":true");

        assertThat(doctor(0)).doesNotContain("behind");
    }

    @Test
    void aShipperThatCatchesUpIsNotCalledAWrongZone() {
        tail("ctl", CONTROLLER);
        record(
                start.plusSeconds(900),
                start.plusSeconds(900) + " cn01 slurmd: " + STAMP.format(start.atZone(ZoneOffset.UTC)) + NODE.get(1));

        assertThat(doctor(0)).contains("WARNING", "or a shipper catching up");
    }

    @Test
    void inFilesAWrongZoneShowsAgainstTheController() throws IOException {
        assertThat(doctor(1, file("slurmctld.log", "UTC", CONTROLLER), file("slurmd-cn01.log", "+02:00", NODE)))
                .contains("wrong time zone: the times of cn01 are 2 h ahead of the controller's");
    }

    @Test
    void aReasonWithNoClassThatOnlySlurmShowsIsCountedOnceForEachNode() throws IOException {
        String shown = """
                REASON               USER      TIMESTAMP           NODELIST
                ib-check: port 1     root      2026-03-05T04:00:00 cn[07-09]
                """;
        Path sinfo = Files.writeString(folder.resolve("sinfo.txt"), shown + shown);

        assertThat(doctor(0, file("slurmctld.log", "UTC", CONTROLLER), file("slurmd-cn01.log", "UTC", NODE), sinfo))
                .contains("3 times, such as \"ib-check: port 1\" on cn07", "reason-class.health_check = ^ib-check:");
    }

    @Test
    void aClientsLineThatNamesNoJobIsNotBlamedOnSlurmstepd() {
        tail("ctl", CONTROLLER);
        tail("cn01", NODE);
        record(start, start + " login1 srun[5]: error: cn01: task 0: Out Of Memory");

        assertThat(doctor(0)).doesNotContain("WARNING");
    }

    @Test
    void linesWithNoHostAreNamed() {
        tail("ctl", CONTROLLER);
        tail(null, NODE);

        assertThat(doctor(1)).contains("no host on 2 lines from nodes", "field.host");
    }

    @Test
    void aMissingControllerIsNamed() throws IOException {
        tail("cn01", NODE);

        assertThat(doctor(1)).contains("no controller log", "SlurmctldLogFile");
        assertThat(doctor(1, file("slurmd-cn01.log", "UTC", NODE))).contains("no controller log");
    }

    @Test
    void aSilentControllerIsNamed() {
        tail("ctl", CONTROLLER);
        tail(
                "cn01",
                "UTC",
                start.plusSeconds(1260),
                List.of("Launching batch job 8 for UID 1001", "[8.batch] done with job"),
                "");

        assertThat(doctor(1)).contains("the controller is silent", "20 min later");
    }

    @Test
    void aNodeWithNoSlurmstepdLinesIsNamedButNotOneWhoseJobStillRuns() {
        tail("ctl", CONTROLLER);
        tail("cn01", NODE.subList(0, 1));
        tail("cn02", List.of("Launching batch job 8 for UID 1001"));
        tail("cn03", "UTC", start.plusSeconds(300), List.of("[9.batch] done with job"), "");

        assertThat(doctor(1)).contains("no slurmstepd lines from cn01, although", "SlurmdLogFile");
    }

    @Test
    void theOutputOfAForegroundSlurmdHasNeitherTimesNorSlurmstepdLines() throws IOException {
        Path output = Files.writeString(folder.resolve("slurmd-cn01.log"), "slurmd: " + NODE.get(0));

        assertThat(doctor(1, file("slurmctld.log", "UTC", CONTROLLER), output))
                .contains("no slurmstepd lines from cn01, although", "with no time");
    }

    @Test
    void unreadableRecordsAndDeadLettersAreCountedByReason() {
        tail("ctl", CONTROLLER);
        tail("cn01", NODE);
        record(start, "{\"text\":\"a\"}");
        records.add(new ProducerRecord<>(
                kafka.topics().deadLetters(),
                null,
                (byte[]) null,
                bytes("x"),
                new RecordHeaders().add(DeadLetter.REASON, bytes("truncated JSON"))));

        assertThat(doctor(1)).contains("1 record cannot be read", "1 no message field", "1 truncated JSON");
    }

    @Test
    void unknownKillLinesAreCountedByShape() {
        tail("ctl", CONTROLLER);
        tail("cn01", NODE);
        tail("cn01", List.of("[7.0] reaper 12 killed", "[8.0] reaper 345 killed"));

        assertThat(doctor(0)).contains("2 reaper N killed");
    }

    @Test
    void anEmptyTopicIsAProblem() {
        assertThat(doctor(1)).contains("There is no line");
    }
}
