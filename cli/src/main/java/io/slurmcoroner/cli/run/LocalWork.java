package io.slurmcoroner.cli.run;

import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.cli.respond.Responding;
import io.slurmcoroner.cli.settings.InputSettings;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.PollSettings;
import io.slurmcoroner.cli.settings.RespondSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.monitor.BackgroundLoop;
import io.slurmcoroner.connectors.monitor.Health;
import io.slurmcoroner.connectors.poll.ControllerWatch;
import io.slurmcoroner.connectors.poll.PollOptions;
import io.slurmcoroner.connectors.poll.Poller;
import io.slurmcoroner.connectors.ship.Follower;
import io.slurmcoroner.connectors.ship.ShipOptions;
import io.slurmcoroner.connectors.ship.ThisMachine;
import io.slurmcoroner.views.text.Notices;
import io.slurmcoroner.views.text.SafeText;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What {@code run --local} does beside the service: it follows the logs, polls and responds. */
final class LocalWork implements AutoCloseable {
    private final List<BackgroundLoop> loops = new ArrayList<>();
    private final @Nullable Responding responding;

    /** The settings name the cluster. The topics must exist. */
    LocalWork(
            LocalCluster found,
            Kafka kafka,
            Settings settings,
            MeterRegistry meters,
            PrintWriter out,
            PrintWriter err) {
        Consumer<String> notices = notice -> Notices.print(err, notice);
        String cluster = settings.get(RuleSettings.CLUSTER);
        List<Path> logs = found.logs();
        // What reads text that users can write, with the right to read every file, must not also act on Slurm.
        Responding pager = RespondSettings.hasCommand(settings) ? null : new Responding(settings, out, err);
        responding = pager != null && pager.hasDestination() ? pager : null;
        InputSettings.FileOptions files = InputSettings.fileOptions(settings, null, List.of(), Instant.now());
        ShipOptions shipping = new ShipOptions(files.reading(), cluster, files.parsing(), false);
        PollOptions polling = PollSettings.options(settings);
        Poller poller = new Poller(polling, InstantSource.system(), meters, notices);
        ControllerWatch watch = new ControllerWatch(polling, poller, ThisMachine.name(), notices);
        Path dataDir = settings.get(KafkaSettings.DATA_DIR);

        err.println("Cluster: " + SafeText.of(cluster));
        err.println("Logs: " + SafeText.of(logs.stream().map(Path::toString).collect(Collectors.joining(", "))));
        err.println("Accounting: " + accounting(found, polling));
        err.println("Pages: "
                + (pager == null
                        ? "left to `coroner respond` (the unit coroner-commands), since a command is set"
                        : pager.destinations()));
        loops.add(new BackgroundLoop("poll", stop -> poller.run(kafka, stop)));
        loops.add(new BackgroundLoop(
                "follow", stop -> Follower.follow(kafka, logs, shipping, dataDir, watch::following, stop, notices)));
        if (pager != null && pager.hasDestination()) {
            loops.add(new BackgroundLoop("respond", stop -> pager.run(meters, stop)));
        }
    }

    private static String accounting(LocalCluster found, PollOptions polling) {
        if (!polling.accounting()) {
            return "not asked, since poll.accounting is false";
        }
        return found.hasAccounting()
                ? "slurmdbd, from which the past year's outages are loaded"
                : "none, so the past is only what the logs hold";
    }

    /** Throws what has ended one of them, if anything has. */
    void check() {
        loops.forEach(BackgroundLoop::check);
    }

    Health health(Health ofService) {
        return ofService.ready() && responding != null
                ? responding
                        .obstacle()
                        .map(why -> Health.notReady("the responder is " + why))
                        .orElse(ofService)
                : ofService;
    }

    @Override
    public void close() {
        loops.forEach(BackgroundLoop::close);
    }
}
