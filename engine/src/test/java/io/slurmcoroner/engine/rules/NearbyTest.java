package io.slurmcoroner.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.rules.diagnosis.ErrorBatch;
import io.slurmcoroner.engine.support.Essence;
import io.slurmcoroner.engine.support.Soup;
import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.TimelineEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class NearbyTest {
    private static final String DOWN = "error: Nodes cn01 not responding, setting DOWN";
    private static final String NO_GPU = "fatal: can't stat gres.conf file /dev/nvidia0: No such file or directory";
    private static final List<String> ON_NODES = List.of(
            NO_GPU,
            "error: Munge decode failed: Expired credential",
            "error: [job 101] prolog failed status=1:0",
            "error: [job 102] epilog failed status=1:0",
            "[101.batch] error: Could not open stdout file /a/b: Permission denied",
            "Slurmd shutdown completing",
            "slurmd version 24.05.8 started");

    private static List<String> nearby(Incident incident) {
        return incident.getNearby().stream().map(TimelineEntry::getLine).toList();
    }

    private static String word(Random chance) {
        return chance.ints(6, 'g', 'z')
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    @Test
    void slurmdsLastWordsExplainWhyItsNodeStoppedResponding() {
        Incident outage =
                new Story().node("cn01", 0, NO_GPU).controller(240, DOWN).incident();

        assertThat(nearby(outage)).containsExactly(NO_GPU);
        assertThat(outage.getExplanations()).extracting(Explanation::getCode).containsExactly("gres-device-missing");
        assertThat(outage.getSummary()).contains("240 s before the failure, slurmd exited because /dev/nvidia0");
    }

    @Test
    void anExitThatSlurmdCameBackFromExplainsNothing() {
        Incident outage = new Story()
                .node("cn01", 0, NO_GPU)
                .node("cn01", 20, "slurmd version 24.05.8 started")
                .controller(500, DOWN)
                .incident();

        assertThat(nearby(outage)).containsExactly(NO_GPU);
        assertThat(outage.getExplanations()).isEmpty();
    }

    @Test
    void anErrorBesideAnAdministratorsDrainIsOnlyNearby() {
        Incident outage = new Story()
                .node("cn01", 0, NO_GPU)
                .drain(60, "cn01", "new cable")
                .incident();

        assertThat(nearby(outage)).containsExactly(NO_GPU);
        assertThat(outage.getExplanations()).isEmpty();
    }

    @Test
    void aJobsOwnerCannotExplainAnOutage() {
        Story story = new Story()
                .node("cn01", 0, "[5.batch] error: Munge decode failed: Expired credential")
                .controller(60, DOWN);

        assertThat(story.incident().getExplanations()).isEmpty();
    }

    @Test
    void onlyRecentErrorsOfThisNodeCountAndChatterDoesNot() {
        Incident outage = new Story()
                .node("cn01", 0, "error: long ago")
                .node("cn02", 900, "error: elsewhere")
                .node("cn01", 900, "error: MPI: Cannot create context for mpi/pmix")
                .node("cn01", 910, "error: a wording that nobody knows")
                .controller(920, "error: something odd on node cn01")
                .controller(930, "error: something odd on node cn02")
                .controller(1000, DOWN)
                .incident();

        assertThat(nearby(outage))
                .containsExactly("error: a wording that nobody knows", "error: something odd on node cn01");
    }

    @Test
    void earlierLapsesAreShown() {
        Incident outage = new Story()
                .controller(0, "error: Nodes cn01 not responding")
                .controller(300, "error: Nodes cn01 not responding")
                .controller(1500, DOWN)
                .incident();

        assertThat(outage.getNearby()).extracting(TimelineEntry::getAt).containsExactly(Story.at(0), Story.at(300));
    }

    @Test
    void ofAFloodOnlyAFewLinesTravelAndTheFatalOneIsAmongThem() {
        Story story = new Story();
        Random chance = new Random(1);
        for (int i = 0; i < 4000; i++) {
            story.node("cn01", i / 100.0, "error: " + word(chance));
        }
        story.node("cn01", 50, NO_GPU).controller(60, DOWN);
        ErrorBatch batch = new ErrorBatch(Rules.DEFAULTS);
        List<Fact> sent = new ArrayList<>();
        story.facts().forEach(line -> batch.add(line.fact()));
        batch.flush((node, line) -> sent.add(line));

        assertThat(sent).hasSize(12);
        assertThat(nearby(story.incident())).hasSize(12).contains(NO_GPU);
    }

    private static List<ClusterFact> troubleWithErrors(Random chance) {
        Story story = Soup.of(chance);
        List<ClusterFact> trouble = story.facts();
        for (int i = 0; i < 60 && !trouble.isEmpty(); i++) {
            long near = trouble.get(chance.nextInt(trouble.size())).fact().at()
                    - Story.at(0).toEpochMilli();
            double time = near / 1000.0 + chance.nextInt(1200) - 800;
            String node = "a" + (1 + chance.nextInt(4));
            switch (chance.nextInt(8)) {
                case 0 -> story.controller(time, "error: Nodes " + node + " not responding");
                case 1 -> story.controller(time, "error: Node " + node + " appears to have a different slurm.conf");
                case 2 ->
                    IntStream.range(0, 16).forEach(each -> story.node(node, time + each, "error: " + word(chance)));
                default -> story.node(node, time, ON_NODES.get(chance.nextInt(ON_NODES.size())));
            }
        }
        return story.facts();
    }

    @Property(tries = 40, seed = "1", shrinking = ShrinkingMode.OFF)
    void nearbyErrorsAndExplanationsDependOnNeitherOrderNorRepetition(@ForAll long seed) {
        Random chance = new Random(seed);
        List<ClusterFact> lines = troubleWithErrors(chance);
        Stages stages = new Stages();
        for (ClusterFact line : Soup.scrambled(lines, chance)) {
            stages.accept(line);
            switch (chance.nextInt(12)) {
                case 0 -> stages.crash();
                case 1, 2 -> stages.commit();
                case 3, 4 -> stages.drain();
                default -> stages.step(chance.nextInt(2 * Stages.PARTITIONS), 1 + chance.nextInt(3));
            }
        }

        Essence.assertSame(stages.settle(), Story.analyze(lines, Rules.DEFAULTS));
    }

    @Test
    void thatRandomTroubleHasExplanationsAndMoreErrorsThanFit() {
        List<Findings> all = IntStream.range(0, 30)
                .mapToObj(seed -> Story.analyze(troubleWithErrors(new Random(seed)), Rules.DEFAULTS))
                .toList();

        assertThat(all.stream().flatMap(each -> each.incidents().stream()))
                .anyMatch(incident -> incident.getSummary().contains("before the failure"))
                .anyMatch(incident -> incident.getTruncated().contains("nearby"));
        assertThat(all.stream().flatMap(each -> each.kills().stream()))
                .anyMatch(kill -> !kill.getExplanations().isEmpty());
    }
}
