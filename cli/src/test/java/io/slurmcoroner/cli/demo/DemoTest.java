package io.slurmcoroner.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.cli.support.Child;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.Serving;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class DemoTest {
    @Test
    void theDemoPrintsWhatItReadBackFromKafkaAndWritesAPage(@TempDir Path folder) throws Exception {
        Process demo = Coroner.process(List.of("-Dcoroner.home=" + Coroner.ROOT), "demo")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();

        String printed = new String(demo.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(demo.waitFor()).as(printed).isZero();
        assertThat(printed)
                .contains(
                        "cn01 drained: the batch step of job 875000",
                        "4 nodes (cn[01-03],gpu-a-01)",
                        "coroner-demo.html")
                .doesNotContain("ERROR", "422700");
        assertThat(folder.resolve("coroner-demo.html")).content().contains("875000");
    }

    @Test
    void withServeItShowsTheSamplesInTheLiveViewAndRaisesNoAlarm(@TempDir Path folder) throws Exception {
        ProcessBuilder call = Coroner.process(List.of("-Dcoroner.home=" + Coroner.ROOT), "demo", "--serve=127.0.0.1:0");
        try (Child demo = new Child(folder, call)) {
            demo.eventually(() -> assertThat(demo.output()).contains("Live view: "));
            JsonNode status = Serving.json(Serving.urlIn(demo.output()) + "api/v1/status");

            assertThat(status.get("groups").findValuesAsText("cluster")).contains("extern-step", "held-by-admin");
            JsonNode out =
                    Serving.json(Serving.urlIn(demo.output()) + "page/out").get("view");
            assertThat(out.get("fleets").findValuesAsText("count")).containsExactly("320", "4");
            assertThat(out.at("/broken/0/harm").asText()).matches("It probably ended job \\d+ of alice\\.");
            assertThat(out.findValuesAsText("answer"))
                    .anyMatch(answer ->
                            answer.contains("part: GPU") && answer.contains("probably ended job 618800 of alice"));
            JsonNode job = Serving.json(Serving.urlIn(demo.output()) + "page/job?id=618800");
            assertThat(job.at("/view/paragraphs/0/sentences/0").asText()).contains("gpu-a-01", "GPU");
            assertThat(status.at("/coverage/gaps").findValuesAsText("serious")).containsOnly("false");
            assertThat(demo.terminate()).isZero();
        }
    }
}
