package io.slurmcoroner.bench.measure;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.bench.measure.TopicCommands.Took;
import io.slurmcoroner.bench.process.ChildProcess;
import io.slurmcoroner.bench.process.Launch;
import io.slurmcoroner.bench.process.ProductSettings;
import io.slurmcoroner.bench.process.Scratch;
import io.slurmcoroner.bench.process.Wait;
import io.slurmcoroner.bench.stream.LiveHangs;
import io.slurmcoroner.bench.stream.Track;
import io.slurmcoroner.bench.workload.CancelledYear;
import io.slurmcoroner.input.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Loads a year of history while hangs happen, and times every command on the topics before and after. */
final class HistoryLoad {
    private static final String APPLICATION = "history";
    private static final int JOBS = 120_000;
    private static final int LINES_PER_JOB = 5;
    private static final int SECONDS_BETWEEN_HANGS = 5;
    private static final int DAILY_RUNS = 3;
    private static final Pattern VERDICT = Pattern.compile("STEP (\\d+)\\.0 STEPD TERMINATED ON (\\S+) ");

    private final Options options;
    private final Scratch scratch;
    private final Path logs;
    private final List<MatchResult> hangs;

    /** One release's figures. The load's CPU is the service's, and the commands are by name. */
    private record Result(Took load, double liveHang, Map<String, Took> small, Map<String, Took> large) {}

    private HistoryLoad(Options options, Scratch scratch) throws IOException {
        this.options = options;
        this.scratch = scratch;
        logs = options.history == null ? scratch.fresh("logs") : options.history.toAbsolutePath();
        if (options.history == null) {
            CancelledYear.write((int) (options.lines((long) JOBS * LINES_PER_JOB) / LINES_PER_JOB), options.seed, logs);
        }
        hangs = VERDICT.matcher(Files.readString(logs.resolve(CancelledYear.NODES_LOG)))
                .results()
                .toList();
        if (hangs.isEmpty()) {
            throw Failure.usage("there is no hang in " + logs.resolve(CancelledYear.NODES_LOG));
        }
    }

    static Figures take(Options options, Scratch scratch) throws IOException {
        HistoryLoad measure = new HistoryLoad(options, scratch);
        Figures figures = new Figures("Topics, with a year of history that holds %,d hangs", measure.hangs.size());
        Path release = options.release;
        Result old = release == null ? null : measure.run(() -> Launch.release(release), "", 1);
        Result product = measure.run(() -> Launch.coroner(""), options.recording("history"), DAILY_RUNS);

        List<Result> both = old == null ? List.of(product) : List.of(old, product);
        figures.columns(
                "Seconds",
                old == null ? List.of("This", "its CPU") : List.of("Other release", "its CPU", "This", "its CPU"));
        row(figures, "The load, from the start of `ship`", both, Result::load);
        row(figures, "The slowest live hang in it", both, each -> new Took(each.liveHang(), Double.NaN));
        for (String name : product.small().keySet()) {
            row(
                    figures,
                    "`" + name + "`, no past",
                    both,
                    each -> requireNonNull(each.small().get(name)));
            row(
                    figures,
                    "`" + name + "`, after the load",
                    both,
                    each -> requireNonNull(each.large().get(name)));
        }
        if (old != null) {
            figures.atLeast(
                    "the load, times as fast as the other release",
                    old.load().seconds() / product.load().seconds(),
                    2);
        }
        figures.atMost("the slowest live hang, in seconds", product.liveHang(), 10);
        for (String name : TopicCommands.DAILY) {
            figures.atMost(
                    "`" + name + "` after the load / with no past",
                    requireNonNull(product.large().get(name)).seconds()
                            / requireNonNull(product.small().get(name)).seconds(),
                    2);
        }
        return figures;
    }

    private static void row(Figures figures, String name, List<Result> releases, Function<Result, Took> figure) {
        figures.row(
                name,
                releases.stream()
                        .map(figure)
                        .flatMap(took -> Stream.of(took.seconds(), took.cpuSeconds()))
                        .toList());
    }

