package io.slurmcoroner.cli.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.HandFilledTopics;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.support.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusCommandTest {
    private static final Path SAMPLES = Coroner.ROOT.resolve("samples");
    private static final Path STILL_OUT = SAMPLES.resolve("extern-step");

    @Test
    void forCronTheExitCodeTellsAFaultFromAllWellAndFromNotKnowing() {
        assertThat(Coroner.run("status", STILL_OUT).exitCode()).isZero();
        assertThat(Coroner.run("status", "--exit-code", STILL_OUT).exitCode()).isEqualTo(3);
        assertThat(Coroner.run("status", "--exit-code", "--nodes=cn02", STILL_OUT)
                        .exitCode())
                .isZero();
        assertThat(Coroner.run("status", "--exit-code", SAMPLES.resolve("stuck-batch"))
                        .exitCode())
                .isZero();
        assertThat(Coroner.run("status", "--exit-code", SAMPLES.resolve("clean-cancel/slurmd-cn01.log"))
                        .exitCode())
                .isEqualTo(4);
    }

    @Test
    @Tag("server")
    void emptyTopicsWithNoServiceAreNoAllClear(@TempDir Path folder) throws Exception {
        try (HandFilledTopics topics = new HandFilledTopics(folder)) {
            Coroner.Result result = Coroner.run("status", "--exit-code", "--config", topics.settings());

            assertThat(result.exitCode()).isEqualTo(4);
            assertThat(result.out())
                    .startsWith("Cannot tell which nodes are out")
                    .contains("The service is not running");
        }
    }

    @Test
    void showPrintsOneIncidentWithItsAckAndRefusesAnUnknownId() {
        String id = "default:cn01:617200:20261225";

        assertThat(Coroner.run("show", id, STILL_OUT, "--timezone=UTC").out())
                .startsWith("cn01 drained")
                .contains("coroner ack " + id, "STEPD TERMINATED");
        Coroner.Result unknown = Coroner.run("show", "nothing", STILL_OUT);
        assertThat(unknown.exitCode()).isEqualTo(1);
        assertThat(unknown.err()).contains("there is no incident nothing");
    }

    @Test
    void theHelpListsOnlyWhatACommandUses() {
        assertThat(Coroner.run("analyze", "--help").out()).contains("--job").doesNotContain("--bootstrap-server");
        assertThat(Coroner.run("tail", "--help").out()).contains("--job").doesNotContain("--kill-wait");
        assertThat(Coroner.run("serve", "--help").out()).contains("--listen").doesNotContain("--color", "--job");
    }

    @Test
    void aLogThatCannotBeReadIsNoAllClearThoughOtherFilesBesideItAre(@TempDir Path folder) throws IOException {
        Files.copy(Coroner.ROOT.resolve("samples/clean-cancel/slurmctld.log"), folder.resolve("slurmctld.log"));
        Files.writeString(folder.resolve("todo.txt"), "order DIMMs");
        assertThat(Coroner.run("status", "--exit-code", folder).exitCode()).isZero();

        Files.write(folder.resolve("slurmctld.log.1.gz"), new byte[] {0x1f, (byte) 0x8b, 8, 0});
        Coroner.Result result = Coroner.run("status", "--exit-code", folder);

        assertThat(result.exitCode()).isEqualTo(4);
        assertThat(result.out()).contains("slurmctld.log.1.gz");
    }

    @Test
    void pastedOutputSaysHowLongANodeHasBeenOutOnlyIfItIsDated(@TempDir Path folder) throws IOException {
        String sinfo = """
            REASON               USER      TIMESTAMP           NODELIST
            Kill task failed     root      2026-03-05T10:17:12 cn01
            """;
        Path undated = Files.writeString(folder.resolve("undated.txt"), sinfo);
        Path dated = Files.writeString(folder.resolve("dated.txt"), "2026-03-05T15:17:12+00:00\n" + sinfo);

        assertThat(Coroner.run("status", "--timezone=UTC", undated).out())
                .containsPattern("10:17 +\"Kill task failed\"");
        assertThat(Coroner.run("status", "--timezone=UTC", dated).out()).contains("10:17  out 5 h");
    }

    @Test
    @Tag("server")
    void aServiceThatIsBehindIsNoAllClear(@TempDir Path folder) throws Exception {
        Kafka kafka = TestBroker.fresh();
        String logs = kafka.topics().logs();
        try (HandFilledTopics topics = new HandFilledTopics(kafka, folder);
                Admin admin = kafka.admin();
                var shipper = kafka.producer(Map.of());
                var service = kafka.consumer(Map.of(
                        "group.id",
                        Settings.load(topics.settings(), Map.of(), Map.of()).get(KafkaSettings.APPLICATION_ID)))) {
            admin.createTopics(List.of(new NewTopic(logs, 1, (short) 1))).all().get();
            for (int i = 0; i < 2000; i++) {
                var unused = shipper.send(new ProducerRecord<>(logs, new byte[] {'x'}));
            }
            shipper.flush();
            service.subscribe(List.of(logs));
            await().pollInSameThread()
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> !service.poll(Duration.ofMillis(100)).isEmpty());

            Coroner.Result result = Coroner.run("status", "--exit-code", "--config", topics.settings());

            assertThat(result.exitCode()).isEqualTo(4);
            assertThat(result.out()).startsWith("Cannot tell").contains("The service is 2,000 records behind");
            assertThat(Coroner.run("tail", "--latest", "--config", topics.settings())
                            .err())
                    .contains("2,000 records behind");
        }
    }

    @Test
    void inRealLogsTheListsToResumeHoldExactlyTheNodesWhoseRecordsAllowIt() throws IOException {
        ObjectMapper json = new ObjectMapper();
        Set<Boolean> decisions = new HashSet<>();
        try (Stream<Path> samples = Files.list(SAMPLES)) {
            for (Path sample : samples.filter(Files::isDirectory).toList()) {
                Map<String, Boolean> allowed = new HashMap<>();
                for (String line : Coroner.run("analyze", "--format=json", sample)
                        .out()
                        .lines()
                        .toList()) {
                    JsonNode incident = json.readTree(line);
                    if (incident.hasNonNull("resume")) {
                        allowed.put(
                                incident.get("hostlist").asText(),
                                incident.at("/resume/allowed").asBoolean());
                    }
                }
                for (JsonNode group : json.readTree(
                                Coroner.run("status", "--format=json", sample).out())
                        .get("groups")) {
                    boolean advised = group.get("resume_advised").asBoolean();
                    decisions.add(advised);
                    assertThat(group.findValuesAsText("node"))
                            .as(sample.toString())
                            .allMatch(node -> Boolean.TRUE.equals(allowed.remove(node)) == advised);
                }
                assertThat(allowed).as("out, but not listed, in " + sample).isEmpty();
            }
        }
        assertThat(decisions).containsExactlyInAnyOrder(true, false);
    }
}
