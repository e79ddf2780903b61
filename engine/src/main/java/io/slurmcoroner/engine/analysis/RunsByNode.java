package io.slurmcoroner.engine.analysis;

import static io.slurmcoroner.engine.analysis.SurveyedJobs.ENDED_WELL;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.EXIT;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.HISTORICAL;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.IRREGULAR;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.START;
import static io.slurmcoroner.engine.analysis.SurveyedJobs.STARTED;

import io.slurmcoroner.engine.correlate.UnfiledRuns;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.input.facts.HostList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The jobs that ran once, by node and time. A node's are put in order only when somebody asks for them. */
final class RunsByNode implements UnfiledRuns {
    private final String cluster;
    private final SurveyedJobs jobs;

    /** The runs on host list i are those from {@code firstRun[i]} on in {@link #runs}. */
    private final int[] firstRun;

    private final int[] runs;
    private final Map<String, List<Integer>> hostListsOfNode = new HashMap<>();
    private final Map<String, Timeline> starts = new HashMap<>();
    private final Map<@Nullable String, Timeline> goodEnds = new HashMap<>();

    RunsByNode(String cluster, SurveyedJobs jobs) {
        this.cluster = cluster;
        this.jobs = jobs;
        firstRun = new int[jobs.hostLists().size() + 1];
        for (int row = 0; row < jobs.size(); row++) {
            firstRun[jobs.hostListOf(row)] += ranOnce(row) ? 1 : 0;
        }
        for (int i = 1; i < firstRun.length; i++) {
            firstRun[i] += firstRun[i - 1];
        }
        runs = new int[firstRun[firstRun.length - 1]];
        for (int row = jobs.size() - 1; row >= 0; row--) {
            if (ranOnce(row)) {
                runs[--firstRun[jobs.hostListOf(row)]] = row;
            }
        }
        for (int i = 0; i < jobs.hostLists().size(); i++) {
            if (firstRun[i] < firstRun[i + 1]) {
                Integer number = i;
                for (String node : HostList.expand(jobs.hostLists().get(i))) {
                    hostListsOfNode
                            .computeIfAbsent(node, first -> new ArrayList<>())
                            .add(number);
                }
            }
        }
    }

    private boolean ranOnce(int row) {
        return jobs.is(row, STARTED) && !jobs.is(row, IRREGULAR);
    }

    /** The rows of the jobs on a node, in no order. */
    int[] on(String node) {
        List<Integer> hostLists = hostListsOfNode.getOrDefault(node, List.of());
        int size = 0;
        for (int each : hostLists) {
            size += firstRun[each + 1] - firstRun[each];
        }
        int[] rows = new int[size];
        for (int each : hostLists) {
            int count = firstRun[each + 1] - firstRun[each];
            size -= count;
            System.arraycopy(runs, firstRun[each], rows, size, count);
        }
        return rows;
    }

    @Override
    public List<Starts.Start> takeStarts(String name, String node, long time) {
        List<Starts.Start> found = new ArrayList<>();
        if (name.equals(cluster)) {
            starts.computeIfAbsent(node, first -> new Timeline(on(node), STARTED, START))
                    .take(time, row -> {
                        boolean old = jobs.is(row, HISTORICAL);
                        found.add(new Starts.Start(jobs.time(row, START), jobs.id(row), old, 0, old));
                    });
        }
        return found;
    }

    @Override
    public List<ToCorrelate.EndedWell> takeGoodEnds(String name, @Nullable String node, long time) {
        List<ToCorrelate.EndedWell> found = new ArrayList<>();
        if (name.equals(cluster)) {
            goodEnds.computeIfAbsent(node, first -> new Timeline(node == null ? runs : on(node), ENDED_WELL, EXIT))
                    .take(
                            time,
                            row -> found.add(new ToCorrelate.EndedWell(
                                    jobs.hostLists().get(jobs.hostListOf(row)),
                                    jobs.id(row),
                                    jobs.time(row, EXIT),
                                    false)));
        }
        return found;
    }

    /** Some jobs, by the stretch of time in which they started or ended. */
    private final class Timeline {
        /** The stretch's number in the upper half, and the job's row in the lower. */
        private final long[] sorted;

        private final Set<Long> taken = new HashSet<>();

        Timeline(int[] rows, int flag, int which) {
            long[] all = new long[rows.length];
            int size = 0;
            for (int row : rows) {
                if (jobs.is(row, flag)) {
                    all[size++] = (stretchOf(jobs.time(row, which)) << Integer.SIZE) | row;
                }
            }
            sorted = Arrays.copyOf(all, size);
            Arrays.sort(sorted);
        }

        private long stretchOf(long time) {
            return Math.min(Math.max(time, 0) / STRETCH, Integer.MAX_VALUE - 1);
        }

        void take(long time, IntConsumer rows) {
            int own = firstFrom(stretchOf(time));
            for (int place : new int[] {own - 1, own, firstFrom(stretchOf(time) + 1)}) {
                if (place >= 0 && place < sorted.length && taken.add(sorted[place] >> Integer.SIZE)) {
                    long stretch = sorted[place] >> Integer.SIZE;
                    for (int i = firstFrom(stretch), end = firstFrom(stretch + 1); i < end; i++) {
                        rows.accept((int) sorted[i]);
                    }
                }
            }
        }

        private int firstFrom(long stretch) {
            // No row has so high a number, so this is never found.
            return -Arrays.binarySearch(sorted, (stretch << Integer.SIZE) - 1) - 1;
        }
    }
}
