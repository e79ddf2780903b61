package io.slurmcoroner.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.analysis.Findings;
import io.slurmcoroner.engine.support.Soup;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.schemas.Explanation;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.TriggerKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ClientLinesTest {
    private static final List<String> CLIENTS = List.of(
            "srun: error: a1: task 0: Out Of Memory",
            "srun: error: a1: tasks 0-3: Segmentation fault",
            "srun: error: a1: task 0: Killed",
            "srun: error: Node failure on a2",
            "srun: Terminating StepId=$job.0",
            "srun: Force Terminated job $job",
            "srun: Exceeded job memory limit",
            "salloc: Prolog failure on node a3",
            "salloc: Job $job has exceeded its time limit and its allocation has been revoked.",
            "scancel: error: Kill job error on job id $job: Access/permission denied",
            "srun: error: Nodes a1 not responding, setting DOWN",
            "srun: error: update_node: node a1 reason set to: Kill task failed",
            "srun: error: *** JOB $job STEPD TERMINATED ON a1 AT 2026-03-05T10:15:02 DUE TO JOB NOT ENDING WITH SIGNALS ***",
            "sbatch: error: Munge decode failed: Expired credential");

    /** As a reader of files gives it: of this job, whether or not it names one. */
    private static ClusterFact client(String line, long job, long at) {
        RawLine raw = new RawLine(
                line.replace("$job", Long.toString(job)),
                "a1",
                null,
                null,
                null,
                0,
                -1,
                Instant.ofEpochMilli(at),
                null,
                null,
                false);
        Parsed parsed = new LineParser(Story.PARSING).parse(raw, Story.NOW);
        ClusterFact read =
                parsed instanceof Parsed.Recognised whole ? whole.fact() : ((Parsed.Dropped) parsed).partial();
        return new ClusterFact(
                read.cluster(),
                new Fact(read.fact().line(), read.fact().message().about(JobId.plain(job))));
    }

    private static List<KillRecord> kills(Story story, String... clientLines) {
        List<ClusterFact> lines = new ArrayList<>(story.facts());
        Stream.of(clientLines)
                .forEach(line -> lines.add(client(line, 7, Story.at(100).toEpochMilli())));
        return Story.analyze(lines, Rules.DEFAULTS).kills();
    }

    @Test
    void noClientLineOpensAnIncidentOrChangesOne() {
        int killsChanged = 0;
        for (int seed = 0; seed < 100; seed++) {
            Random chance = new Random(seed);
            List<ClusterFact> logs = Soup.of(chance).facts();
            List<ClusterFact> all = new ArrayList<>(logs);
            for (String line : CLIENTS) {
                Fact near = logs.get(chance.nextInt(logs.size())).fact();
                JobId job = near.message().job();
                all.add(client(line, job == null ? 100 : job.id(), near.at() + chance.nextInt(4000) - 2000));
            }
            Findings without = Story.analyze(logs, Rules.DEFAULTS);
            Findings with = Story.analyze(all, Rules.DEFAULTS);

            assertThat(with.incidents()).as("seed " + seed).isEqualTo(without.incidents());
            killsChanged += with.kills().equals(without.kills()) ? 0 : 1;
        }
        assertThat(killsChanged).as("the same lines do reach kill records").isGreaterThan(50);
    }

    @Test
    void aCrashTurnsAPlainCancelIntoATaskFailure() {
        Story story = new Story().cancelLine("a1", 100, 7, "0");

        assertThat(kills(story, CLIENTS.get(1), CLIENTS.get(4))).singleElement().satisfies(kill -> {
            assertThat(kill.getTrigger().getKind()).isEqualTo(TriggerKind.task_failure);
            assertThat(kill.getStepsOnly()).isTrue();
            assertThat(kill.getExplanations()).extracting(Explanation::getCode).containsExactly("task-segfault");
        });
    }

    @Test
    void whatAUsersCancelDoesToItsTasksIsNotItsCause() {
        Story story = new Story().start(0, 7, "a[1-2]").request(100, 7, 1001).cancelLine("a1", 100, 7, "0");

        assertThat(kills(story, CLIENTS.get(1), CLIENTS.get(2))).singleElement().satisfies(kill -> {
            assertThat(kill.getTrigger().getKind()).isEqualTo(TriggerKind.cancel);
            assertThat(kill.getExplanations()).isEmpty();
            assertThat(kill.getStepsOnly()).isFalse();
            assertThat(kill.getHostlist()).isEqualTo("a[1-2]");
        });
    }

    @Test
    void outOfMemoryNeedsNoOtherLine() {
        assertThat(kills(new Story(), CLIENTS.get(0)))
                .extracting(kill -> kill.getTrigger().getKind())
                .containsExactly(TriggerKind.out_of_memory);
    }

    @Test
    void aProgramThatCrashesAloneWasNotKilled() {
        assertThat(kills(new Story(), CLIENTS.get(1))).isEmpty();
    }
}
