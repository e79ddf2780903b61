package io.slurmcoroner.cli.respond;

import static io.slurmcoroner.connectors.support.HandBuilt.back;
import static io.slurmcoroner.connectors.support.HandBuilt.fault;
import static io.slurmcoroner.connectors.support.HandBuilt.hang;
import static io.slurmcoroner.connectors.support.HandBuilt.noted;
import static io.slurmcoroner.connectors.support.HandBuilt.planned;
import static io.slurmcoroner.connectors.support.HandBuilt.resolved;
import static io.slurmcoroner.connectors.support.HandBuilt.storm;
import static io.slurmcoroner.connectors.support.HandBuilt.superseded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.Serving;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.support.Programs;
import io.slurmcoroner.connectors.support.WebhookReceiver;
import io.slurmcoroner.schemas.Action;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.support.Browser;
import io.slurmcoroner.views.support.Examples;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Alertmanager with the shipped routes. Silence is proved by a later page that has come through. */
@Tag("server")
class AlertmanagerTest {
    private final Instant now = Instant.now();
    private final int port = EmbeddedBroker.freePort(0);
    private final int viewPort = EmbeddedBroker.freePort(0);

    @TempDir
    Path folder;

    private WebhookReceiver pager;
    /** Gets the same alerts as the pager, with a reminder every second. */
    private WebhookReceiver reminders;

    private Process alertmanager;
    private ResponderProcesses site;

