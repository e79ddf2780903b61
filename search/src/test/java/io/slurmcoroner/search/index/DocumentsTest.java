package io.slurmcoroner.search.index;

import static io.slurmcoroner.connectors.support.ResultRecords.START;
import static io.slurmcoroner.connectors.support.ResultRecords.incident;
import static io.slurmcoroner.connectors.support.ResultRecords.kill;
import static io.slurmcoroner.connectors.support.StubServer.parse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.connectors.support.ResultRecords;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.Planned;
import io.slurmcoroner.schemas.PlannedTime;
import io.slurmcoroner.schemas.ReasonClass;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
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
    void plannedStretchesThatOverlapAreTakenOffAnOutageOnce() {
        Incident outage = incident("a", 1)
                .setOutage(ResultRecords.outage("o", ReasonClass.not_responding, 10))
                .setGpus(4)
                .setPlannedTimes(List.of(
                        new PlannedTime(Planned.maintenance, hour(-5), hour(3), null),
                        new PlannedTime(Planned.silenced, hour(1), hour(2), null),
                        new PlannedTime(Planned.silenced, hour(2), hour(4), null),
                        new PlannedTime(Planned.reboot, hour(9), null, null)))
                .build();

        JsonNode derived = parse(Documents.of(outage).json()).path("derived");

        assertThat(derived.path("outage_hours").asDouble()).isEqualTo(10);
        assertThat(derived.path("unplanned_hours").asDouble()).isEqualTo(5);
        assertThat(derived.path("gpu_hours").asDouble()).isEqualTo(20);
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
    void everyMappedFieldOfARecordIsInItsSchema() {
        for (Dataset dataset : Dataset.values()) {
            Schema root = dataset == Dataset.INCIDENTS ? Codec.INCIDENTS.schema() : Codec.KILLS.schema();
            assertThat(dataset.fields().stream().map(MappedField::name).filter(name -> name.startsWith("slurm.")))
                    .isNotEmpty()
                    .isSubsetOf(paths("slurm", root).toList());
        }
    }

    private static Stream<String> paths(String path, Schema schema) {
        return switch (schema.getType()) {
            case RECORD ->
                schema.getFields().stream().flatMap(field -> paths(path + "." + field.name(), field.schema()));
            case UNION -> schema.getTypes().stream().flatMap(type -> paths(path, type));
            case ARRAY -> paths(path, schema.getElementType());
            default -> Stream.of(path);
        };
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
