package io.slurmcoroner.bench.measure;

import io.slurmcoroner.bench.process.ChildProcess;
import io.slurmcoroner.bench.process.Launch;
import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.bench.stream.Arrivals;
import io.slurmcoroner.bench.stream.Contender;
import io.slurmcoroner.bench.stream.Track;
import io.slurmcoroner.bench.workload.LogFolder;
import io.slurmcoroner.bench.workload.Mix;
import io.slurmcoroner.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;

/** The peak resident size of the real processes, under the launcher's own flags. */
final class Memory {
    private static final int NODES = 10_000;
    private static final String RUN = "run: peak resident MB";
    private static final String ANALYZE = "analyze: peak resident MB";

    private Memory() {}

    static Figures take(Options options, Scratch scratch) throws IOException {
        Workload inFiles = Workload.of(Mix.DEFAULT, Measure.NODES, options.lines(3_000_000), options.seed);
        Workload inKafka = Workload.of(Mix.DEFAULT, NODES, Math.max(1, inFiles.lines() / 3), options.seed);
        Figures figures = new Figures(
                "Memory, default mix: run on %,d lines of %,d nodes, analyze on %,d lines",
                inKafka.lines(), NODES, inFiles.lines());
        try (Track track = new Track(scratch, options.settings)) {
            track.load(inKafka);
            for (int repeat = 0; repeat < options.repeats(1); repeat++) {
                figures.add(RUN, run(track, inKafka, options.recording("memory-run")));
            }
        }
        Path folder = scratch.fresh("logs");
        LogFolder.write(inFiles, folder);
        for (int repeat = 0; repeat < options.repeats(1); repeat++) {
            CommandRun run = CommandRun.ofAnalyze(
                    Launch.coroner(options.recording("memory-analyze")), folder, AnalyzeSpeed.finds(inFiles), scratch);
            figures.add(ANALYZE, run.peakMegabytes());
            figures.add("analyze: seconds", run.seconds());
        }
        figures.atMost(RUN, figures.median(RUN), 1024);
        figures.atMost(ANALYZE, figures.median(ANALYZE), 1024);
        return figures;
    }

    private static double run(Track track, Workload workload, String javaOptions) {
        try (ChildProcess run = track.serve(Contender.PRODUCT, javaOptions);
                Arrivals arrivals = new Arrivals(track, Contender.PRODUCT)) {
            arrivals.untilResolved(workload.planted(), () -> {
                run.requireAlive();
                return track.isConsumed();
            });
            double peak = run.peakMegabytes();
            run.stop();
            return peak;
        }
    }
}
