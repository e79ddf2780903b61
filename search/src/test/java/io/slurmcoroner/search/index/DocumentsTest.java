package io.slurmcoroner.search.index;

import static io.slurmcoroner.connectors.support.ResultRecords.START;
import static io.slurmcoroner.connectors.support.ResultRecords.incident;
import static io.slurmcoroner.connectors.support.ResultRecords.kill;
import static io.slurmcoroner.connectors.support.StubServer.parse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.LostCause;
import io.slurmcoroner.schemas.LostTime;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class DocumentsTest {
    @Test
    void aStepThatSlurmGaveUpOnCountsUpToTheVerdictNotToItsDone() {
        JsonNode derived = derived(
                step(2).build(), step(95).setGaveUpAt(START.plusSeconds(90)).build());

        assertThat(derived.path("fate").asText()).isEqualTo("gave_up");
        assertThat(derived.path("seconds_to_die").asDouble()).isEqualTo(90);
    }

    @Test
    void aCleanKillTakesAsLongAsItsSlowestStep() {
        JsonNode derived = derived(step(2).build(), step(31).build());

        assertThat(derived.path("fate").asText()).isEqualTo("died");
        assertThat(derived.path("seconds_to_die").asDouble()).isEqualTo(31);
    }

    @Test
    void aKillWithAStepThatIsNotDoneHasNoTimeToDie() {
        JsonNode derived = derived(step(2).build(), step(0).setDoneAt(null).build());

        assertThat(derived.path("fate").asText()).isEqualTo("not_done");
        assertThat(derived.has("seconds_to_die")).isFalse();
    }

    @Test
    void everyNodeOfALargeStormCanBeFoundThoughTheRecordListsFew() {
        Incident storm = incident("s", 1)
                .setNodes(List.of("cn1", "cn2"))
                .setNodeCount(5000)
                .setHostlist("cn[1-5000]")
                .build();

        assertThat(parse(Documents.of(storm).json()).at("/related/hosts")).hasSize(5000);
    }

    @Test
    void anIncidentWithNoTimesIsFiledUnderItsPublicationAndClaimsNoStart() {
        JsonNode document = parse(Documents.of(
                        incident("a", START.toEpochMilli()).setStartedAt(null).build())
                .json());

        assertThat(document.path("@timestamp").asText()).isEqualTo(START.toString());
        assertThat(document.at("/event/start").isNull()).isTrue();
    }

    @Test
    void hoursAreTheSumsOfWhatTheRecordBooks() {
        Incident outage = incident("a", 1)
                .setStatus(Status.resolved)
                .setOverAt(hour(10))
                .setGpus(4)
                .setLost(List.of(
                        new LostTime(LostCause.completing, hour(0), hour(1)),
                        new LostTime(LostCause.maintenance, hour(1), hour(6)),
                        new LostTime(LostCause.outage, hour(6), hour(10))))
                .build();

        JsonNode document = parse(Documents.of(outage).json());

        assertThat(document.at("/event/end").asText()).isEqualTo(hour(10).toString());
        assertThat(document.at("/derived/outage_hours").asDouble()).isEqualTo(9);
        assertThat(document.at("/derived/unplanned_hours").asDouble()).isEqualTo(5);
        assertThat(document.at("/derived/gpu_hours").asDouble()).isEqualTo(20);
    }

    @Test
    void aKillThatOnlyTheControllerLoggedIsFoundByItsNodesAndByWhoAsked() {
        JsonNode related = parse(Documents.of(kill("k", 1)
                                .setHostlist("cn[01-02]")
                                .setRequestedBy("ada")
                                .build())
                        .json())
                .path("related");

        assertThat(related.path("hosts")).extracting(JsonNode::asText).containsExactly("cn01", "cn02");
        assertThat(related.path("user")).extracting(JsonNode::asText).containsExactly("ada");
    }

    private static Instant hour(int hours) {
        return START.plus(Duration.ofHours(hours));
    }

    @Test
    void theSchemaGivesEachFieldOfARecordItsType() {
        assertThat(Dataset.INCIDENTS.fields())
                .contains(
                        new MappedField("slurm.resume.allowed", MappedField.Type.BOOLEAN),
                        new MappedField("slurm.resume.against.code", MappedField.Type.KEYWORD),
                        new MappedField("slurm.resume.against.text", MappedField.Type.TEXT),
                        new MappedField("slurm.lost.from", MappedField.Type.DATE),
                        new MappedField("slurm.job.id", MappedField.Type.KEYWORD),
                        new MappedField("slurm.gpus", MappedField.Type.LONG));
    }

    private static KillSequence.Builder step(int seconds) {
        return KillSequence.newBuilder().setStep("0").setFirstKillAt(START).setDoneAt(START.plusSeconds(seconds));
    }

    private static JsonNode derived(KillSequence... steps) {
        return parse(Documents.of(kill("k", 1).setSequences(List.of(steps)).build())
                        .json())
                .path("derived");
    }
}
