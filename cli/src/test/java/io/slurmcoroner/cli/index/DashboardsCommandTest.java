package io.slurmcoroner.cli.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.connectors.support.StubServer;
import io.slurmcoroner.connectors.support.StubServer.Answer;
import io.slurmcoroner.search.kibana.SavedObjects;
import io.slurmcoroner.search.support.SavedPanels;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class DashboardsCommandTest {
    private final SavedPanels saved = new SavedPanels("slurm");

    @Test
    void printGivesTheSavedObjects() {
        assertThat(Coroner.run("dashboards", "--print").out()).isEqualTo(SavedObjects.ndjson("slurm"));
    }

    @Test
    void theCommandPostsTheFileIntoASpaceWithTheHeadersOfBothProducts() throws IOException {
        String imported = "{\"success\":true,\"successCount\":" + saved.objects.size() + "}";
        try (StubServer kibana = new StubServer(request -> new Answer(200, imported))) {
            Coroner.Result result = Coroner.run("dashboards", "--url", kibana.url() + "/s/ops/");

            assertThat(result.exitCode()).as(result.err()).isZero();
            assertThat(result.out()).contains("Slurm Coroner: on call");
            StubServer.Request request = kibana.requests.get(0);
            assertThat(request.uri()).isEqualTo("/s/ops/api/saved_objects/_import?overwrite=true");
            assertThat(request.headers()).containsKeys("kbn-xsrf", "osd-xsrf", "securitytenant");
            String boundary =
                    request.headers().getFirst("Content-Type").replace("multipart/form-data; boundary=", "--");
            assertThat(request.body())
                    .startsWith(boundary + "\r\nContent-Disposition: form-data; name=\"file\"")
                    .endsWith("\r\n\r\n" + SavedObjects.ndjson("slurm") + "\r\n" + boundary + "--\r\n");
        }
    }

    @Test
    void anImportThatFailsBehindStatus200IsAFailure() throws IOException {
        String failed =
                "{\"success\":false,\"successCount\":3,\"errors\":[{\"id\":\"x\",\"error\":{\"type\":\"conflict\"}}]}";
        try (StubServer kibana = new StubServer(request -> new Answer(200, failed))) {
            Coroner.Result result = Coroner.run("dashboards", "--url", kibana.url());

            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.err()).contains("only 3 of " + saved.objects.size(), "x: conflict");
        }
    }
}
