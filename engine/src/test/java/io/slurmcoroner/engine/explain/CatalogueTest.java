package io.slurmcoroner.engine.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Incident;
import java.util.stream.Stream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogueTest {
    private static final String SITE = """
            # Our own.
            [scratch-gone]
            match = mount check: {path} is missing
            explains = not_responding, prolog
            text = The node had lost {path}.
            advice = Call the storage team about {path}.
            """;

    @Test
    void eachExampleOfOutputAndOfAWaitingJobGetsItsOwnEntry() {
        assertThat(Catalogue.BUILT_IN.entries().stream().filter(entry -> !isOfLogs(entry)))
                .isNotEmpty()
                .allSatisfy(entry -> {
                    String line = entry.examples().get(0);
                    LineMeaning meaning = line.startsWith("Reason=")
                            ? Catalogue.BUILT_IN.meaningOfPending(line.substring("Reason=".length()))
                            : Catalogue.BUILT_IN.meaningOfOutput(line);
                    assertThat(meaning == null ? null : meaning.code())
                            .isEqualTo(entry.text() == null ? null : entry.code());
                });
    }

    @Test
    void aProgramsWordingDoesNotExplainADaemonsLine() {
        assertThat(Catalogue.BUILT_IN.meaningOf(read("error: plugin said ValueError: 7")))
                .isNull();
    }

    private static boolean isOfLogs(CatalogueEntry entry) {
        return !entry.explains().contains(LineMeaning.OUTPUT)
                && !entry.explains().contains(LineMeaning.PENDING);
    }

    static Stream<Arguments> examples() {
        return Catalogue.BUILT_IN.entries().stream()
                .filter(CatalogueTest::isOfLogs)
                .flatMap(entry ->
                        entry.examples().stream().map(line -> Arguments.of(entry.code(), entry.text() == null, line)));
    }

    /** The line as the parser gives it to a reader of files, past the sieve. */
    private static Fact read(String line) {
        String logged = line.startsWith("s") ? line : "[2026-03-05T10:00:00.000] " + line;
        assertThat(Story.PARSING.kernel().sieve().mayMatter(logged))
                .as("the sieve lets it through")
                .isTrue();
        Parsed parsed =
                new LineParser(Story.PARSING).parse(new Story.Logged("paste.txt", "cn01", logged).raw(), Story.NOW);
        ClusterFact fact =
                parsed instanceof Parsed.Recognised whole ? whole.fact() : ((Parsed.Dropped) parsed).partial();
        assertThat(fact).as("it gives a fact").isNotNull();
        return fact.fact();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("examples")
    void eachExampleIsReadAndGetsItsOwnEntry(String code, boolean routine, String line) {
        Fact fact = read(line);
        LineMeaning meaning = Catalogue.BUILT_IN.meaningOf(fact);

        assertThat(Catalogue.BUILT_IN.isRoutine(fact)).isEqualTo(routine);
        if (!routine) {
            assertThat(meaning.code()).isEqualTo(code);
            assertThat(meaning.text()).endsWith(".").doesNotContain("{", "  ", " ()");
        }
    }

    @Test
    void everyEntryHasAnExampleAndANameOfItsOwn() {
        assertThat(Catalogue.BUILT_IN.entries())
                .allMatch(entry -> !entry.examples().isEmpty());
        assertThat(Catalogue.BUILT_IN.entries())
                .extracting(CatalogueEntry::code)
                .doesNotHaveDuplicates();
    }

    @Test
    void aTasksEndNamesItsNode() {
        assertThat(Catalogue.BUILT_IN
                        .meaningOf(read("srun: error: cn02: task 0: Out Of Memory"))
                        .text())
                .contains("on cn02 (task 0)");
    }

    @Test
    void aRefusedCredentialTellsHowFarOffTheClockIs() {
        Fact encoded = read("auth/munge: _print_cred: ENCODED: Thu Mar 05 13:00:04 2026");

        assertThat(Catalogue.BUILT_IN.meaningOf(encoded).text()).contains("a clock 3 h ahead of this host's");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aSitesOwnEntryExplainsAnOutage(String lineEnd) {
        Story story = new Story()
                .node("cn01", 0, "error: mount check: /scratch is missing")
                .controller(120, "error: Nodes cn01 not responding, setting DOWN");
        Catalogue site = Catalogue.BUILT_IN.with("site", "\uFEFF" + SITE.replace("\n", lineEnd));

        Incident outage = Story.analyze(story.facts(), Rules.DEFAULTS.with(site))
                .incidents()
                .get(0);

        assertThat(story.incident().getExplanations()).isEmpty();
        assertThat(outage.getExplanations())
                .extracting(Explanation::getCode, Explanation::getText, Explanation::getAdvice)
                .containsExactly(Tuple.tuple(
                        "scratch-gone", "The node had lost /scratch.", "Call the storage team about /scratch."));
    }

    @Test
    void aSiteCanCallABuiltInEntryRoutine() {
        Fact differs = read("error: Node cn01 appears to have a different slurm.conf than the slurmctld.");

        assertThat(Catalogue.BUILT_IN
                        .with("site", "[quiet]\nmatch = different slurm.conf\nroutine = true")
                        .isRoutine(differs))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "match =|mtach =|must be KEY = VALUE",
                "{path} is missing|.* is missing|no regular expression",
                "lost {path}|lost {disk}|uses {disk}",
                "not_responding|down|explains has \"down\"",
                "text =|advice =|advice twice",
                "mount check: {path} is missing|{path}|needs 5 fixed characters",
                "advice =|example =|no match fits its example"
            })
    void aBrokenEntryIsRefusedByName(String right, String wrong, String why) {
        assertThatThrownBy(() -> Catalogue.BUILT_IN.with("site.txt", SITE.replace(right, wrong)))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("site.txt: entry [scratch-gone]", why);
    }
}
