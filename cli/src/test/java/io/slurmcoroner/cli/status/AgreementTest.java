package io.slurmcoroner.cli.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.run.Service;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.Serving;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.support.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every way to look gives the same nodes, incidents and hours for the same lines, from files and from the topics. */
@Tag("server")
class AgreementTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern PAGE_DATA = Pattern.compile("id=\"data\">(.*?)</script>", Pattern.DOTALL);

    @TempDir
    Path folder;

    /** @param out each node with its state and reason */
    private record Picture(Set<String> out, Set<String> incidents, long lostSeconds) {
        Picture(Stream<String> out, Stream<String> incidents, double lostHours) {
            this(
                    out.collect(Collectors.toSet()),
                    incidents.collect(Collectors.toSet()),
                    Math.round(lostHours * 360) * 10);
        }
    }

    /** cn01 hangs and returns, cn02 hangs and stays out, cn03 is held, and cn04 goes down last of all. */
    private Path writeLog() throws IOException {
        return Files.writeString(folder.resolve("slurmctld.log"), """
                [2026-03-05T09:00:00.000] sched: Allocate JobId=4101 NodeList=cn01 #CPUs=1 Partition=batch
                [2026-03-05T10:00:00.000] update_node: node cn01 reason set to: Kill task failed
                [2026-03-05T10:00:00.000] update_node: node cn01 state set to DRAINING
                [2026-03-05T11:00:00.000] update_node: node cn01 state set to IDLE
                [2026-03-05T12:00:00.000] update_node: node cn02 reason set to: Kill task failed
                [2026-03-05T12:00:00.000] update_node: node cn02 state set to DRAINING
                [2026-03-05T13:00:00.000] update_node: node cn03 reason set to: DIMM B2, do not resume
                [2026-03-05T13:00:00.000] update_node: node cn03 state set to DRAINED
                [2026-03-05T16:00:00.000] error: Nodes cn04 not responding, setting DOWN
                """);
    }

    @Test
    void statusTheApiThePagesAndTheCsvAgree() throws Exception {
        Path log = writeLog();
        Kafka kafka = TestBroker.fresh();
        Path settings = TestBroker.settingsFile(kafka, folder, "partitions = 1", "timezone = UTC");
        Picture expected = new Picture(
                Set.of("cn02 DRAIN Kill task failed", "cn03 DRAIN DIMM B2, do not resume", "cn04 DOWN Not responding"),
                Set.of(
                        "default:cn01:drain:20260305T100000Z",
                        "default:cn02:drain:20260305T120000Z",
                        "default:cn03:outage:20260305T130000Z",
                        "default:cn04:outage:20260305T160000Z"),
                (1 + 4 + 3) * 3600);

        assertAllShow(expected, "--config=" + settings, log.toString());

        try (Service unused =
                Service.start(kafka, Settings.load(settings, Map.of(), Map.of()), new SimpleMeterRegistry())) {
            assertThat(Coroner.run("ship", "--config", settings, log).exitCode())
                    .isZero();
            await().atMost(Child.PATIENCE)
                    .untilAsserted(
                            () -> assertThat(ofCommands("--config=" + settings)).isEqualTo(expected));

            assertAllShow(expected, "--config=" + settings);
            assertThat(run("status", "--config=" + settings))
                    .contains("came by backfill")
                    .doesNotContain("service");
        }
    }

    private static void assertAllShow(Picture expected, String... source) throws IOException {
        assertThat(ofCommands(source)).as("status and report").isEqualTo(expected);
        assertThat(ofCsv(run("report --format=csv", source))).as("the CSV").isEqualTo(expected);
        JsonNode saved = JSON.readTree(PAGE_DATA
                .matcher(run("report", source))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
        assertThat(ofPage(saved.get("out"), saved.get("incidents").findValues("row"), saved.get("review")))
                .as("the saved page")
                .isEqualTo(expected);
        try (Serving serving = new Serving((Object[]) source)) {
            String api = "api/v1/";
            await().atMost(Child.PATIENCE)
                    .untilAsserted(() -> assertThat(ofJson(
                                    serving.get(api + "status"),
                                    serving.get(api + "incidents")
                                            .get("incidents")
                                            .valueStream(),
                                    serving.get(api + "review")))
                            .as("the API")
                            .isEqualTo(expected));
            String page = "page/";
            assertThat(ofPage(
                            serving.get(page + "out").get("view"),
                            serving.get(page + "list?rows=25")
                                    .at("/view/rows")
                                    .valueStream()
                                    .toList(),
                            serving.get(page + "review").get("view")))
                    .as("the live page")
                    .isEqualTo(expected);
        }
    }

    private static String run(String call, String... source) {
        Coroner.Result result = Coroner.run(
                Stream.concat(Stream.of(call.split(" ")), Stream.of(source)).toArray());
        assertThat(result.exitCode()).as(result.err()).isZero();
        return result.out();
    }

    private static Picture ofCommands(String... source) throws IOException {
        List<JsonNode> incidents = new ArrayList<>();
        for (String node : List.of("cn01", "cn02", "cn03", "cn04")) {
            JSON.readTree(run("node --format=json " + node, source))
                    .at("/clusters/0/past")
                    .forEach(incidents::add);
        }
        return ofJson(
                JSON.readTree(run("status --format=json", source)),
                incidents.stream(),
                JSON.readTree(run("report --format=json", source)));
    }

    private static Picture ofJson(JsonNode status, Stream<JsonNode> incidents, JsonNode review) {
        return new Picture(
                nodes(status),
                incidents.map(incident -> incident.get("id").asText()),
                review.at("/period/lost_time/faults/node_hours").asDouble());
    }

    private static Picture ofPage(JsonNode out, List<JsonNode> rows, JsonNode review) {
        return new Picture(
                nodes(out),
                rows.stream().map(row -> row.get("id").asText()),
                review.at("/tables/totals/0/value").asDouble());
    }

    private static Stream<String> nodes(JsonNode status) {
        return status.get("groups")
                .valueStream()
                .flatMap(group -> group.get("nodes").valueStream())
                .map(node -> node.get("node").asText() + " " + node.get("state").asText() + " "
                        + node.get("reason").asText().replace("\"", ""));
    }

    private static Picture ofCsv(String csv) {
        List<NamedCsvRecord> rows =
                CsvReader.builder().ofNamedCsvRecord(csv).stream().toList();
        return new Picture(
                rows.stream()
                        .filter(row -> !row.getField("state_now").isEmpty())
                        .map(row -> row.getField("nodes") + " " + row.getField("state_now") + " "
                                + row.getField("reason_now")),
                rows.stream().map(row -> row.getField("id")),
                rows.stream()
                        .mapToDouble(row -> Double.parseDouble(row.getField("fault_node_hours")))
                        .sum());
    }
}
