package io.slurmcoroner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.slurmcoroner.engine.support.CountingStore;
import io.slurmcoroner.engine.support.Stages;
import io.slurmcoroner.engine.support.Story;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.ObjIntConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What a line costs, counted in reads, writes and encodings, so that none of them can creep back. */
class CostTest {
    private static final int JOBS = 100;

    private final Stages stages = new Stages();

    private static Story healthy(Story story, int job) {
        return story.controller(job, "_slurm_rpc_submit_batch_job: JobId=" + job + " InitPrio=1 usec=4")
                .start(job, job, "a1")
                .launch("a1", job, job, 1001)
                .controller(job + 9, "_job_complete: JobId=" + job + " WEXITSTATUS 0")
                .controller(job + 9, "_job_complete: JobId=" + job + " done")
                .done("a1", job + 9, job, "batch")
                .done("a1", job + 9, job, "extern");
    }

    private static Story cancelled(Story story, int job) {
        return story.start(job, job, "a1")
                .launch("a1", job, job, 1001)
                .request(job + 9, job, 1001)
                .cancelLine("a1", job + 9, job, "batch")
                .done("a1", job + 10, job, "batch")
                .done("a1", job + 10, job, "extern");
    }

    @Test
    void aHealthyJobCostsOneReadOneWriteAndThreeItemsOnAHop() {
        assertThat(costOfEachJob(CostTest::healthy)).isEqualTo("1 reads, 1 writes, 0 scans, 3 items");
        assertThat(stages.killRevisions()).isEmpty();
    }

    @Test
    void aCleanCancelCostsFewMoreAndOneRevision() {
        assertThat(costOfEachJob(CostTest::cancelled)).isEqualTo("5 reads, 3 writes, 0 scans, 4 items");
        assertThat(stages.killRevisions()).hasSize(JOBS);
    }

    /** The few rows that a whole batch shares round away. */
    private String costOfEachJob(ObjIntConsumer<Story> job) {
        Story story = new Story();
        IntStream.rangeClosed(1, JOBS).forEach(id -> job.accept(story, id));
        stages.feedAtOnce(story);
        return sum(store -> store.reads) / JOBS + " reads, " + sum(store -> store.writes) / JOBS + " writes, "
                + sum(store -> store.scans) / JOBS + " scans, " + stages.hopItems() / JOBS + " items";
    }

    @Test
    void aJobOnTenTimesTheNodesCostsAtMostTwelveTimesAsMuchAsAVictim() {
        assertThat(costOfFault(4000, 1)).isLessThan(12 * costOfFault(400, 1));
    }

    @Test
    void aStormWithTenTimesTheVictimsCostsAtMostTwelveTimesAsMuch() {
        assertThat(costOfFault(1000, 10_000)).isLessThan(12 * costOfFault(100, 1000));
    }

    /** All nodes fail under jobs that share them out, and every record must fit. */
    private static long costOfFault(int nodes, int jobs) {
        Story story = new Story();
        for (int job = 1; job <= jobs; job++) {
            story.start(0, job, jobs == 1 ? "a[1-" + nodes + "]" : "a" + (1 + job % nodes))
                    .controller(600, "_job_complete: JobId=" + job + " WEXITSTATUS 1");
        }
        Stages fleet = new Stages()
                .feedAtOnce(story.controller(610, "error: Nodes a[1-" + nodes + "] not responding, setting DOWN"));
        List<Incident> incidents = fleet.settle().incidents();
        assertThat(incidents)
                .filteredOn(each -> each.getKind() == IncidentKind.storm)
                .singleElement()
                .extracting(Incident::getVictimCount)
                .isEqualTo(jobs);
        assertThat(incidents).allMatch(each -> Codec.INCIDENTS.toJson(each).length() < 256 << 10);
        return fleet.stores().stream()
                .mapToLong(store -> store.reads + store.writes + store.scans + store.bytesRead / 100)
                .sum();
    }

    @Test
    void tenTimesTheRateOfUnrelatedFailuresReadsAtMostTwelveTimesTheBytes() {
        assertThat(bytesReadInAWeekOf(1500)).isLessThan(12 * bytesReadInAWeekOf(150));
    }

    /** At the higher rate, chance makes hundreds of chains, and each is judged by the whole week before it. */
    private static long bytesReadInAWeekOf(int failures) {
        Stages fleet = new Stages();
        double[] times = new Random(1).doubles(failures, 0, 7 * 86_400).sorted().toArray();
        for (int from = 0; from < failures; from += 50) {
            Story batch = new Story();
            IntStream.range(from, from + 50).forEach(i -> batch.drain(times[i], "a" + i, "NHC: check 7 failed"));
            fleet.feedAtOnce(batch);
        }
        fleet.settle();
        return fleet.stores().stream().mapToLong(store -> store.bytesRead).sum();
    }

    static Stream<Arguments> endlessShapes() {
        return Stream.of(
                shape(
                        "a registration that is refused again and again",
                        (story, i) -> (i == 0 ? story.controller(0, "drain_nodes: node a1 state set to DRAIN") : story)
                                .controller(60 * i, "error: Node a1 has low real_memory size (191000 < 192000)")),
                shape(
                        "a health check that drains a drained node",
                        (story, i) -> story.drain(300 * i, "a1", "NHC: /scratch not mounted")),
                shape(
                        "the same after a kill failure",
                        (story, i) -> (i == 0 ? story.hang("a1", -90, 7, 1001) : story)
                                .drain(300 * i, "a1", "NHC: /scratch not mounted")),
                shape(
                        "a node that flaps",
                        (story, i) -> story.controller(240 * i, "error: Nodes a1 not responding, setting DOWN")
                                .controller(240 * i + 100, "node_did_resp: node a1 returned to service")),
                shape(
                        "a job of many steps",
                        (story, i) -> (i == 0 ? story.cancelLine("a1", 0, 7, "0") : story)
                                .done("a1", i, 7, Integer.toString(i))));
    }

    private static Arguments shape(String name, ObjIntConsumer<Story> turn) {
        return Arguments.of(name, turn);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("endlessShapes")
    void aLineCostsNoMoreAfterAPastTenTimesAsLong(String name, ObjIntConsumer<Story> turn) {
        long early = bytesReadAfter(1500, 0, turn);
        long late = bytesReadAfter(15_000, 1550, turn);

        assertThat(late).isLessThan(early * 3 / 2);
    }

    /** Feeds the turns up to this one in batches, and then measures fifty more, each with nothing at hand. */
    private long bytesReadAfter(int turns, int fed, ObjIntConsumer<Story> turn) {
        for (int from = fed; from < turns; from += 500) {
            Story batch = new Story();
            IntStream.range(from, Math.min(turns, from + 500)).forEach(i -> turn.accept(batch, i));
            stages.feedAtOnce(batch).after(Duration.ofSeconds(1));
        }
        stages.settle();
        long before = sum(store -> store.bytesRead);
        for (int i = turns; i < turns + 50; i++) {
            Story next = new Story();
            turn.accept(next, i);
            stages.restart().feed(next).drain();
        }
        return sum(store -> store.bytesRead) - before;
    }

    private long sum(ToLongFunction<CountingStore> count) {
        return stages.stores().stream().mapToLong(count).sum();
    }
}
