package io.slurmcoroner.bench.workload;

import io.slurmcoroner.input.Failure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A cluster's logs with known incidents: the jobs of a lab run, replayed on racks of four nodes. The same figures give
 * the same lines.
 *
 * @param lines met to within one job's lines
 * @param incidents one for every six minutes, which makes the span of the logs
 * @param stormNodes the size of one storm of hangs, at most one node a rack; or 0
 */
public record Workload(Mix mix, int nodes, long lines, int incidents, int stormNodes, long seed) {
    public static final long START = Instant.parse("2026-03-02T00:00:00Z").toEpochMilli();

    private static final int LINES_PER_INCIDENT = 10_000;
    private static final int TEAMS = 100;
    private static final int LEAST_STORM = 3;
    private static final long FIRST_JOB = 1_000_000;
    private static final Map<Mix, LabRun> LAB = new ConcurrentHashMap<>();

    public Workload {
        if (nodes < LabRun.NODES.size() || lines < 1 || incidents < 1) {
            throw Failure.usage("a workload needs at least 4 nodes, one line and one incident");
        }
        if (stormNodes != 0 && (stormNodes < LEAST_STORM || stormNodes > nodes / LabRun.NODES.size())) {
            throw Failure.usage("a storm takes from 3 nodes to a quarter of the cluster");
        }
    }

    /** With an incident for every 10,000 lines, and no storm. */
    public static Workload of(Mix mix, int nodes, long lines, long seed) {
        return new Workload(mix, nodes, lines, (int) Math.max(6, lines / LINES_PER_INCIDENT), 0, seed);
    }

    public List<Planted> planted() {
        return List.copyOf(new Plot(this, lab()).planted);
    }

    /** Hands over the lines in the order of their times, and returns how many there were. */
    public long play(Consumer<LogLine> sink) {
        return play(true, sink);
    }

    /** The same without the lines of the incidents. */
    public void playOrdinaryJobs(Consumer<LogLine> sink) {
        play(false, sink);
    }

    private long play(boolean withIncidents, Consumer<LogLine> sink) {
        List<Replay> plot = new Plot(this, lab()).replays;
        PriorityQueue<Replay> playing = new PriorityQueue<>(Comparator.comparingLong(Replay::nextAt));
        playing.addAll(withIncidents ? plot : List.of());
        long plantedLines = plot.stream().mapToLong(Replay::size).sum();
        long wanted = lines - plantedLines;
        if (wanted <= 0) {
            throw Failure.usage(incidents + " incidents alone take " + plantedLines + " lines; ask for more lines");
        }
        long span = incidents * Plot.GAP / 1000;
        Random random = new Random(~seed);
        // Dealt like cards, so that the shapes keep their proportions in a small workload too.
        List<Script> deck = new ArrayList<>(lab().ordinary());
        long dealt = 0;
        long job = FIRST_JOB;
        for (int turn = 0; dealt < wanted; turn = (turn + 1) % deck.size()) {
            if (turn == 0) {
                Collections.shuffle(deck, random);
            }
            long at = START + span * dealt / wanted * 1000;
            playUntil(at, playing, sink);
            Script script = deck.get(turn);
            playing.add(new Replay(script, cast(at, random.nextInt(racks()), job, random), null));
            job += script.jobCount();
            dealt += script.size();
        }
        playUntil(Long.MAX_VALUE, playing, sink);
        return plantedLines + dealt;
    }

    private static void playUntil(long end, PriorityQueue<Replay> playing, Consumer<LogLine> sink) {
        while (!playing.isEmpty() && playing.element().nextAt() < end) {
            Replay replay = playing.remove();
            sink.accept(replay.next());
            if (replay.hasNext()) {
                playing.add(replay);
            }
        }
    }

    int racks() {
        return nodes / LabRun.NODES.size();
    }

    Cast cast(long at, int rack, long firstJob, Random random) {
        return new Cast(at, "r" + (rack + 1), firstJob, 1000 + 10 * random.nextInt(TEAMS));
    }

    private LabRun lab() {
        return LAB.computeIfAbsent(mix, LabRun::of);
    }
}
