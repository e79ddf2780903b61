package io.slurmcoroner.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.HandBuilt;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.connectors.support.WebhookReceiver;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.respond.decide.ResponsePolicy;
import io.slurmcoroner.respond.output.AlertTiming;
import io.slurmcoroner.respond.output.PageText;
import io.slurmcoroner.respond.output.SiteCommand;
import io.slurmcoroner.respond.output.Webhook;
import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.respond.state.AuditRecord;
import io.slurmcoroner.respond.state.Guard;
import io.slurmcoroner.respond.state.Latch;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.respond.store.ResponderNotices;
import io.slurmcoroner.respond.store.ResponderTopics;
import io.slurmcoroner.respond.store.StateWriter;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The responder's topics on a real broker. */
@Tag("server")
class StoredStateTest {
    private static final Duration PATIENT = Duration.ofMinutes(2);
    private static final String STORM = "hpc:storm:health_check:20261229T032000Z";

    private final Kafka kafka = TestBroker.fresh();
    private final ResponderTopics topics = ResponderTopics.of(kafka, Optional.empty());
    private final List<AuditRecord> audits = new CopyOnWriteArrayList<>();
    private final AtomicBoolean stop = new AtomicBoolean();

    @BeforeEach
    void createTopics() {
        TopicSetup.ensure(kafka, topics.wanted());
    }

    @AfterEach
    void stopResponder() {
        stop.set(true);
    }

    private Responder responder(URI webhook, Clock clock) {
        var outputs = new Outputs(
                List.of(),
                new AlertTiming(PATIENT, PATIENT),
                Optional.of(webhook),
                Webhook.BodyFormat.JSON,
                PATIENT,
                new PageText(Optional.empty()),
                Map.of("resume", new SiteCommand(List.of("/bin/true"), PATIENT)));
        ResponsePolicy policy =
                new TestPolicy().noHold().commands("resume").armed().build();
        return new Responder(
                topics,
                policy,
                (cluster, now) -> Optional.empty(),
                outputs,
                clock,
                new SimpleMeterRegistry(),
                audits::add);
    }

    private void send(String topic, List<Map.Entry<String, byte[]>> records) {
        TopicSetup.ensure(kafka, TopicSetup.service(kafka.topics(), 1));
        try (var producer = kafka.producer(Map.of())) {
            records.forEach(record -> assertThat(producer.send(new ProducerRecord<>(
                            topic, record.getKey().getBytes(StandardCharsets.UTF_8), record.getValue())))
                    .succeedsWithin(PATIENT));
        }
    }

    private void publish(Stream<Incident.Builder> revisions) {
        send(
                kafka.topics().incidents(),
                revisions
                        .map(each -> Map.entry(each.getId(), Codec.INCIDENTS.encode(each.build())))
                        .toList());
    }

    /** A topic's keys and values, as kcat read them after release 0.1.0 had run. */
    private static List<Map.Entry<String, byte[]>> released(String file, Function<String, byte[]> value)
            throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/responder-0.1.0", file)).stream()
                .map(line -> line.split("\t", 2))
                .map(fields -> Map.entry(fields[0], value.apply(fields[1])))
                .toList();
    }

    /** 0.1.0 had paged for cn01 and run its resume, had cleared cn02, and had paged and latched for a storm. */
    @Test
    void thePagesAndTheLatchOfTheFirstReleaseAreNeitherRepeatedNorForgotten() throws Exception {
        var stored = released("incidents.tsv", Base64.getDecoder()::decode);
        send(topics.stateTopic(), released("state.tsv", text -> text.getBytes(StandardCharsets.UTF_8)));
        send(kafka.topics().incidents(), stored);
        Map<String, Incident.Builder> incidents = new LinkedHashMap<>();
        stored.forEach(record ->
                incidents.put(record.getKey(), Incident.newBuilder(Codec.INCIDENTS.decode(record.getValue()))));
        Instant later = Instant.parse("2026-12-29T03:45:00Z");

        try (WebhookReceiver pager = new WebhookReceiver()) {
            Clock clock = Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), later));
            Responder responder = responder(pager.address(), clock);
            var running = CompletableFuture.runAsync(() -> responder.run(stop::get), work -> new Thread(work).start());
            // The upgraded service fills in the new fields, and then there is news.
            publish(incidents.values().stream()
                    .map(each -> each.setRevision(each.getRevision() + 1).setFaultAt(each.getStartedAt())));
            publish(Stream.of(hang("new", "cn09", later).setCluster("hpc")));
            await().atMost(PATIENT).until(() -> !pager.posts.isEmpty());
            publish(incidents.values().stream().map(HandBuilt::resolved));
            await().atMost(PATIENT).until(() -> pager.posts.size() >= 3);
            stop.set(true);
            assertThat(running).succeedsWithin(PATIENT);

            assertThat(pager.posts)
                    .extracting(post ->
                            post.get("page").asText() + " " + post.get("status").asText())
                    .containsExactlyInAnyOrder(
                            "page/hpc/node/cn09 firing",
                            "page/hpc/node/cn01 resolved",
                            "page/hpc/storm/" + STORM + " resolved");
        }
        assertThat(audits)
                .filteredOn(audit -> "cn09".equals(audit.node()))
                .extracting(AuditRecord::guard)
                .contains(Guard.LATCH);
        assertThat(audits).extracting(AuditRecord::event).doesNotContain("started", "latched");
        assertThat(ResponderNotices.read(kafka, cluster -> true))
                .singleElement()
                .asString()
                .contains("latched by storm " + STORM, "--lift-latch hpc");
        assertThat(topics.lift("hpc", "ana", later)).map(Latch::lastStorm).contains(STORM);
        assertThat(ResponderNotices.read(kafka, cluster -> true)).isEmpty();
    }

    @Test
    void aResponderThatHasBeenReplacedCannotRecordAnIntent() {
        var intent = new StateChanges();
        intent.put(new Attempt("a", "resume", "lab", "cn01", Attempt.Outcome.STARTED, null, 1, START));
        try (StateWriter old = new StateWriter(topics);
                StateWriter successor = new StateWriter(topics)) {
            assertThatThrownBy(() -> old.commit(intent)).isInstanceOf(KafkaException.class);
            successor.commit(intent);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"format\":\"latch/2\"}", "{\"format\":\"page/1\"}", ""})
    void stateThatIsDamagedOrOfALaterReleaseStopsTheResponder(String entry) throws IOException {
        send(topics.stateTopic(), List.of(Map.entry("key", entry.getBytes(StandardCharsets.UTF_8))));
        try (WebhookReceiver pager = new WebhookReceiver()) {
            assertThatThrownBy(
                            () -> responder(pager.address(), Clock.systemUTC()).run(stop::get))
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining("offset 0 is damaged or of a later release");
        }
    }
}
