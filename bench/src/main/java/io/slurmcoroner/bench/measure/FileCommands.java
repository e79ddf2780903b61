package io.slurmcoroner.bench.measure;

import com.fasterxml.jackson.databind.JsonNode;
import io.slurmcoroner.bench.baseline.Sec;
import io.slurmcoroner.bench.process.Launch;
import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.bench.workload.LogFolder;
import io.slurmcoroner.bench.workload.Mix;
import io.slurmcoroner.bench.workload.Workload;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Every command that reads files, on a small and a large input, beside another release in the same run. */
final class FileCommands {
    private static final int LARGE_LINES = 2_600_000;
    private static final int HUGE_LINES = 20_000_000;
    private static final int DEBUG_LINES = 3_000_000;
    private static final int HEAP_MEGABYTES = 512;

    /** The words after {@code coroner}, how many times as fast it should be on the large input, and what it must say. */
    private record Command(String name, List<String> words, double target, String answer) {}

    private final Options options;
    private final Scratch scratch;
    private final Figures figures =
            new Figures("Commands on files; the baseline is the other release, unless one is named");

    private FileCommands(Options options, Scratch scratch) {
        this.options = options;
        this.scratch = scratch;
        figures.columns(
                "", List.of("seconds", "CPU seconds", "MB", "baseline: s", "CPU seconds", "MB", "times as fast"));
    }

    static Figures take(Options options, Scratch scratch) throws IOException {
        FileCommands commands = new FileCommands(options, scratch);
        commands.onSample();
        commands.onDefaultLogs();
        commands.againstSec();
        commands.inSmallHeap();
        return commands.figures;
    }

    private void onSample() throws IOException {
        Path folder = Launch.HOME.resolve("samples/stuck-batch");
        List<JsonNode> incidents = new ArrayList<>();
        // The first run of a launcher also makes its archive of classes.
        if (options.release != null) {
            CommandRun.ofAnalyze(Launch.release(options.release), folder, found -> {}, scratch);
        }
        CommandRun.ofAnalyze(Launch.coroner(""), folder, incidents::addAll, scratch);
        for (Command command : commands(incidents)) {
            compare(command, folder, "one hang's lines", 0, options.repeats(3));
        }
    }

    private void onDefaultLogs() throws IOException {
        Workload workload = Workload.of(Mix.DEFAULT, Measure.NODES, options.lines(LARGE_LINES), options.seed);
        Path folder = write(workload);
        List<JsonNode> incidents = new ArrayList<>();
        CommandRun.ofAnalyze(
                Launch.coroner(""), folder, AnalyzeSpeed.finds(workload).andThen(incidents::addAll), scratch);
        for (Command command : commands(incidents)) {
            compare(command, folder, describe(workload, "default-level"), command.target(), options.repeats(1));
        }
        Scratch.delete(folder);
    }

    /** They ask about the first hang. */
    private static List<Command> commands(List<JsonNode> incidents) {
        JsonNode hang = incidents.stream()
                .filter(incident -> incident.path("kind").asText().equals("unkillable_step"))
                .findFirst()
                .orElseThrow(() -> Failure.of("the logs hold no hang; give more --lines"));
        String job = hang.at("/job/id").asText();
        String node = hang.path("hostlist").asText();
        return List.of(
                new Command("why", List.of("why", job), 4, node),
                new Command("status", List.of("status"), 4, "node"),
                new Command("node", List.of("node", node), 4, job),
                new Command("show", List.of("show", hang.path("id").asText()), 0, job),
                new Command("analyze", List.of("analyze"), 2.5, job),
                new Command("doctor", List.of("doctor"), 2.5, "lines"),
                new Command("report", List.of("report"), 1.5, node));
    }

