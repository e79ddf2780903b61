package io.slurmcoroner.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnitAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.slurmcoroner.schemas.Incident;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The lines between the modules. It stands here because only this module sees them all. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("io.slurmcoroner");
    private static final Set<String> CLOCKS_AND_CHANCE = Set.of(
            "now",
            "currentTimeMillis",
            "nanoTime",
            "systemUTC",
            "systemDefault",
            "systemDefaultZone",
            "randomUUID",
            "random");

    @ParameterizedTest
    @CsvSource({
        "schemas,    schemas",
        "input,      schemas",
        "engine,     schemas input",
        "connectors, schemas input engine",
        "topology,   schemas input engine",
        "views,      schemas input engine",
        "upgrade,    schemas input engine topology",
        "respond,    schemas input engine connectors",
        "search,     schemas input engine connectors"
    })
    void eachModuleUsesOnlyThoseBelowIt(String module, String below) {
        String[] allowed = Stream.of((module + " " + below).split(" "))
                .map(name -> "io.slurmcoroner." + name + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("io.slurmcoroner." + module + "..")
                .should()
                .dependOnClassesThat(resideInAPackage("io.slurmcoroner..").and(resideOutsideOfPackages(allowed)))
                .check(CLASSES);
    }

    /** Each conclusion is drawn once, and stands in the record. */
    @ParameterizedTest
    @ValueSource(strings = {"views", "search", "respond"})
    void aReaderOfTheRecordsDoesNotUseTheRules(String module) {
        noClasses()
                .that()
                .resideInAPackage("io.slurmcoroner." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.slurmcoroner.engine.rules..")
                .check(CLASSES);
    }

    @Test
    void theEngineBuildsAnIncidentInOnePlace() {
        DescribedPredicate<JavaAccess<?>> setter = DescribedPredicate.describe(
                "a setter of Incident",
                access -> access.getTargetOwner().getName().startsWith(Incident.class.getName())
                        && access.getName().matches("set[A-Z].*|put"));
        noClasses()
                .that()
                .resideInAPackage("io.slurmcoroner.engine..")
                .and()
                .resideOutsideOfPackage("io.slurmcoroner.engine.publish..")
                .should()
                .accessTargetWhere(setter)
                .check(CLASSES);
    }

    @Test
    void theRulesAndTheViewsDoNotKnowKafka() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.slurmcoroner.schemas..",
                        "io.slurmcoroner.input..",
                        "io.slurmcoroner.engine..",
                        "io.slurmcoroner.views..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(CLASSES);
    }

    @Test
    void theConnectorsDoNotKnowStreamsOrRocksDb() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.slurmcoroner.connectors..", "io.slurmcoroner.respond..", "io.slurmcoroner.search..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka.streams..", "org.rocksdb..")
                .check(CLASSES);
    }

    @Test
    void nothingUsesTheInternalsOfKafkasClientsOrOfStreams() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..internals..")
                .check(CLASSES);
    }

    @Test
    void theEngineReadsNoClockAndThrowsNoDice() {
        DescribedPredicate<JavaAccess<?>> hidden = DescribedPredicate.describe(
                "a clock or chance",
                access -> access instanceof JavaCodeUnitAccess
                        && access.getTargetOwner().getPackageName().startsWith("java.")
                        && CLOCKS_AND_CHANCE.contains(access.getName()));
        noClasses()
                .that()
                .resideInAnyPackage("io.slurmcoroner.input..", "io.slurmcoroner.engine..")
                .should()
                .accessTargetWhere(hidden)
                .check(CLASSES);
    }

    @Test
    void packagesDependOneWay() {
        slices().matching("io.slurmcoroner.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noClassNameIsUsedTwice() {
        assertThat(CLASSES.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }
}
