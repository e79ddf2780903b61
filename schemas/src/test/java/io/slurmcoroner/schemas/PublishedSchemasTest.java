package io.slurmcoroner.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaFormatter;
import org.apache.avro.SchemaNormalization;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps {@code schemas/published} equal to records.avdl. {@code -Dupdate} writes the files anew. */
class PublishedSchemasTest {
    private static final Path FOLDER = Path.of("published");
    private static final Map<String, Schema> SCHEMAS = Map.of(
            "incident", Codec.INCIDENTS.schema(), "kill", Codec.KILLS.schema(), "refusal", Codec.REFUSALS.schema());

    @ParameterizedTest
    @ValueSource(strings = {"incident", "kill", "refusal"})
    void theFilesAreCurrent(String name) throws IOException {
        Schema schema = SCHEMAS.get(name);
        Path avro = FOLDER.resolve(name + ".avsc");
        isCurrent(avro, SchemaFormatter.format("json/pretty", schema));
        isCurrent(FOLDER.resolve(name + ".schema.json"), JsonSchema.of(schema).toPrettyString());
    }

    /** Else the next release could not read what this one writes. */
    @Test
    void todaysSchemasAreAmongTheReleasedOnesAndCanReadThem() throws IOException {
        List<String> known = ReleasedSchemas.ALL.stream()
                .map(SchemaNormalization::toParsingForm)
                .toList();
        List<String> missing = SCHEMAS.values().stream()
                .map(SchemaNormalization::toParsingForm)
                .filter(form -> !known.contains(form))
                .sorted()
                .toList();
        if (System.getProperty("update") != null) {
            Files.write(
                    Path.of("src/main/resources/io/slurmcoroner/schemas", ReleasedSchemas.RESOURCE),
                    missing,
                    StandardOpenOption.APPEND);
            return;
        }
        assertThat(missing).as("run ./mvnw -pl schemas test -Dupdate").isEmpty();
        for (Schema today : SCHEMAS.values()) {
            assertThat(ReleasedSchemas.ALL)
                    .filteredOn(each -> each.getName().equals(today.getName()) && !OldRecords.needConversion(each))
                    .isNotEmpty()
                    .allSatisfy(each -> assertThat(SchemaCompatibility.checkReaderWriterCompatibility(today, each)
                                    .getResult()
                                    .getIncompatibilities())
                            .isEmpty());
        }
    }

    @Test
    void everyTypeAndFieldIsDocumentedAndEveryEnumHasADefault() {
        SCHEMAS.values().forEach(PublishedSchemasTest::isDocumented);
    }

    private static void isDocumented(Schema schema) {
        switch (schema.getType()) {
            case UNION -> schema.getTypes().forEach(PublishedSchemasTest::isDocumented);
            case ARRAY -> isDocumented(schema.getElementType());
            case ENUM -> {
                assertThat(schema.getDoc()).as(schema.getName()).isNotBlank();
                assertThat(schema.getEnumDefault())
                        .as("the default of " + schema.getName())
                        .isNotNull();
            }
            case RECORD -> {
                assertThat(schema.getDoc()).as(schema.getName()).isNotBlank();
                for (Schema.Field field : schema.getFields()) {
                    assertThat(field.doc())
                            .as(schema.getName() + "." + field.name())
                            .isNotBlank();
                    isDocumented(field.schema());
                }
            }
            default -> {}
        }
    }

    private static void isCurrent(Path file, String wanted) throws IOException {
        if (System.getProperty("update") != null) {
            Files.createDirectories(FOLDER);
            Files.writeString(file, wanted + "\n");
        }
        assertThat(file)
                .as("run ./mvnw -pl schemas test -Dupdate")
                .content(StandardCharsets.UTF_8)
                .isEqualToIgnoringNewLines(wanted);
    }
}