    @BeforeEach
    void start() throws IOException {
        Path program = Programs.require("prometheus-alertmanager", "alertmanager");
        pager = new WebhookReceiver();
        reminders = new WebhookReceiver();
        String routes = Files.readString(Coroner.ROOT.resolve("connectors/alertmanager/alertmanager.yml"))
                .replace("group_wait: 5s", "group_wait: 1s")
                .replace("group_wait: 24h", "group_wait: 3s")
                .replace("group_interval: 1m", "group_interval: 1s")
                .replace("# Put the pager here.", "webhook_configs: [{url: '" + pager.address() + "'}]")
                .replace(
                        "  routes:\n",
                        "  routes:\n    - {receiver: reminded, continue: true, group_by: [node], group_wait: 1s, group_interval: 1s, repeat_interval: 1s}\n")
                .replace(
                        "receivers:\n",
                        "receivers:\n  - {name: reminded, webhook_configs: [{url: '" + reminders.address() + "'}]}\n");
        alertmanager = new ProcessBuilder(
                        program.toString(),
                        "--config.file=" + Files.writeString(folder.resolve("routes.yml"), routes),
                        "--storage.path=" + folder.resolve("alerts"),
                        "--web.listen-address=127.0.0.1:" + port,
                        "--cluster.listen-address=")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("alertmanager.log").toFile())
                .start();
        Path notYet = Files.writeString(folder.resolve("command"), "cat >>" + folder.resolve("tries") + "; exit 75");
        site = new ResponderProcesses(
                folder,
                "respond.hold = 1s",
                "respond.wait = 3s",
                "respond.alertmanager = http://127.0.0.1:" + port,
                "respond.command.reboot = /bin/sh " + notYet,
                "respond.retry.interval = 1s",
                "respond.dry-run = false",
                "respond.live-view.url = http://127.0.0.1:" + viewPort);
    }

    @AfterEach
    void stop() throws InterruptedException {
        if (alertmanager != null) {
            alertmanager.destroyForcibly().waitFor();
            pager.close();
            reminders.close();
            site.close();
        }
    }

    private static String name(JsonNode labels) {
        return labels.has("node")
                ? labels.get("node").asText()
                : labels.path("storm").asText();
    }

    private void awaitNotifications(String... expected) {
        await().atMost(ResponderProcesses.PATIENT).until(() -> pager.posts.size() >= expected.length);
        assertThat(pager.posts)
                .extracting(post ->
                        name(post.get("groupLabels")) + " " + post.get("status").asText())
                .containsExactly(expected);
    }

    private List<String> inhibited() throws IOException {
        List<String> nodes = new ArrayList<>();
        try (InputStream alerts = URI.create("http://127.0.0.1:" + port + "/api/v2/alerts")
                .toURL()
                .openStream()) {
            for (JsonNode alert : new ObjectMapper().readTree(alerts)) {
                if (!alert.at("/status/inhibitedBy").isEmpty()) {
                    nodes.add(name(alert.get("labels")));
                }
            }
        }
        return nodes;
    }

    @Test
    void aStormIsOneNotificationABackfillNoneAndARestartNoNewOne() throws Exception {
        for (int number = 0; number < 300; number++) {
            site.publish(hang("old" + number, "old" + number, now).setHistorical(true));
            site.publish(hang("m" + number, "cn" + number, now).setStormId("s"));
        }
        site.publish(storm("backfilled", now).setHistorical(true), storm("s", now));
        Process first = site.start();
        awaitNotifications("s firing");

        site.publish(superseded(storm("s", now), "t"), storm("t", now).setHistorical(true));
        site.stop(first);
        site.start();
        site.publish(hang("unrelated", "gpu1", now));
        awaitNotifications("s firing", "gpu1 firing");

        site.publish(resolved(hang("unrelated", "gpu1", now)));
        awaitNotifications("s firing", "gpu1 firing", "gpu1 resolved");
    }

    @Test
    void aPagesLinkAsksForTheTokenAndThenOpensItsIncident() throws Exception {
        Browser browser = Browser.shared();
        Incident.Builder hang = hang("lab:cn01:4101+1", "cn01", now).setTimeouts(Examples.DEFAULT_TIMEOUTS);
        site.publish(hang);
        site.start();
        try (Serving serving = Serving.at(viewPort, "--config", site.settings)) {
            awaitNotifications("cn01 firing");
            String link = pager.posts.get(0).at("/alerts/0/generatorURL").asText();
            assertThat(link).startsWith(serving.url()).doesNotContain("token");

            browser.open(link, 1280, "light");
            browser.awaitText("h1", "needs its token");
            browser.type("#token", serving.link() + Browser.ENTER);

            browser.awaitText(".facts", hang.getId());
        } finally {
            browser.leave();
        }
    }

    @Test
    void routineFaultsArriveAsOneGroup() throws Exception {
        for (int number = 0; number < 40; number++) {
            site.publish(hang("h" + number, "cn" + number, now));
        }
        site.start();
        await().atMost(ResponderProcesses.PATIENT).until(() -> pager.posts.size() >= 16);

        assertThat(pager.posts)
                .extracting(post -> post.at("/commonLabels/urgency").asText() + " "
                        + post.get("alerts").size())
                .hasSize(16)
                .containsOnly("page 1", "ticket 25")
                .containsOnlyOnce("ticket 25");
    }

    private long remindersOf(String node) {
        return reminders.posts.stream()
                .filter(post -> name(post.get("groupLabels")).equals(node))
                .count();
    }

    /** Waits until a page that nobody has acknowledged has had further reminders. */
    private void letRemindersPass() {
        long before = remindersOf("flaps");
        await().atMost(ResponderProcesses.PATIENT).until(() -> remindersOf("flaps") >= before + 2);
    }

    private Process crashAndRestart(Process responder) throws Exception {
        responder.destroyForcibly().waitFor();
        Process successor = site.start();
        site.awaitLog(successor, "In charge");
        return successor;
    }

    private static Incident.Builder flap(int secondsAgo) {
        Instant down = Instant.now().minusSeconds(secondsAgo);
        return back(fault("flap" + secondsAgo, "flaps", down), down.plusSeconds(1));
    }

    /** One story, since each crash costs the election's 15 s. */
    @Test
    void maintenanceFlappingAndAnAckPageOnceEachWhateverCrashes() throws Exception {
        Incident.Builder down = fault("down", "maint", now);
        site.publish(planned(down, now, now.plus(Duration.ofHours(1))), flap(300), flap(200), flap(100));
        Process responder = site.start();
        awaitNotifications("flaps firing");
        Incident.Builder hang =
                hang("hang", "taken", now).setActions(List.of(new Action(ActionKind.reboot, "", List.of(), List.of())));
        site.publish(hang, flap(50));
        awaitNotifications("flaps firing", "taken firing");
        site.awaitLog(responder, "reboot not_yet");

        Incident.Builder taken = noted(hang, "ack", Instant.now());
        site.publish(taken);
        site.awaitLog(responder, "reboot refused (acknowledged)");
        letRemindersPass();
        long reminded = remindersOf("taken");
        long tries = Files.size(folder.resolve("tries"));
        responder = crashAndRestart(responder);
        site.publish(flap(20));
        letRemindersPass();
        awaitNotifications("flaps firing", "taken firing");

        // The reservation is cut short, and the service's clock never gets to its end.
        site.publish(planned(down, now, Instant.now().plusSeconds(1)));
        awaitNotifications("flaps firing", "taken firing", "maint firing");
        crashAndRestart(responder);
        site.publish(hang("later", "other", Instant.now()));
        awaitNotifications("flaps firing", "taken firing", "maint firing", "other firing");
        assertThat(remindersOf("taken")).isEqualTo(reminded);
        assertThat(folder.resolve("tries")).hasSize(tries);

        Incident.Builder again = hang("again", "taken", Instant.now());
        site.publish(again);
        awaitNotifications("flaps firing", "taken firing", "maint firing", "other firing", "taken firing");
        again = noted(again, "ack", Instant.now());
        site.publish(again);
        letRemindersPass();
        site.publish(resolved(taken), resolved(again));
        awaitNotifications(
                "flaps firing", "taken firing", "maint firing", "other firing", "taken firing", "taken resolved");
    }

    @Test
    void aStormInhibitsAMemberThatHadPagedForAsLongAsItIsAMember() throws Exception {
        site.publish(hang("a", "cn01", now));
        site.start();
        awaitNotifications("cn01 firing");

        site.publish(storm("s", now), hang("a", "cn01", now).setStormId("s"));
        awaitNotifications("cn01 firing", "s firing");
        assertThat(inhibited()).containsExactly("cn01");

        site.publish(storm("s", now).setStatus(Status.withdrawn), hang("a", "cn01", now));
        awaitNotifications("cn01 firing", "s firing", "s resolved");
        assertThat(inhibited()).isEmpty();
    }
}
