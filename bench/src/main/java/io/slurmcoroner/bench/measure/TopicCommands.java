package io.slurmcoroner.bench.measure;

import io.slurmcoroner.bench.process.ChildProcess;
import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.bench.process.Wait;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The commands that read the topics and then end, as whole processes of one release. */
record TopicCommands(Supplier<ProcessBuilder> launcher, Path settings, Scratch scratch) {
    /** Their time must not grow with the past. */
    static final List<String> DAILY = List.of("status", "node", "why", "ack");

    record Took(double seconds, double cpuSeconds) {}

    /** What is asked about: a job that hung on a node. */
    record Subject(String node, long job, String incident) {}

    /**
     * One command.
     *
     * @param says what its output has to hold
     */
    record Command(String name, String says, List<String> arguments) {
        static Command of(String name, String says, String... arguments) {
            return new Command(name, says, List.of(arguments));
        }

        boolean daily() {
            return DAILY.contains(name);
        }
    }

    /** @param open the node that is out now */
    static List<Command> about(Subject past, String open) {
        String job = Long.toString(past.job());
        return List.of(
                Command.of("status", open, "status"),
                Command.of("node", job, "node", past.node()),
                Command.of("why", past.node(), "why", job),
                Command.of("ack", "Acknowledged", "ack", open),
                Command.of("show", job, "show", past.incident()),
                Command.of("silence", "spare01", "silence", "spare01", "--cluster=live1", "--for=1h", "test"),
                Command.of("why --user", "kill", "why", "--user=1001"),
                Command.of("tail --latest", past.node(), "tail", "--latest"),
                Command.of("report", "Read the topics", "report"),
                Command.of("respond --replay", "page", "respond", "--replay"),
                Command.of("doctor", "line", "doctor"));
    }

    /** The medians of so many runs. */
    Took time(Command command, int runs) throws IOException {
        List<Double> seconds = new ArrayList<>();
        List<Double> cpu = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            Path output = scratch.fresh(command.arguments().get(0) + ".out");
            double cpuBefore = ChildProcess.cpuSecondsOfEnded();
            long began = System.nanoTime();
            try (ChildProcess child = start(command.arguments(), output)) {
                // Its status tells what it found, and nobody polls here.
                child.finish(command.name().equals("doctor") ? 1 : 0);
            }
            seconds.add(Wait.secondsSince(began));
            cpu.add(ChildProcess.cpuSecondsOfEnded() - cpuBefore);
            if (!Files.readString(output).contains(command.says())) {
                throw Failure.of(command.name() + " did not say \"" + command.says() + "\"; see " + output);
            }
        }
        return new Took(Figures.percentile(seconds, 0.5), Figures.percentile(cpu, 0.5));
    }

    ChildProcess start(List<String> arguments, Path output) {
        ProcessBuilder builder = launcher.get();
        builder.command().addAll(arguments);
        builder.command().add("--config=" + settings);
        return new ChildProcess(builder, output);
    }
}
