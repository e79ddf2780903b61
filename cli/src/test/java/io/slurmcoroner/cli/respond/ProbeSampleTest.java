package io.slurmcoroner.cli.respond;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.cli.support.Coroner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Slurm 22.05.8 logged with the probe as its UnkillableStepProgram, and a task hung on FUSE. */
class ProbeSampleTest {
    private static final Path LOGS = Coroner.ROOT.resolve("samples/probe");

    @Test
    void itsIncidentShowsTheStackAndTheFilesystemHint() throws IOException {
        String printed = Coroner.run("analyze", "--format", "json", LOGS).out();
        assertThat(printed).hasLineCount(1);
        JsonNode incident = new ObjectMapper().readTree(printed);
        assertThat(incident.at("/processes/0/pid").asInt()).isEqualTo(143);
        assertThat(incident.at("/processes/0/state").asText()).isEqualTo("D");
        assertThat(incident.at("/processes/0/stack"))
                .extracting(JsonNode::asText)
                .startsWith("request_wait_answer", "fuse_chan_send", "fuse_file_open");
        assertThat(incident.get("hints").findValuesAsText("cause")).contains("filesystem");
    }

    @Test
    void itsReplayRefusesTheResumeAndPages(@TempDir Path folder) throws IOException {
        Path settings = Files.writeString(folder.resolve("coroner.conf"), "respond.command.resume = /not/installed");
        assertThat(Coroner.run("respond", "--replay", "--config", settings, LOGS)
                        .out()
                        .lines())
                .endsWith(
                        "incidents: 1", "pages: 1 (node 1)", "actions: 0", "refusals: 1 (not_allowed 1)", "latches: 0");
    }
}