    private void compare(Command command, Path folder, String input, double target, int repeats) throws IOException {
        List<CommandRun> own = new ArrayList<>();
        List<CommandRun> other = new ArrayList<>();
        for (int repeat = 0; repeat < repeats; repeat++) {
            if (options.release != null) {
                other.add(run(Launch.release(options.release), command, folder));
            }
            own.add(run(Launch.coroner(options.recording(command.name())), command, folder));
        }
        add(command.name(), input, own, other, target);
    }

    private CommandRun run(ProcessBuilder launcher, Command command, Path folder) throws IOException {
        launcher.command().addAll(command.words());
        launcher.command().addAll(List.of("--timezone", "UTC", folder.toString()));
        CommandRun run = CommandRun.of(launcher, scratch);
        if (!Files.readString(run.output()).contains(command.answer())) {
            throw Failure.of(
                    "the answer of " + launcher.command() + " lacks " + command.answer() + ": " + run.output());
        }
        return run;
    }

    private void againstSec() throws IOException {
        Workload workload = Workload.of(Mix.DEBUG, Measure.NODES, share(DEBUG_LINES), options.seed);
        Path folder = write(workload);
        Path merged = scratch.fresh("merged.log");
        Sec.writeInput(workload, merged);
        List<CommandRun> own = new ArrayList<>();
        List<CommandRun> sec = new ArrayList<>();
        for (int repeat = 0; repeat < options.repeats(3); repeat++) {
            if (!options.productOnly) {
                sec.add(CommandRun.of(Sec.command(merged, scratch.fresh("sec.out")), scratch));
            }
            own.add(CommandRun.ofAnalyze(Launch.coroner(""), folder, AnalyzeSpeed.finds(workload), scratch));
        }
        add("analyze", describe(workload, "debug") + ", against grep into SEC", own, sec, 1);
        Scratch.delete(folder);
        Files.delete(merged);
    }

    /** The process fails if the heap is too small, and the bench with it. */
    private void inSmallHeap() throws IOException {
        Workload workload = Workload.of(Mix.DEFAULT, Measure.NODES, share(HUGE_LINES), options.seed);
        CommandRun run = CommandRun.ofAnalyze(
                Launch.coroner("-Xmx" + HEAP_MEGABYTES + "m"), write(workload), AnalyzeSpeed.finds(workload), scratch);
        add(
                "analyze",
                describe(workload, "default-level") + ", in a heap of " + HEAP_MEGABYTES + " MB",
                List.of(run),
                List.of(),
                0);
        figures.note("analyze of %s within a heap of %d MB: met", describe(workload, "default-level"), HEAP_MEGABYTES);
    }

    /** With {@code --lines}, the other inputs grow or shrink alike. */
    private long share(long lines) {
        return lines * options.lines(LARGE_LINES) / LARGE_LINES;
    }

    private Path write(Workload workload) throws IOException {
        Path folder = scratch.fresh("logs");
        LogFolder.write(workload, folder);
        return folder;
    }

    private static String describe(Workload workload, String level) {
        return String.format(Locale.ROOT, "%.1f M %s lines", workload.lines() / 1e6, level);
    }

    private void add(String command, String input, List<CommandRun> own, List<CommandRun> other, double target) {
        String name = command + ", " + input;
        List<Double> row = new ArrayList<>(medians(own));
        if (!other.isEmpty()) {
            double ratio = median(other, CommandRun::seconds) / median(own, CommandRun::seconds);
            row.addAll(medians(other));
            row.add(ratio);
            if (target > 0) {
                figures.atLeast(name + ", times as fast", ratio, target);
            }
        }
        figures.row(name, row);
    }

    private static List<Double> medians(List<CommandRun> runs) {
        return List.of(
                median(runs, CommandRun::seconds),
                median(runs, CommandRun::cpuSeconds),
                median(runs, CommandRun::peakMegabytes));
    }

    private static double median(List<CommandRun> runs, Function<CommandRun, Double> figure) {
        return Figures.percentile(runs.stream().map(figure).toList(), 0.5);
    }
}
