package io.slurmcoroner.cli.notes;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.at;
import static io.slurmcoroner.connectors.support.HandBuilt.back;
import static io.slurmcoroner.connectors.support.HandBuilt.fault;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.noted;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;
import static io.slurmcoroner.connectors.support.HandBuilt.superseded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.notes.NoteTopic;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.input.notes.OperatorNote.Verb;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class NoteCommandsTest {
    private final Kafka kafka = TestBroker.fresh();

    @TempDir
    Path folder;

    @BeforeEach
    void aClusterWithAPast() {
        TopicSetup.ensure(
                kafka,
                TopicSetup.service(kafka.topics(), 1).stream()
                        .filter(topic -> topic.name().endsWith("incidents"))
                        .toList());
        publish(
                superseded(hang("first-id", "cn01", START), "hang"),
                hang("hang", "cn01", START),
                fault("down", "cn01", at(5)),
                back(fault("older", "cn02", START), at(1)),
                back(fault("newer", "cn02", at(9)), at(10)),
                hang("wrong", "cn03", START).setStatus(Status.withdrawn),
                storm("storm", START));
    }

    private void publish(Incident.Builder... revisions) {
        try (var producer = kafka.producer(Map.of())) {
            for (Incident.Builder each : revisions) {
                var record = new ProducerRecord<>(
                        kafka.topics().incidents(),
                        each.getId().getBytes(StandardCharsets.UTF_8),
                        Codec.INCIDENTS.encode(each.build()));
                assertThat(producer.send(record)).succeedsWithin(Duration.ofMinutes(1));
            }
        }
    }

    private Coroner.Result call(String line) {
        Path settings = TestBroker.settingsFile(kafka, folder, "timezone = UTC");
        return Coroner.run(Stream.concat(Pattern.compile(" ").splitAsStream(line), Stream.of("--config", settings))
                .toArray());
    }

    private List<OperatorNote> notes() {
        return new NoteTopic(kafka).read(problem -> fail(problem));
    }

    @Test
    void aNodeStandsForItsOpenIncidentsAndEachNoteSaysWhoAndWhen() {
        long before = System.currentTimeMillis();
        assertThat(call("ack cn01 on it --by ana --wait 0").out().lines())
                .containsExactly("Acknowledged hang: cn01 drained", "Acknowledged down: cn01 went down");
        assertThat(notes()).hasSize(2).last().satisfies(note -> {
            assertThat(note)
                    .isEqualTo(new OperatorNote(
                            "lab", note.at(), "ana", Verb.ACK, "on it", "down", at(5).toEpochMilli(), "cn01", null));
            assertThat(note.at()).isBetween(before, System.currentTimeMillis());
        });
    }

    @Test
    void aSupersededIdAStormAndANodeThatIsBackAreFound() {
        call("close first-id --wait 0");
        call("note storm the switch --wait 0");
        assertThat(call("ack cn02 --wait 0").out()).contains("newer, which is resolved");
        assertThat(notes())
                .extracting(OperatorNote::verb, OperatorNote::incident, OperatorNote::nodes)
                .containsExactly(
                        tuple(Verb.CLOSE, "hang", "cn01"),
                        tuple(Verb.NOTE, "storm", null),
                        tuple(Verb.ACK, "newer", "cn02"));
    }

    @Test
    void itWarnsUnlessTheIncidentComesToShowTheNote() {
        assertThat(call("ack hang --wait 200ms").err()).contains("no effect until `coroner run` has read it");

        var asked = CompletableFuture.supplyAsync(() -> call("ack down --wait 2m"));
        await().atMost(Duration.ofMinutes(1)).until(() -> notes().size() == 2);
        publish(noted(
                fault("down", "cn01", at(5)),
                "ack",
                Instant.ofEpochMilli(notes().get(1).at())));
        assertThat(asked.join().err()).isEmpty();
    }

    @Test
    void aNodeOfTwoClustersNeedsItsCluster() {
        publish(hang("elsewhere", "cn01", START).setCluster("gpu"));
        assertThat(call("ack cn01").err()).contains("(gpu, lab); give --cluster");
        assertThat(call("silence cn01 --for 1h").err()).contains("(gpu, lab); give --cluster");
        call("ack cn01 --cluster GPU --wait 0");
        call("silence cn01 --for 1h --cluster GPU");
        assertThat(notes()).extracting(OperatorNote::cluster).containsExactly("gpu", "gpu");
    }

    @Test
    void aSilenceIsListedAndCanBeEndedOnSomeOfItsNodes() {
        assertThat(call("silence --list").out()).isEqualToIgnoringNewLines("No silences.");
        Coroner.Result set = call("silence cn[01-04] --for 4h new switch --by ana");
        assertThat(set.out()).matches("Silenced cn\\[01-04] of lab from .* UTC until .* UTC, by ana: new switch\\n");
        assertThat(set.err()).isEmpty();
        assertThat(notes().get(0).until() - notes().get(0).at())
                .isEqualTo(Duration.ofHours(4).toMillis());

        assertThat(call("silence --end cn[03-09]").out()).contains("Ended the silence on cn[03-04] of lab");
        assertThat(call("silence --list").out()).hasLineCount(1).startsWith("cn[01-02] of lab from");
    }

    @Test
    void aSilenceOfNodesThatNoIncidentNamesSaysThatItCouldNotCheckThem() {
        assertThat(call("silence cn1 --for 1h").err()).contains("the names could not be checked");
        assertThat(notes()).extracting(OperatorNote::nodes).containsExactly("cn1");
    }

    @Test
    void aWrongCallNamesItsCauseAndWritesNothing() {
        Map<String, String> causes = Map.ofEntries(
                Map.entry("ack cn99", "no incident has the id or the node cn99"),
                Map.entry("ack wrong", "was withdrawn"),
                Map.entry("ack cn[01-02]", "is a host list"),
                Map.entry("close cn02", "newer is resolved already"),
                Map.entry("note cn01", "needs a text"),
                Map.entry("note hang " + "x".repeat(2001), "at most 2000 characters"),
                Map.entry("silence cn01", "give HOSTLIST --for 4h"),
                Map.entry("silence cn01 --for 4", "add a unit, such as 4h"),
                Map.entry("silence cn01 --for 999d", "a year at most"),
                Map.entry("silence cn[01 --for 1h", "a bracket is not closed"),
                Map.entry("silence ALL --for 1h", "only Slurm knows"),
                Map.entry("silence cn01 --end", "no silence covers cn01"));
        causes.forEach((line, cause) -> {
            Coroner.Result result = call(line);
            assertThat(result.err()).as(line).contains(cause);
            assertThat(result.exitCode()).as(line).isPositive();
        });
        assertThat(notes()).isEmpty();
    }
}
