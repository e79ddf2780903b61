package io.slurmcoroner.connectors.support;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.DeadLetter;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.TimelineEntry;
import io.slurmcoroner.schemas.Timeouts;
import io.slurmcoroner.schemas.Topics;
import io.slurmcoroner.schemas.Trigger;
import io.slurmcoroner.schemas.TriggerKind;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Records made by hand, and a way to put them on the topics. */
public final class ResultRecords {
    public static final Instant START = Instant.parse("2026-03-05T10:15:00Z");

    static {
        // Avro's builders refuse the record classes until the codec has told it to trust them.
        requireNonNull(Codec.INCIDENTS);
    }

    private ResultRecords() {}

    public static Incident.Builder incident(String id, long revision) {
        return Incident.newBuilder()
                .setId(id)
                .setRevision(revision)
                .setKind(IncidentKind.unkillable_step)
                .setStatus(Status.open)
                .setSeverity(Severity.warning)
                .setConfidence(Confidence.confirmed)
                .setCluster("lab")
                .setNodes(List.of("cn01"))
                .setNodeCount(1)
                .setHostlist("cn01")
                .setStartedAt(START)
                .setTimeouts(new Timeouts(30L, true, 60L, true))
                .setSummary("revision " + revision + " of " + id);
    }

    public static KillRecord.Builder kill(String id, long revision) {
        return KillRecord.newBuilder()
                .setId(id)
                .setRevision(revision)
                .setStatus(Status.resolved)
                .setCluster("lab")
                .setJob(Job.newBuilder().setId(7).setDisplayId("7").build())
                .setTrigger(Trigger.newBuilder()
                        .setKind(TriggerKind.cancel)
                        .setAt(START)
                        .build())
                .setTimeouts(new Timeouts(30L, true, 60L, true))
                .setSummary("revision " + revision + " of " + id);
    }

    public static Outage outage(String id, ReasonClass reason, int hours) {
        return Outage.newBuilder()
                .setId(id)
                .setState(OutageState.drain)
                .setReasonClass(reason)
                .setStartedAt(START)
                .setEndedAt(START.plus(Duration.ofHours(hours)))
                .build();
    }

    /** A GPU node that is still out, with a reason, a note, an explanation and an error nearby. */
    public static Incident.Builder explained(String id) {
        return incident(id, 1)
                .setKind(IncidentKind.node_outage)
                .setOutage(Outage.newBuilder(outage(id, ReasonClass.prolog, 0))
                        .setEndedAt(null)
                        .setOpen(true)
                        .build())
                .setCurrent(new Current(OutageState.drain, "vendor ticket", "root", START, START, ReasonClass.other))
                .setNotes(List.of(new Note(START, "ada", NoteKind.ack, "swapping the disk")))
                .setExplanations(
                        List.of(new Explanation("disk_full", "The spool is full", null, line("No space left"))))
                .setNearby(List.of(line("error: cannot create a folder")))
                .setGpus(4);
    }

    public static TimelineEntry line(String text) {
        return TimelineEntry.newBuilder()
                .setAt(START)
                .setSource("slurmd")
                .setHost("cn01")
                .setLine(text)
                .build();
    }

    /** Fresh topics. */
    public static Kafka topics() {
        Kafka kafka = TestBroker.fresh();
        TopicSetup.ensure(kafka, TopicSetup.service(kafka.topics(), 1));
        return kafka;
    }

    public static void publish(Kafka kafka, Incident.Builder... incidents) {
        publish(kafka, Stream.of(incidents).map(Incident.Builder::build).toList(), List.of());
    }

    public static void publish(Kafka kafka, List<Incident> incidents, List<KillRecord> kills) {
        Topics topics = kafka.topics();
        try (var producer = kafka.producer(Map.of())) {
            var sent = Stream.concat(
                            incidents.stream()
                                    .map(each -> keyed(topics.incidents(), each.getId(), Codec.INCIDENTS.encode(each))),
                            kills.stream().map(each -> keyed(topics.kills(), each.getId(), Codec.KILLS.encode(each))))
                    .map(producer::send)
                    .toList();
            assertThat(sent).allSatisfy(Future::get);
        }
    }

    public static ProducerRecord<byte[], byte[]> keyed(String topic, String key, byte[] value) {
        return new ProducerRecord<>(topic, key.getBytes(StandardCharsets.UTF_8), value);
    }

    /** The reason of each dead letter, by key. */
    public static Map<String, String> deadLetters(Kafka kafka) {
        Map<String, String> reasons = new HashMap<>();
        try (TopicReader reader = new TopicReader(kafka, kafka.topics().deadLetters())) {
            reader.readToEnd(record -> reasons.put(
                    new String(record.key(), StandardCharsets.UTF_8),
                    new String(record.headers().lastHeader(DeadLetter.REASON).value(), StandardCharsets.UTF_8)));
        }
        return reasons;
    }
}
