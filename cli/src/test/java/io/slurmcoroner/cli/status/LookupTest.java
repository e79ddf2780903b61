package io.slurmcoroner.cli.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.lookup.Listed;
import io.slurmcoroner.connectors.lookup.Lookup;
import io.slurmcoroner.connectors.lookup.LookupTerms;
import io.slurmcoroner.connectors.lookup.LookupWriter;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.model.Chronology;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The daily commands give the same answers through the lookup topic as from the whole past. */
@Tag("server")
class LookupTest {
    private static final int PAST = 400;

    private final Kafka kafka = TestBroker.fresh();
    private final KafkaProducer<byte[], byte[]> producer = kafka.producer(Map.of());

    @BeforeEach
    void createTopics() {
        TopicSetup.ensure(kafka, TopicSetup.service(kafka.topics(), 1));
    }

    @AfterEach
    void close() {
        producer.close();
    }

    /** What is asked about comes first, and is buried under a long past. */
    private static Story story() {
        Story story = new Story()
                .start(0, 7, "a[1-2]")
                .controller(600, "Killing JobId=7 on failed node a2")
                .controller(600, "error: Nodes a2 not responding, setting DOWN")
                .start(5000, 8, "b1")
                .controller(5600, "_job_complete: JobId=8 WEXITSTATUS 1")
                .drain(5601, "b1", "NHC: check 7 failed")
                .controller(9000, "sched: Allocate JobId=20_3(23) NodeList=c1 #CPUs=1 Partition=batch")
                .controller(9100, "_slurm_rpc_kill_job: REQUEST_KILL_JOB JobId=20_3 uid 1001")
                .controller(9200, "cleanup_completing: JobId=20_3(23) completion process took 100 seconds");
        Stream.of("s1", "s2", "s3", "s4", "s5", "s6").forEach(node -> story.drain(15_000, node, "Kill task failed"));
        for (int each = 0; each < PAST; each++) {
            double at = 20_000 + 4000 * each;
            story.start(at, 100 + each, "c1")
                    .request(at + 100, 100 + each, 2000 + each)
                    .drain(at, "p" + each % 50, "fan")
                    .controller(at + 500, "update_node: node p" + each % 50 + " state set to IDLE");
            if (each % 100 == 0) {
                story.controller(
                        at + 200, "cleanup_completing: JobId=" + (100 + each) + " completion process took 100 seconds");
            }
        }
        return story;
    }

    private void send(String topic, String key, byte[] value) {
        var unused = producer.send(new ProducerRecord<>(topic, key.getBytes(StandardCharsets.UTF_8), value));
    }

    private void publish(List<Incident> incidents) {
        incidents.forEach(each -> send(kafka.topics().incidents(), each.getId(), Codec.INCIDENTS.encode(each)));
        producer.flush();
    }

    private List<String> found(Listed listed, String term) {
        List<String> keys = new ArrayList<>();
        try (Lookup lookup = new Lookup(kafka, listed)) {
            lookup.find(Set.of(term), record -> keys.add(new String(record.key(), StandardCharsets.UTF_8)));
        }
        return keys;
    }

    private void list(Listed listed) {
        try (LookupWriter unused = listed == Listed.KILLS
                ? LookupWriter.ofKills(kafka)
                : LookupWriter.ofIncidents(kafka, Chronology::first, Chronology::last)) {
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> found(listed, "nothing").size() <= 128);
        }
    }

    @Test
    void theAnswersAreThoseFromTheWholePast(@TempDir Path folder) {
        Story story = story();
        List<Incident> incidents = story.incidents();
        // The storm is over, though its members are still out.
        incidents.stream()
                .filter(each -> each.getKind() == IncidentKind.storm)
                .forEach(storm -> storm.setStatus(Status.resolved));
        send(kafka.topics().incidents(), "rubbish", new byte[] {1, 2, 3});
        publish(incidents);
        story.kills().forEach(kill -> send(kafka.topics().kills(), kill.getId(), Codec.KILLS.encode(kill)));
        producer.flush();
        String config = "--config=" + TestBroker.settingsFile(kafka, folder, "timezone = UTC");
        List<String> commands = List.of(
                "status",
                "node p7",
                "node s1",
                "why 7",
                "why 8",
                "why 20_3",
                "why 23",
                "show " + incidents.get(0).getId(),
                "ack b1 --wait=0",
                "ack p7 --wait=0");
        List<Coroner.Result> whole = run(commands, config);
        assertThat(whole).extracting(Coroner.Result::exitCode).containsOnly(0);
        assertThat(whole.get(0).out()).contains("s[1-6]", "1 record could not be read");

        list(Listed.INCIDENTS);
        list(Listed.KILLS);

        List<Coroner.Result> looked = run(commands, config);
        for (int at = 0; at < commands.size(); at++) {
            assertThat(looked.get(at)).as(commands.get(at)).isEqualTo(whole.get(at));
        }
    }

    private static List<Coroner.Result> run(List<String> commands, String config) {
        return commands.stream()
                .map(command -> Coroner.run((Object[]) (command + " " + config).split(" ", -1)))
                .toList();
    }

    @Test
    void whatALaterRevisionHasClosedOrATombstoneHasErasedIsNotRead() {
        List<Incident> incidents = story().incidents();
        List<Incident> open = incidents.stream()
                .filter(each -> each.getStatus() == Status.open)
                .toList();
        publish(open);
        open.get(0).setStatus(Status.resolved);
        publish(open.subList(0, 1));
        send(kafka.topics().incidents(), open.get(1).getId(), null);
        publish(incidents.stream().filter(each -> !open.contains(each)).toList());
        list(Listed.INCIDENTS);

        assertThat(found(Listed.INCIDENTS, LookupTerms.OPEN))
                .contains(open.get(2).getId())
                .doesNotContain(open.get(0).getId(), open.get(1).getId());
    }

    @Test
    void theListingsOfATopicThatWasMadeAgainAreNotBelieved() throws Exception {
        List<Incident> incidents = story().incidents();
        publish(incidents);
        list(Listed.INCIDENTS);
        try (Admin admin = kafka.admin()) {
            admin.deleteTopics(List.of(kafka.topics().incidents())).all().get();
        }
        await().until(() -> !kafka.has(kafka.topics().incidents()));
        createTopics();
        try (var again = kafka.producer(Map.of())) {
            for (Incident each : incidents) {
                each.setStatus(Status.open);
                var unused = again.send(new ProducerRecord<>(
                        kafka.topics().incidents(),
                        each.getId().getBytes(StandardCharsets.UTF_8),
                        Codec.INCIDENTS.encode(each)));
            }
        }

        assertThat(found(Listed.INCIDENTS, LookupTerms.OPEN)).hasSameSizeAs(incidents);
        list(Listed.INCIDENTS);
        assertThat(found(Listed.INCIDENTS, LookupTerms.OPEN)).hasSameSizeAs(incidents);
    }
}
