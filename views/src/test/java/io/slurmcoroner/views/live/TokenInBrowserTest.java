package io.slurmcoroner.views.live;

import static io.slurmcoroner.views.support.Examples.KILLED;
import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.support.Browser;
import io.slurmcoroner.views.support.Examples;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class TokenInBrowserTest {
    @Test
    void aLinkAsksOnceForTheTokenAndThenOpensWhatWasLinked() {
        Browser browser = Browser.shared();
        ReadModel model = Examples.fromLogs(List.of(Examples.hang("cn01", 4101, KILLED)));
        try (LiveServer server = Examples.serve(model, "s3cret", LiveOptions.PATIENCE);
                LiveServer other = Examples.serve(model, "another", LiveOptions.PATIENCE)) {
            browser.open(server.url() + "#/incident/hang-cn01-4101", 1280, "light");
            browser.awaitText("h1", "needs its token");
            browser.type("#token", "s3cre" + Browser.ENTER);
            browser.awaitText("#refused", "not the token");
            browser.type("#token", "t" + Browser.ENTER);
            browser.awaitText("h1", "cn01 drained");

            browser.open(other.link() + "#/node/cn01", 1280, "light");
            browser.awaitText("h1", "cn01 is still out");
            assertThat(browser.evaluate("location.href").asText()).isEqualTo(other.url() + "#/node/cn01");

            browser.open(server.url(), 1280, "light");
            browser.awaitText("h1", "1 node still out");
        } finally {
            browser.leave();
        }
    }
}
