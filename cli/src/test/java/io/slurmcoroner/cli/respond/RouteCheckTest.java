package io.slurmcoroner.cli.respond;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.support.WebhookReceiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RouteCheckTest {
    @TempDir
    Path folder;

    private Coroner.Result test(WebhookReceiver pager) throws IOException {
        return Coroner.run(
                "respond",
                "--test",
                "--config",
                Files.writeString(folder.resolve("coroner.conf"), "respond.webhook = " + pager.address()));
    }

    @Test
    void oneMarkedPageFiresAndClearsWithNoKafka() throws IOException {
        try (WebhookReceiver pager = new WebhookReceiver()) {
            assertThat(test(pager).exitCode()).isZero();
            assertThat(pager.posts)
                    .extracting(post -> post.get("status").asText())
                    .containsExactly("firing", "resolved");
            assertThat(pager.posts)
                    .allSatisfy(post -> assertThat(post.get("summary").asText()).startsWith("TEST"));
        }
    }

    @Test
    void aRouteThatTurnsThePageAwayFailsTheTest() throws IOException {
        try (WebhookReceiver pager = new WebhookReceiver()) {
            pager.answers.add(403);
            Coroner.Result result = test(pager);
            assertThat(result.exitCode()).isOne();
            assertThat(result.out()).contains("did not get the test page", "HTTP 403");
        }
    }

    @Test
    void withNoDestinationItSaysWhatToSet() {
        assertThat(Coroner.run("respond", "--test").err()).contains("nowhere to send a page", "respond.webhook");
    }
}
