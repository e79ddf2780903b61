package io.slurmcoroner.topology.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.correlate.Correlator;
import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.format.ReleasedFormats;
import io.slurmcoroner.engine.format.StoredFormat;
import io.slurmcoroner.engine.hop.HopBatches;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.hop.ToSessionize;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.sessionize.Sessionizer;
import io.slurmcoroner.engine.state.HeapState;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.engine.state.TableName;
import io.slurmcoroner.topology.metrics.ClusterCounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaNormalization;
import org.junit.jupiter.api.Test;

/** What a release has stored must open in every later one. {@code -Dupdate} adds today's schemas to the list. */
class StoredSchemasTest {
    private static final Path LIST = Path.of(
            System.getProperty("coroner.root"),
            "engine/src/main/resources/io/slurmcoroner/engine/format",
            ReleasedFormats.RESOURCE);

    /** The types of every table and hop. */
    private static Set<Schema> today() {
        Set<Class<?>> types = new LinkedHashSet<>(
                List.of(ToSessionize.Batch.class, ToCorrelate.Batch.class, PackedFacts.Facts.class));
        State listing = new State() {
            private final State rows = new HeapState();

            @Override
            public <V> Table<V> table(TableName name, String cluster, Class<V> type) {
                types.add(type);
                return rows.table(name, cluster, type);
            }

            @Override
            public void save(BiConsumer<String, RuntimeException> refused) {}

            @Override
            public Set<String> clustersIn(TableName name) {
                return Set.of();
            }

            @Override
            public void sweep() {}
        };
        new Sessionizer(listing, cluster -> Rules.DEFAULTS, new HopBatches(1), new Findings()).add("lab", List.of(), 0);
        new Correlator(listing, cluster -> Rules.DEFAULTS, new Findings()).add("lab", List.of(), 0);
        var unused = new ClusterCounts(listing, () -> {});
        return types.stream()
                .map(type -> StoredFormat.of(type).schema())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static List<String> listed() throws IOException {
        return Files.readAllLines(LIST);
    }

    @Test
    void todaysSchemasAreOnTheListThatLaterReleasesReadBy() throws IOException {
        List<String> today =
                today().stream().map(SchemaNormalization::toParsingForm).toList();
        if (System.getProperty("update") != null) {
            Files.write(
                    LIST,
                    Stream.concat(listed().stream(), today.stream()).distinct().toList());
        }

        assertThat(listed())
                .as("run ./mvnw -pl topology -am test -Dtest=StoredSchemasTest -Dupdate")
                .containsAll(today);
    }

    @Test
    void everySchemaOnTheListCanStillBeRead() {
        assertThat(ReleasedFormats.all())
                .isNotEmpty()
                .allSatisfy(written -> assertThat(today())
                        .filteredOn(reader -> reader.getName().equals(written.getName()))
                        .as("a reader of %s", written.getName())
                        .anyMatch(reader -> SchemaCompatibility.checkReaderWriterCompatibility(reader, written)
                                .getResult()
                                .getIncompatibilities()
                                .isEmpty()));
    }

    @Test
    void noTwoTypesInOneSchemaShareAName() {
        assertThat(today())
                .allSatisfy(schema ->
                        assertThat(new Schema.Parser().parse(schema.toString())).isEqualTo(schema));
    }
}
