package io.slurmcoroner.search.kibana;

import static io.slurmcoroner.connectors.support.StubServer.parse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.search.support.SavedPanels;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SavedObjectsTest {
    private static final Pattern FIELD_IN_QUERY = Pattern.compile("_exists_:([\\w.]+)|([\\w.]+):");

    private final SavedPanels saved = new SavedPanels("slurm");

    @Test
    void anotherPrefixRenamesEveryObjectAndAliasAndNoField() {
        SavedPanels other = new SavedPanels("hpc");

        assertThat(other.objects).allMatch(object -> object.path("id").asText().startsWith("hpc-coroner-"));
        assertThat(other.panels())
                .extracting(other::index)
                .containsOnly("hpc-incidents", "hpc-open-incidents", "hpc-incidents,hpc-open-incidents", "hpc-kills");
        assertThat(other.panels().stream().map(SavedPanels::query))
                .isEqualTo(saved.panels().stream().map(SavedPanels::query).toList());
    }

    @Test
    void objectsHaveUniqueIdsAndVersionsThatBothProductsImport() {
        Map<String, String> versions =
                Map.of("index-pattern", "7.6.0", "visualization", "7.10.0", "search", "7.9.3", "dashboard", "7.9.3");

        assertThat(saved.objects)
                .extracting(object -> object.path("id").asText())
                .doesNotHaveDuplicates();
        assertThat(saved.objects).allSatisfy(object -> {
            String type = object.path("type").asText();
            assertThat(object.path("migrationVersion").path(type).asText()).isEqualTo(versions.get(type));
        });
    }

    @Test
    void everyPanelHasAPlaceOfItsOwnOnADashboard() {
        List<JsonNode> placed = new ArrayList<>();
        for (JsonNode dashboard : saved.ofType("dashboard")) {
            Set<List<Integer>> taken = new HashSet<>();
            for (JsonNode place : parse(dashboard.at("/attributes/panelsJSON").asText())) {
                placed.add(saved.resolve(dashboard, place.path("panelRefName").asText()));
                JsonNode grid = place.path("gridData");
                assertThat(grid.path("i")).isEqualTo(place.path("panelIndex"));
                assertThat(grid.path("x").asInt() + grid.path("w").asInt()).isBetween(1, 48);
                for (int x = 0; x < grid.path("w").asInt(); x++) {
                    for (int y = 0; y < grid.path("h").asInt(); y++) {
                        assertThat(taken.add(List.of(
                                        grid.path("x").asInt() + x,
                                        grid.path("y").asInt() + y)))
                                .isTrue();
                    }
                }
            }
        }
        assertThat(placed).hasSize(15).containsExactlyInAnyOrderElementsOf(saved.panels());
    }

    @Test
    void everyFieldOfAPanelIsInItsPatternAndThoseAggregatedCanBe() {
        for (JsonNode panel : saved.panels()) {
            Map<String, Boolean> aggregatable = parse(
                            saved.pattern(panel).at("/attributes/fields").asText())
                    .valueStream()
                    .collect(Collectors.toMap(
                            field -> field.path("name").asText(),
                            field -> field.path("aggregatable").asBoolean()));
            List<String> used = new ArrayList<>();
            panel.at("/attributes/columns").forEach(column -> used.add(column.asText()));
            FIELD_IN_QUERY
                    .matcher(SavedPanels.query(panel))
                    .results()
                    .forEach(found -> used.add(found.group(1) != null ? found.group(1) : found.group(2)));
            List<String> aggregated = SavedPanels.aggregations(panel).findValuesAsText("field");
            used.addAll(aggregated);

            assertThat(used).as(panel.path("id").asText()).isNotEmpty().isSubsetOf(aggregatable.keySet());
            assertThat(aggregated).allMatch(aggregatable::get);
        }
    }

    @Test
    void theTimePickerCannotHideWhatIsStillOpen() {
        assertThat(saved.pattern(saved.panel("open-now")).path("attributes").has("timeFieldName"))
                .isFalse();
        assertThat(saved.pattern(saved.panel("timeline")).path("attributes").has("timeFieldName"))
                .isFalse();
        assertThat(saved.pattern(saved.panel("storms")).path("attributes").has("timeFieldName"))
                .isTrue();
    }
}
