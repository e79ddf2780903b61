package io.slurmcoroner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.hop.Router;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.support.Essence;
import io.slurmcoroner.engine.support.SnapshotSoup;
import io.slurmcoroner.engine.support.Soup;
import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Harm;
import io.slurmcoroner.schemas.Hint;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Remedy;
import io.slurmcoroner.schemas.Scope;
import io.slurmcoroner.schemas.Victim;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** The incidents are a function of the set of lines: not of their order, their repetition, or when they came. */
class InvariantTest {
    @Property(tries = 60, seed = "1", shrinking = ShrinkingMode.OFF)
    void randomTroubleEndsAsInAnalyzeWhateverTheOrderBatchesPausesAndCrashes(@ForAll long seed) {
        Random chance = new Random(seed);
        List<ClusterFact> lines = Soup.withRepeatedHour(Soup.of(chance).facts(), chance);
        List<Consumer<Router>> items = lines.stream()
                .<Consumer<Router>>map(line -> router -> router.add(line))
                .toList();
        Essence.assertSame(streamed(Soup.scrambled(items, chance), chance), Story.analyze(lines, Rules.DEFAULTS));
    }

    @Property(tries = 60, seed = "2", shrinking = ShrinkingMode.OFF)
    void pollsReservationsAndNotesObeyItLikeLines(@ForAll long seed) {
        Random chance = new Random(seed);
        Story story = SnapshotSoup.addTo(Soup.of(chance), chance);
        Essence.assertSame(streamed(Soup.scrambled(story.routed(), chance), chance), story.analyze());
    }

    @Property(tries = 60, seed = "3", shrinking = ShrinkingMode.OFF)
    void accountingObeysItWithOrWithoutPolls(@ForAll long seed) {
        Random chance = new Random(seed);
        Story story = SnapshotSoup.addAccountingTo(Soup.of(chance), chance);
        if (chance.nextBoolean()) {
            SnapshotSoup.addTo(story, chance);
        }

        Essence.assertSame(streamed(Soup.scrambled(story.routed(), chance), chance), story.analyze());
    }

    private static Findings streamed(List<Consumer<Router>> items, Random chance) {
        Stages stages = new Stages();
        for (Consumer<Router> item : items) {
            stages.accept(item);
            for (int steps = chance.nextInt(4); steps > 0; steps--) {
                switch (chance.nextInt(16)) {
                    case 0 -> stages.crash();
                    case 1, 2, 3 -> stages.commit();
                    case 4 -> stages.after(Duration.ofSeconds(chance.nextInt(600)));
                    case 5, 6 -> stages.drain();
                    default -> stages.step(chance.nextInt(2 * Stages.PARTITIONS), 1 + chance.nextInt(3));
                }
            }
        }

        return stages.settle();
    }

    @Test
    void theRandomTroubleHoldsEveryKindOfRecord() {
        List<Findings> all = IntStream.range(0, 150)
                .mapToObj(seed -> Soup.of(new Random(seed)).analyze())
                .toList();
        List<Incident> incidents =
                all.stream().flatMap(findings -> findings.incidents().stream()).toList();

        assertThat(incidents)
                .extracting(Incident::getKind)
                .containsAll(EnumSet.complementOf(EnumSet.of(IncidentKind.other)));
        assertThat(incidents).extracting(Incident::getConfidence).contains(Confidence.values());
        assertThat(incidents)
                .flatExtracting(Incident::getHints)
                .extracting(Hint::getCause)
                .containsAll(EnumSet.complementOf(EnumSet.of(Cause.other)));
        assertThat(incidents)
                .filteredOn(incident -> incident.getOutage() != null)
                .extracting(incident -> incident.getOutage().getReasonClass())
                .contains(ReasonClass.values());
        assertThat(incidents)
                .flatExtracting(Incident::getVictims)
                .extracting(Victim::getHow)
                .contains(Harm.values());
        assertThat(incidents).flatExtracting(Incident::getVictims).anyMatch(Victim::getOtherCandidates);
        assertThat(incidents)
                .anyMatch(each -> each.getContinues() != null)
                .anyMatch(each -> each.getRelapseOf() != null)
                .anyMatch(each -> each.getSummary().contains("in a row, each"));
        assertThat(incidents)
                .extracting(Incident::getPart)
                .contains(Part.gpu, Part.memory, Part.network, Part.filesystem, Part.cooling);
        assertThat(incidents).extracting(Incident::getRemedy).contains(Remedy.reset, Remedy.reboot, Remedy.inspect);
        assertThat(incidents).anyMatch(incident -> incident.getSerial() != null);
        assertThat(incidents).extracting(Incident::getScope).contains(Scope.values());
        assertThat(all)
                .anyMatch(findings ->
                        !findings.kills().isEmpty() && !findings.refusals().isEmpty());
    }
}
