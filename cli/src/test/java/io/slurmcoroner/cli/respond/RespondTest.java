package io.slurmcoroner.cli.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.START;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.resolved;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.slurmcoroner.cli.settings.RespondSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.support.TestBroker;
import io.slurmcoroner.connectors.support.WebhookReceiver;
import io.slurmcoroner.respond.decide.PageTiming;
import io.slurmcoroner.respond.decide.ResponsePolicy;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.respond.store.ResponderTopics;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Status;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("server")
class RespondTest {
    private final Instant now = Instant.now();

    @TempDir
    Path folder;

    private ResponderProcesses armed(String more) {
        return new ResponderProcesses(
                folder,
                "respond.hold = 0",
                "respond.wait = 0",
                "respond.dry-run = false",
                "respond.command.resume = /bin/sh " + folder.resolve("command"),
                more);
    }

    private void command(String script) throws IOException {
        Files.writeString(folder.resolve("command"), "cd '" + folder + "'\n" + script);
    }

    @Test
    void aStandbyTakesOverAfterACrashAndRepeatsNothing() throws Exception {
        // The first run lasts until its responder has been killed.
        command("cat >>ran; while [ ! -e go ] && [ -e command ]; do sleep 1; done");
        Path ran = folder.resolve("ran");
        try (WebhookReceiver pager = new WebhookReceiver();
                ResponderProcesses site = armed("respond.webhook = " + pager.address())) {
            site.send("rubbish", new byte[] {1, 2, 3});
            site.publish(hang("a", "cn01", now));
            Process first = site.start();
            await().atMost(ResponderProcesses.PATIENT).until(() -> Files.exists(ran) && pager.posts.size() == 1);
            Process second = site.start();
            site.awaitLog(second, "Standing by");
            site.publish(hang("b", "cn02", now));
            site.awaitLog(first, "cn02 paged");
            await().atMost(ResponderProcesses.PATIENT).until(() -> told(site) == 2);
            assertThat(site.log(second)).doesNotContain("In charge");

            first.destroyForcibly().waitFor();
            Files.createFile(folder.resolve("go"));
            site.awaitLog(second, "cn02 resume done");
            site.publish(resolved(hang("a", "cn01", now)));
            await().atMost(ResponderProcesses.PATIENT).until(() -> pager.posts.size() >= 3);
            site.stop(second);

            assertThat(Files.readAllLines(ran)).hasSize(2).doesNotHaveDuplicates();
            assertThat(pager.posts)
                    .extracting(post -> post.at("/incident/id").asText() + " "
                            + post.get("status").asText())
                    .containsExactly("a firing", "b firing", "a resolved");
            assertThat(site.call("--audit").out())
                    .containsSubsequence("cn01 resume started", "cn01 resume unknown", "cn02 resume done");
            List<Object> deadLetters = new ArrayList<>();
            try (TopicReader reader =
                    new TopicReader(site.kafka, site.kafka.topics().deadLetters())) {
                reader.readToEnd(deadLetters::add);
            }
            assertThat(deadLetters).hasSize(1);
        }
    }

    private static long told(ResponderProcesses site) {
        ResponderTopics topics = ResponderTopics.of(site.kafka, Optional.empty());
        try (TopicReader state = new TopicReader(site.kafka, topics.stateTopic())) {
            return topics.read(state).stream()
                    .filter(entry -> entry instanceof PageState page && page.told() == PageState.Phase.FIRING)
                    .count();
        }
    }

    @Test
    void aPersonLiftsTheLatchOfARunningResponder() throws Exception {
        command("true");
        try (ResponderProcesses site = armed("")) {
            Current drained =
                    new Current(OutageState.drain, "Kill task failed", null, now, now, ReasonClass.kill_failed);
            site.publish(storm("s", now), hang("a", "cn09", now).setCurrent(drained));
            Process responder = site.start();
            site.awaitLog(responder, "cn09 resume refused (latch)");
            assertThat(site.status()).contains("lab is latched");
            assertThat(site.call("--lift-latch", "other").err()).contains("other is not latched");
            assertThat(site.call("--lift-latch", "lab").exitCode()).isZero();
            site.awaitLog(responder, "cn09 resume done");
            assertThat(site.call("--audit").out()).containsSubsequence("lab latched s", "lab lifted s: by ");
        }
    }

