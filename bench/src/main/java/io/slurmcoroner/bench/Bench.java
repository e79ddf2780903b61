package io.slurmcoroner.bench;

import io.slurmcoroner.bench.crash.CrashCommand;
import io.slurmcoroner.bench.measure.Measure;
import io.slurmcoroner.bench.measure.Options;
import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The {@code bench/run} command. */
@Command(
        name = "bench/run",
        description = "Measures Slurm Coroner against baselines, and tries to make it lose something.",
        mixinStandardHelpOptions = true,
        subcommands = {GenerateCommand.class, CrashCommand.class, ResidentCommand.class})
public final class Bench implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    Options options;

    @Parameters(paramLabel = "MEASURE", description = "${COMPLETION-CANDIDATES} (default: all).")
    List<Measure> measures = List.of(Measure.values());

    public static void main(String[] args) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    if (!(error instanceof Failure failure)) {
                        throw error;
                    }
                    command.getErr().println("bench: " + failure.getMessage());
                    return failure.exitCode();
                })
                .execute(args));
    }

    @Override
    public Integer call() throws IOException {
        for (Measure measure : measures) {
            spec.commandLine().getErr().println("Measuring " + measure + " ...");
            Scratch scratch = new Scratch();
            measure.take(options, scratch).print(spec.commandLine().getOut());
            Scratch.delete(scratch.root());
        }
        return 0;
    }
}
