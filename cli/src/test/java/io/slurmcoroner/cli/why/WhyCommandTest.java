package io.slurmcoroner.cli.why;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slurmcoroner.cli.support.Coroner;
import io.slurmcoroner.cli.support.HandFilledTopics;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.support.Examples;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WhyCommandTest {
    @TempDir
    Path logs;

    @Test
    void jsonHasTheSentencesInTheChosenZoneAndTheRecordsBehindThem() throws IOException {
        Coroner.Result result = Coroner.run(
                "why",
                "JobId=875000",
                Coroner.ROOT.resolve("samples/stuck-batch"),
                "--timezone=UTC",
                "--display-timezone=Asia/Tokyo",
                "--format=json");

        JsonNode reply = new ObjectMapper().readTree(result.out());
        assertThat(reply.at("/paragraphs/0/sentences/0").asText())
                .isEqualTo("Job 875000 was cancelled at 2026-12-25 14:20:42 JST.");
        assertThat(reply.at("/kills/0/trigger/at").asText()).startsWith("2026-12-25T05:20:42");
        assertThat(reply.at("/incidents/0/kind").asText()).isEqualTo("unkillable_step");
    }

    @Test
    void somethingThatIsNoJobIdIsRefusedWithExamples() {
        Coroner.Result result = Coroner.run("why", "slurmctld.log");

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains("is no job id", "4100_3");
    }

    @Test
    @Tag("server")
    void fromKafkaOnlyTheJobsCurrentRecordsCount() throws Exception {
        KillRecord withdrawn = Examples.cleanKill(4101, Duration.ofSeconds(9));
        withdrawn.setId("mistake");
        try (HandFilledTopics topics = new HandFilledTopics(logs)) {
            topics.publish(withdrawn);
            topics.publish(
                    KillRecord.newBuilder(withdrawn).setStatus(Status.withdrawn).build());
            topics.publish(Examples.cleanKill(4101, Duration.ofSeconds(2)));
            topics.publish(Examples.cleanKill(4102, Duration.ofSeconds(2)));
            topics.publish(Examples.hang("cn01", 4101, Examples.KILLED));
            topics.publish(RefusedCancel.newBuilder()
                    .setId("refusal")
                    .setStatus(Status.resolved)
                    .setCluster("lab")
                    .setJob("4101")
                    .setError("Access/permission denied")
                    .build());

            assertThat(Coroner.run("why", "4101", "--config", topics.settings()).out())
                    .containsOnlyOnce("Job 4101 was cancelled")
                    .contains("did not end on cn01", "Slurm refused")
                    .doesNotContain("4102");
        }
    }
}
