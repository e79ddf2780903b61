package io.slurmcoroner.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.slurmcoroner.cli.support.HandFilledTopics;
import io.slurmcoroner.cli.support.Serving;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.Topics;
import io.slurmcoroner.views.support.Browser;
import io.slurmcoroner.views.support.Examples;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The live view in a real browser, on a real broker. */
@Tag("server")
class LiveViewTest {
    private static Browser browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBrowser() {
        browser = Browser.shared();
    }

    @AfterEach
    void leave() {
        browser.leave();
    }

    private static double top(String selector) {
        return browser.evaluate("document.querySelector('" + selector + "').getBoundingClientRect().top")
                .asDouble();
    }

    @Test
    void changesArriveWithNoReloadAndDoNotMoveWhatIsBeingRead() throws Exception {
        Instant now = Instant.now();
        try (HandFilledTopics topics = new HandFilledTopics(folder);
                Serving serving = new Serving("--config", topics.settings())) {
            IntStream.range(10, 34).forEach(i -> topics.publish(Examples.hang("cn" + i, i, now.minusSeconds(60L * i))));
            browser.open(serving.link() + "#/incidents", 1280, "light");
            browser.awaitText("h1", "24 incidents");
            browser.awaitText("#alarms", "The service is not running");
            String read = "[data-key=hang-cn25-25]";
            browser.evaluate("void document.querySelector('" + read + "').focus()");
            browser.evaluate("void getSelection().selectAllChildren(document.querySelector('" + read + " .sentence'))");
            double before = top(read);

            Incident hostile = Examples.drain("gpu1", Examples.HOSTILE, now, null);
            hostile.setId("lab:gpu1:outage:1");
            topics.publish(hostile);

            browser.awaitText(".row", Examples.HOSTILE);
            assertThat(top(read)).isCloseTo(before, within(1.0));
            assertThat(browser.texts(".row:focus").get(0)).contains("cn25 drained");
            assertThat(browser.evaluate("getSelection().toString()").asText()).startsWith("cn25 drained");
            assertThat(browser.texts("img")).isEmpty();
            assertThat(browser.requests())
                    .allMatch(address -> address.startsWith(serving.url()))
                    .containsOnlyOnce(serving.link());

            browser.open(serving.url() + "#/incident/lab%3Agpu1%3Aoutage%3A1", 1280, "light");
            browser.awaitText(".respond", "coroner ack lab:gpu1:outage:1");
            hostile.setNotes(List.of(new Note(now, "bob", NoteKind.ack, Examples.HOSTILE)));
            topics.publish(hostile);

            browser.awaitText(".notes", "Acknowledged by bob");
            assertThat(browser.texts(".notes").get(0)).contains(Examples.HOSTILE);

            topics.publish(Examples.cleanKill(25, Duration.ofSeconds(90)));
            browser.visit("#/job/25");
            browser.awaitText(".verdict", "Job 25 was cancelled");
            assertThat(browser.console()).isEmpty();
        }
    }

    @Test
    void itSaysWhenTheBrokerGoesAwayGoesOnWhenItIsBackAndSaysWhenItsServerIsGone() throws Exception {
        int port = EmbeddedBroker.freePort(0);
        Kafka kafka = new Kafka("127.0.0.1:" + port, Map.of(), new Topics("slurm"));
        EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("broker"), port);
        try (HandFilledTopics topics = new HandFilledTopics(kafka, folder)) {
            try (Serving serving = new Serving("--config", topics.settings())) {
                topics.publish(Examples.hang("cn01", 4101, Instant.now().minusSeconds(600)));
                browser.open(serving.link(), 1280, "light");
                browser.awaitText(".line", "cn01");

                broker.close();
                browser.awaitText("#alarms", "Kafka at 127.0.0.1:" + port + " has not answered since");
                assertThat(browser.texts("h1")).containsExactly("1 node out when last heard of");

                broker = EmbeddedBroker.start(folder.resolve("broker"), port);
                topics.publish(Examples.hang("cn02", 4102, Instant.now().minusSeconds(300)));
                browser.awaitText(".hosts", "cn[01-02]");
                assertThat(browser.texts("[data-action=copy]"))
                        .as("with no service running")
                        .isEmpty();
                browser.awaitTexts(
                        "#alarms", alarms -> assertThat(alarms.get(0)).doesNotContain("Kafka at"));
            }
            browser.awaitText("#alarms", "This page lost its server");
            assertThat(browser.texts(".line")).hasSize(2);
        } finally {
            broker.close();
        }
    }

    @Test
    void whenKafkaComesBackEmptyItStartsAfresh() throws Exception {
        int port = EmbeddedBroker.freePort(0);
        Kafka kafka = new Kafka("127.0.0.1:" + port, Map.of(), new Topics("slurm"));
        EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("broker"), port);
        Path settings;
        // Closed at once, since its producer would make the topic again by asking for it.
        try (HandFilledTopics topics = new HandFilledTopics(kafka, folder)) {
            topics.publish(Examples.hang("cn01", 4101, Instant.now()));
            settings = topics.settings();
        }
        try (Serving serving = new Serving("--config", settings)) {
            awaitNodesOut(serving, "cn01");

            broker.close();
            broker = EmbeddedBroker.start(folder.resolve("empty"), port);
            try (HandFilledTopics fresh = new HandFilledTopics(kafka, folder)) {
                fresh.publish(Examples.hang("cn02", 4102, Instant.now()));
                awaitNodesOut(serving, "cn02");
            }
        } finally {
            broker.close();
        }
    }

    private static void awaitNodesOut(Serving serving, String nodes) {
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertThat(serving.get("api/v1/status").findValuesAsText("hostlist"))
                        .containsExactly(nodes));
    }
}