    @Test
    void aReplayCountsWhatABackfillWouldHaveCausedLiveAndRunsNothing() throws Exception {
        command("touch ran");
        Instant day = START;
        Instant night = day.plus(Duration.ofHours(10));
        try (ResponderProcesses site = new ResponderProcesses(
                folder, "respond.dry-run = false", "respond.command.resume = /bin/sh " + folder.resolve("command"))) {
            site.publish(over(hang("a", "cn01", day), day.plusSeconds(700)));
            site.publish(over(hang("before", "cn01", day.minusSeconds(200_000)), day.minusSeconds(190_000)));
            site.publish(hang("wrong", "cn07", day).setStatus(Status.withdrawn));
            for (int number = 1; number <= 9; number++) {
                Incident.Builder member = hang("m" + number, "cn0" + number, night.plusSeconds(number));
                site.publish(over(member.setStormId("s"), night.plusSeconds(900)));
            }
            site.publish(over(storm("s", night), night.plusSeconds(900)));
            site.publish(over(hang("x", "gpu1", night.plusSeconds(100)), night.plusSeconds(500)));

            assertThat(site.call("--replay", "--since", "2026-03-05T00:00Z")
                            .out()
                            .lines())
                    .endsWith(
                            "not paged: 9 (in a storm 9)",
                            "incidents: 12",
                            "pages: 3 (node 2, storm or other 1)",
                            "actions: 1 (resume 1)",
                            "refusals: 1 (latch 1)",
                            "latches: 1 (lab 1)");
            assertThat(folder.resolve("ran")).doesNotExist();
        }
    }

    private static Incident.Builder over(Incident.Builder incident, Instant end) {
        return resolved(incident)
                .setHistorical(true)
                .setEndedAt(end)
                .setOverAt(end)
                .setLastEvidenceAt(end);
    }

    @Test
    void itWaitsForTheServicesTopicsAndSaysSo() throws Exception {
        Kafka kafka = TestBroker.fresh();
        try (WebhookReceiver pager = new WebhookReceiver();
                Child respond = Child.watched(
                        folder,
                        "respond",
                        "--config",
                        TestBroker.settingsFile(kafka, folder, "respond.webhook = " + pager.address()))) {
            respond.eventually(() -> assertThat(respond.output())
                    .contains("Waiting, as there is no topic " + kafka.topics().incidents()));
            assertThat(respond.get("/ready").statusCode()).isEqualTo(503);
            TopicSetup.ensure(kafka, TopicSetup.service(kafka.topics(), 1));
            respond.awaitReady();
            assertThat(respond.terminate()).isZero();
        }
    }

    @Test
    void filtersAndCommandsAreTakenAsPeopleTypeThem() throws IOException {
        Path settings = Files.writeString(
                folder.resolve("typed.conf"),
                "respond.cluster = Default\nrespond.command.resume = /bin/true # for now");
        Coroner.Result result = Coroner.run(
                "respond",
                "--replay",
                "--config",
                settings,
                "--kind",
                "unkillable-step",
                "--severity",
                "WARNING",
                Coroner.ROOT.resolve("samples/probe"));
        assertThat(result.out()).contains("pages: 1");
        assertThat(result.err()).doesNotContain("respond.");
        assertThat(RespondSettings.outputs(Settings.load(settings, Map.of(), Map.of()))
                        .commands()
                        .get("resume")
                        .words())
                .containsExactly("/bin/true");
        assertThat(Coroner.run("respond", "--kind", "drain").err())
                .contains("--kind", "choose from")
                .doesNotContain("--respond");
    }

    @Test
    void aReplayWarnsOfAClusterOrAProgramThatIsNotThere() throws IOException {
        Path settings = Files.writeString(
                folder.resolve("typed.conf"), "respond.cluster = hcp\nrespond.command.resume = /not/installed");
        assertThat(Coroner.run("respond", "--replay", "--config", settings, Coroner.ROOT.resolve("samples/probe"))
                        .err())
                .contains("names hcp, but the incidents so far are of default", "/not/installed is not there");
    }

    @Test
    void aLinkNeverHoldsTheTokenOfTheAddressThatWasPasted() {
        Settings pasted =
                Settings.load(null, Map.of(), Map.of("respond.live-view.url", "http://ctl:9480/?token=s3cret#/status"));
        assertThat(RespondSettings.outputs(pasted).text().liveView()).contains(URI.create("http://ctl:9480"));
    }

    @Test
    void theWaitCanDifferByCluster() {
        ResponsePolicy policy =
                RespondSettings.policy(Settings.load(null, Map.of(), Map.of("cluster.gpu.respond.wait", "2m")));
        assertThat(policy.timing().apply("hpc"))
                .isEqualTo(new PageTiming(Duration.ofMinutes(10), 3, Duration.ofHours(1)));
        assertThat(policy.timing().apply("gpu").waitFor()).hasMinutes(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "# nothing | there is nothing to respond with",
                "respond.webhook = https://example.org/s3cret token | write an address",
                "respond.command.resume = /bin/true; /bin/false | no shell reads this",
                "respond.command.resume = /no/such/program | line 5 (\"/no/such/program\"): /no/such/program is not there",
                "respond.command.resume = /etc | not a program",
                "respond.live-view.url = coroner:9480 | write an address",
                "respond.command.restart = /bin/true | unknown setting",
                "respond.cap.node = 2 | such as 2/24h",
                "respond.kind = drain | choose from unkillable_step",
                "respond.alertmanager.expiry = 1m | alerts would flap"
            })
    void aWrongSettingIsExplained(String setting, String advice) throws IOException {
        Coroner.Result result =
                Coroner.run("respond", "--config", TestBroker.settingsFile(TestBroker.fresh(), folder, setting));
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains(advice).doesNotContain("s3cret");
    }
}
