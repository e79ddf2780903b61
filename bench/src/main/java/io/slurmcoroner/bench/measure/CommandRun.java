package io.slurmcoroner.bench.measure;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.bench.baseline.Json;
import io.slurmcoroner.bench.process.ChildProcess;
import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.bench.process.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** One whole process, which has ended well. Its output is in a file. */
record CommandRun(double seconds, double cpuSeconds, double peakMegabytes, Path output) {
    static CommandRun of(ProcessBuilder command, Scratch scratch) {
        Path output = command.redirectOutput().file() == null
                ? scratch.fresh("output")
                : command.redirectOutput().file().toPath();
        double cpuBefore = ChildProcess.cpuSecondsOfEnded();
        long began = System.nanoTime();
        try (ChildProcess process =
                new ChildProcess(command.redirectOutput(output.toFile()), scratch.fresh("errors"))) {
            process.finish();
            return new CommandRun(
                    Wait.secondsSince(began),
                    ChildProcess.cpuSecondsOfEnded() - cpuBefore,
                    process.peakMegabytes(),
                    output);
        }
    }

    /** Of {@code coroner analyze}, whose answer is checked. The launcher is still without arguments. */
    static CommandRun ofAnalyze(ProcessBuilder launcher, Path folder, Consumer<List<JsonNode>> check, Scratch scratch)
            throws IOException {
        launcher.command().addAll(List.of("analyze", "--timezone", "UTC", "--format", "json", folder.toString()));
        CommandRun run = of(launcher, scratch);
        check.accept(Files.readAllLines(run.output()).stream().map(Json::tree).toList());
        return run;
    }
}
