package io.slurmcoroner.bench.measure;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.bench.baseline.Sec;
import io.slurmcoroner.bench.process.ChildProcess;
import io.slurmcoroner.bench.process.Launch;
import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.bench.process.Wait;
import io.slurmcoroner.bench.workload.LogFolder;
import io.slurmcoroner.bench.workload.Mix;
import io.slurmcoroner.bench.workload.Planted;
import io.slurmcoroner.bench.workload.Workload;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** {@code coroner analyze} against another release and against grep into SEC, as whole processes. */
final class AnalyzeSpeed {
    private static final String PRODUCT = "analyze";
    private static final String OLD = "other release";
    private static final String SECONDS = ": seconds";
    private static final String MEMORY = ": peak resident MB";

    private AnalyzeSpeed() {}

    static Figures ofDebugLogs(Options options, Scratch scratch) throws IOException {
        Workload workload = Workload.of(Mix.DEBUG, Measure.NODES, options.lines(3_000_000), options.seed);
        Figures figures =
                new Figures("Files, debug mix: %,d lines, %d incidents", workload.lines(), workload.incidents());
        Path folder = scratch.fresh("logs");
        LogFolder.write(workload, folder);
        Path merged = scratch.fresh("merged.log");
        Sec.writeInput(workload, merged);
        for (int repeat = 0; repeat < options.repeats(3); repeat++) {
            if (!options.productOnly) {
                sec(workload, merged, figures, scratch);
            }
            runBoth(folder, finds(workload), options, figures, scratch);
        }
        if (!options.productOnly) {
            figures.note(
                    "times as fast as grep into SEC: %.2f", figures.ratio("grep | sec" + SECONDS, PRODUCT + SECONDS));
        }
        compareReleases(options, figures);
        return figures;
    }

    static Figures ofDefaultLogs(Options options, Scratch scratch) throws IOException {
        Workload workload = Workload.of(Mix.DEFAULT, Measure.NODES, options.lines(2_600_000), options.seed);
        Figures figures =
                new Figures("Files, default mix: %,d lines, %d incidents", workload.lines(), workload.incidents());
        Path folder = scratch.fresh("logs");
        LogFolder.write(workload, folder);
        for (int repeat = 0; repeat < options.repeats(3); repeat++) {
            runBoth(folder, finds(workload), options, figures, scratch);
        }
        compareReleases(options, figures);
        return figures;
    }

    static Figures ofOneSample(Options options, Scratch scratch) throws IOException {
        Figures figures = new Figures("Files, samples/stuck-batch");
        Path folder = Launch.HOME.resolve("samples/stuck-batch");
        Consumer<List<JsonNode>> check = incidents -> {
            if (incidents.size() != 1) {
                throw Failure.of("the sample gave " + incidents.size() + " incidents, and has one");
            }
        };
        for (int repeat = 0; repeat < options.repeats(7); repeat++) {
            runBoth(folder, check, options, figures, scratch);
        }
        compareReleases(options, figures);
        return figures;
    }

    static Consumer<List<JsonNode>> finds(Workload workload) {
        return incidents -> Planted.requireAllInJson(workload.planted(), incidents);
    }

    private static void runBoth(
            Path folder, Consumer<List<JsonNode>> check, Options options, Figures figures, Scratch scratch)
            throws IOException {
        if (options.release != null) {
            add(figures, OLD, CommandRun.ofAnalyze(Launch.release(options.release), folder, check, scratch));
        }
        add(
                figures,
                PRODUCT,
                CommandRun.ofAnalyze(Launch.coroner(options.recording("analyze")), folder, check, scratch));
    }

    private static void add(Figures figures, String name, CommandRun run) {
        figures.add(name + SECONDS, run.seconds());
        figures.add(name + ": CPU seconds", run.cpuSeconds());
        figures.add(name + MEMORY, run.peakMegabytes());
    }

    private static void compareReleases(Options options, Figures figures) {
        if (options.release != null) {
            figures.note("times as fast as the other release: %.2f", figures.ratio(OLD + SECONDS, PRODUCT + SECONDS));
            figures.note("share of the other release's memory: %.2f", figures.ratio(PRODUCT + MEMORY, OLD + MEMORY));
        }
    }

    private static void sec(Workload workload, Path input, Figures figures, Scratch scratch) throws IOException {
        Path output = scratch.fresh("sec.out");
        double cpuBefore = ChildProcess.cpuSecondsOfEnded();
        long began = System.nanoTime();
        try (ChildProcess sec = new ChildProcess(Sec.command(input, output), scratch.fresh("sec.log"))) {
            sec.finish();
        }
        figures.add("grep | sec: seconds", Wait.secondsSince(began));
        figures.add("grep | sec: CPU seconds", ChildProcess.cpuSecondsOfEnded() - cpuBefore);
        figures.add("grep | sec: incidents found", (double) Sec.found(workload, output));
    }
}
