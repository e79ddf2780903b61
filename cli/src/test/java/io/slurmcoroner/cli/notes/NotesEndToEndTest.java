package io.slurmcoroner.cli.notes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.SearchProcess;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.connectors.support.WebhookReceiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What operators say, from the command through the real service to a real search server and the audit. */
@Tag("server")
class NotesEndToEndTest {
    private final Kafka kafka = TestBroker.fresh();

    @TempDir
    Path folder;

    private Path settings;

    @Test
    void notesReachTheIncidentTheIndexAndTheAuditAndSurviveACrashAndARebuild() throws Exception {
        try (SearchProcess search = new SearchProcess("opensearch", Path.of("target"));
                WebhookReceiver pager = new WebhookReceiver()) {

            settings = TestBroker.settingsFile(
                    kafka,
                    folder,
                    "partitions = 1",
                    "cluster = hpc",
                    "timezone = UTC",
                    "storm.nodes = 10",
                    "index.url = http://127.0.0.1:" + search.port(),
                    "respond.hold = 0",
                    "respond.wait = 0",
                    "respond.webhook = " + pager.address());
            Map<String, String> said = new TreeMap<>(Map.of(
                    "cn01", "open [ack by ann: on my way, note by bob: needs a DIMM]",
                    "cn02", "resolved [close by ann: retired]",
                    "cn03", "open silenced []"));

            try (Child run = Child.service(folder, settings);
                    Child respond = Child.watched(folder, "respond", "--config", settings)) {
                search.launch();
                call("silence", "cn[03-04]", "--for=4h", "--by=cat", "new switch");
                loseContactWith("cn01", "cn02", "cn03");
                respond.eventually(() -> assertThat(pager.posts).hasSize(2));
                call("ack", "cn01", "--by=ann", "on my way");
                call("note", "cn01", "--by=bob", "needs a DIMM");
                call("close", "cn02", "--by=ann", "retired");
                awaitEverywhere(run, said);

                respond.eventually(() -> assertThat(pager.posts)
                        .extracting(post -> post.get("page").asText() + " "
                                + post.get("status").asText())
                        .containsExactlyInAnyOrder(
                                "page/hpc/node/cn01 firing",
                                "page/hpc/node/cn02 firing",
                                "page/hpc/node/cn02 resolved"));
                assertThat(call("respond", "--audit"))
                        .containsPattern("cn01 ack .*ann.*on my way")
                        .containsPattern("cn01 note .*bob.*needs a DIMM")
                        .containsPattern("cn02 close .*ann.*retired")
                        .containsPattern("silence.*cat.*new switch");
            }

            // Each step revises cn01 and opens an outage on a silenced node, which only a service that remembers gets
            // right.
            try (Child afterCrash = Child.service(folder, settings)) {

                call("note", "cn01", "--by=bob", "ordered");
                loseContactWith("cn04");
                said.put("cn01", "open [ack by ann: on my way, note by bob: needs a DIMM, note by bob: ordered]");
                said.put("cn04", "open silenced []");
                awaitEverywhere(afterCrash, said);
                assertThat(afterCrash.terminate()).isZero();
            }

            long revision = revisionOf("cn02");
            Files.writeString(settings, Files.readString(settings).replace("-coroner", "-rebuilt"));
            try (Child rebuilt = Child.service(folder, settings)) {
                rebuilt.eventually(() -> assertThat(revisionOf("cn02")).isGreaterThan(revision));
                call("silence", "cn04", "--end");
                said.put("cn04", "open []");
                awaitEverywhere(rebuilt, said);
            }
        }
    }

    private void awaitEverywhere(Child service, Map<String, String> expected) {
        service.eventually(() ->
                assertThat(byNode(call("tail", "--latest", "--format=json"))).isEqualTo(expected));
        service.eventually(
                () -> assertThat(byNode(call("search", "--format=json"))).isEqualTo(expected));
    }

    private long revisionOf(String node) throws IOException {
        return records(call("tail", "--latest", "--format=json", "--nodes", node))
                .get(0)
                .get("revision")
                .asLong();
    }

    private static Map<String, String> byNode(String jsonLines) throws IOException {
        Map<String, String> states = new TreeMap<>();
        for (JsonNode incident : records(jsonLines)) {
            List<String> notes = incident.get("notes")
                    .valueStream()
                    .map(note -> "%s by %s: %s"
                            .formatted(
                                    note.get("kind").asText(),
                                    note.get("by").asText(),
                                    note.get("text").asText()))
                    .toList();
            String planned =
                    incident.hasNonNull("planned") ? incident.get("planned").asText() + " " : "";
            states.put(incident.get("hostlist").asText(), incident.get("status").asText() + " " + planned + notes);
        }
        return states;
    }

    private static List<JsonNode> records(String jsonLines) throws IOException {
        try (MappingIterator<JsonNode> records =
                new ObjectMapper().readerFor(JsonNode.class).readValues(jsonLines)) {
            return records.readAll();
        }
    }

    private void loseContactWith(String... nodes) throws IOException {
        String now = DateTimeFormatter.ofPattern("'['uuuu-MM-dd'T'HH:mm:ss.SSS'] '")
                .format(LocalDateTime.now(ZoneOffset.UTC));
        Path log = Files.write(
                Files.createTempDirectory(folder, "logs").resolve("slurmctld.log"),
                Stream.of(nodes)
                        .map(node -> now + "error: Nodes " + node + " not responding, setting DOWN")
                        .toList());
        call("ship", "--live", log.toString());
    }

    private String call(String... words) {
        Coroner.Result result = Coroner.run(
                Stream.concat(Stream.of(words), Stream.of("--config", settings)).toArray());
        assertThat(result.exitCode()).as(result.err()).isZero();
        return result.out();
    }
}
