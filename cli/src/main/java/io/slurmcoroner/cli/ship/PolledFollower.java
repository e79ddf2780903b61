package io.slurmcoroner.cli.ship;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.PollSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.monitor.BackgroundLoop;
import io.slurmcoroner.connectors.poll.ControllerWatch;
import io.slurmcoroner.connectors.poll.PollOptions;
import io.slurmcoroner.connectors.poll.Poller;
import io.slurmcoroner.connectors.ship.Follower;
import io.slurmcoroner.connectors.ship.ShipOptions;
import io.slurmcoroner.connectors.ship.ThisMachine;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Follows logs, and polls Slurm if its controller's log is among them. */
public final class PolledFollower {
    private PolledFollower() {}

    /** Runs until it is stopped, and returns how many lines Kafka took. The log topic must exist. */
    public static long follow(
            Kafka kafka,
            List<Path> paths,
            ShipOptions options,
            Settings settings,
            MeterRegistry meters,
            BooleanSupplier stop,
            Consumer<String> notices) {
        PollOptions polling =
                PollSettings.options(settings).forCluster(requireNonNullElse(options.cluster(), Snapshot.UNNAMED));
        ControllerWatch watch = new ControllerWatch(
                polling, new Poller(polling, InstantSource.system(), meters, notices), ThisMachine.name(), notices);
        try (BackgroundLoop poller = new BackgroundLoop("poll", closed -> watch.run(kafka, closed))) {
            BooleanSupplier stopOrFail = () -> {
                poller.check();
                return stop.getAsBoolean();
            };
            return Follower.follow(
                    kafka, paths, options, settings.get(KafkaSettings.DATA_DIR), watch::following, stopOrFail, notices);
        }
    }
}
