package io.slurmcoroner.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.LiveDrain;
import io.slurmcoroner.cli.support.Promtool;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.support.Programs;
import io.slurmcoroner.connectors.support.TestBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class PrometheusTest {
    private static final Path RULES = Coroner.ROOT.resolve("connectors/prometheus");

    @TempDir
    Path folder;

    @Test
    void theRulesPassTheirTests() throws Exception {
        Promtool.passes(
                folder, "", "test", "rules", RULES.resolve("alerts.test.yml").toString());
        assertThat(matches("alertname: (\\w+)", Files.readString(RULES.resolve("alerts.test.yml"))))
                .isEqualTo(matches("alert: (\\w+)", Files.readString(RULES.resolve("alerts.yml"))));
    }

    @Test
    void realScrapesAreSoundAndHoldEveryMetricThatTheRulesAndTheManualName() throws Exception {
        Programs.require("promtool");
        String nobody = "http://127.0.0.1:" + EmbeddedBroker.freePort(0);
        Path settings = TestBroker.settingsFile(
                TestBroker.fresh(),
                folder,
                "partitions = 1",
                "poll.scontrol = /bin/false",
                "index.url = " + nobody,
                "respond.alertmanager = " + nobody,
                "respond.command.resume = /bin/true");
        try (Child run = Child.watched(folder, "run", "--poll", "--config", settings)) {
            run.awaitReady();
            LiveDrain.ship(folder, settings, "cn01");
            run.eventually(() -> assertThat(run.get("/metrics").body())
                    .contains("coroner_incidents_open", "coroner_poll_failures_total{cause=\"failed\"}"));
            try (Child respond = Child.watched(folder, "respond", "--config", settings)) {
                respond.awaitReady();
                String ofRun = run.get("/metrics").body();
                String ofRespond = respond.get("/metrics").body();
                Promtool.passes(folder, ofRun, "check", "metrics");
                Promtool.passes(folder, ofRespond, "check", "metrics");

                String name = "\\b((?:coroner|process)_[a-z_]+)";
                assertThat(matches(name, ofRun + ofRespond))
                        .containsAll(matches(name, Files.readString(RULES.resolve("alerts.yml"))))
                        .containsAll(matches(name, Files.readString(Coroner.ROOT.resolve("docs/operations.md"))));
            }
        }
    }

    private static Set<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toSet());
    }
}