    /** Each release gets a broker of its own, so that neither meets a warmer one. */
    private Result run(Supplier<ProcessBuilder> launcher, String recording, int dailyRuns) throws IOException {
        try (Track track = new Track(scratch, Map.of())) {
            Map<String, String> values = ProductSettings.of(track.kafka(), APPLICATION, scratch.fresh("data"));
            // As a site runs it.
            values.remove("suspicion-hold");
            values.putAll(options.settings);
            Path settings = scratch.write("coroner", values);
            TopicCommands commands = new TopicCommands(launcher, settings, scratch);
            TopicCommands service = recording.isEmpty()
                    ? commands
                    : new TopicCommands(() -> Launch.coroner(recording), settings, scratch);
            try (ChildProcess run = service.start(List.of("run"), scratch.fresh("run.log"))) {
                run.awaitSaying("Running");
                try (LiveHangs live = new LiveHangs(track.kafka())) {
                    live.send();
                    awaitAll(live, run);
                    // Untimed: the launcher may make its archive of classes, and the broker is cold.
                    commands.time(
                            TopicCommands.about(subject(live, LiveHangs.NODE, LiveHangs.JOB), LiveHangs.NODE)
                                    .get(0),
                            1);
                    Map<String, Took> small = time(commands, subject(live, LiveHangs.NODE, LiveHangs.JOB), dailyRuns);

                    double cpuBefore = run.cpuSeconds();
                    double seconds = load(commands, live, run, track);
                    double cpu = run.cpuSeconds() - cpuBefore;
                    double worst = awaitAll(live, run);
                    Result result =
                            new Result(new Took(seconds, cpu), worst, small, time(commands, pastHang(live), dailyRuns));
                    run.stop();
                    return result;
                }
            }
        }
    }

    /** It ends when every hang of the history has come out resolved, and the service has read all that there is. */
    private double load(TopicCommands commands, LiveHangs live, ChildProcess run, Track track) {
        long began = System.nanoTime();
        long[] lastHang = {began};
        try (ChildProcess ship = commands.start(List.of("ship", logs.toString()), scratch.fresh("ship.log"))) {
            Wait.until("the load", Duration.ZERO, () -> {
                run.requireAlive();
                live.read();
                if (Wait.secondsSince(lastHang[0]) >= SECONDS_BETWEEN_HANGS) {
                    lastHang[0] = System.nanoTime();
                    live.send();
                }
                if (ship.isAlive()) {
                    return false;
                }
                ship.finish();
                return live.resolvedHangs() == hangs.size() && track.hasReadEverything(APPLICATION);
            });
        }
        return Wait.secondsSince(began);
    }

    /** Returns the seconds that the slowest took. */
    private static double awaitAll(LiveHangs live, ChildProcess run) {
        Wait.until("the live hangs", Duration.ZERO, () -> {
            run.requireAlive();
            live.read();
            return live.allArrived();
        });
        return live.takeWorstSeconds();
    }

    private Map<String, Took> time(TopicCommands commands, TopicCommands.Subject subject, int dailyRuns)
            throws IOException {
        Map<String, Took> seconds = new LinkedHashMap<>();
        for (TopicCommands.Command command : TopicCommands.about(subject, LiveHangs.NODE)) {
            if (command.daily() || !options.productOnly) {
                seconds.put(command.name(), commands.time(command, command.daily() ? options.repeats(dailyRuns) : 1));
            }
        }
        return seconds;
    }

    private TopicCommands.Subject pastHang(LiveHangs live) {
        MatchResult hang = hangs.get(hangs.size() / 2);
        return subject(live, hang.group(2), Long.parseLong(hang.group(1)));
    }

    private static TopicCommands.Subject subject(LiveHangs live, String node, long job) {
        return new TopicCommands.Subject(node, job, live.incidentOf(job));
    }
}
