package io.slurmcoroner.cli.ship;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.options.KafkaOptions;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.options.Shutdown;
import io.slurmcoroner.cli.settings.InputSettings;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.ship.FileShipper;
import io.slurmcoroner.connectors.ship.Follower;
import io.slurmcoroner.connectors.ship.ShipOptions;
import io.slurmcoroner.input.files.LogFiles;
import io.slurmcoroner.input.files.ReadCounts;
import io.slurmcoroner.input.summary.UnreadFile;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.text.Notices;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code coroner ship}: log files into Kafka. */
@Command(name = "ship", description = "Sends log files to Kafka, once or as they grow.")
public final class ShipCommand implements Callable<Integer> {
    /** So many lines take the service some seconds. */
    private static final int LONG_LOAD = 50_000;

    @Spec
    CommandSpec spec;

    @Mixin
    SettingsOptions shared;

    @Mixin
    KafkaOptions kafkaOptions;

    @Option(names = "--node", paramLabel = "NAME", description = "The node that the given files are from.")
    @Nullable
    String node;

    @Option(names = "--cluster", paramLabel = "NAME", description = "The cluster of lines that name none.")
    @Nullable
    String cluster;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            description = "The zone of the logs (default: what the files state, else this machine's).")
    @Nullable
    String timezone;

    @Parameters(
            arity = "1..*",
            paramLabel = "PATH",
            description = "Log files, exports or archives; folders; or - for standard input.")
    List<Path> paths;

    @Option(
            names = "--follow",
            description = "Keep sending new lines, across rotations and restarts. On a controller, also poll Slurm.")
    boolean follow;

    @Option(names = "--live", description = "Send once, but not as backfill: new incidents may raise alerts.")
    boolean live;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where --follow keeps its positions (default: coroner-data).")
    @Nullable
    Path dataDir;

    @Override
    public Integer call() {
        shared.override(KafkaSettings.DATA_DIR.key(), dataDir);
        Settings settings = shared.settings();
        ShipOptions options = options(settings);
        Kafka kafka = KafkaSettings.kafka(settings);
        return follow ? follow(kafka, settings, options) : once(kafka, settings, options);
    }

    private ShipOptions options(Settings settings) {
        String name = settings.get(RuleSettings.CLUSTER);
        // A name that nobody chose must not override the service's.
        boolean chosen = shared.overrides(RuleSettings.CLUSTER.key()) || !name.equals(RuleSettings.CLUSTER.fallback());
        // A pipe may never end, and a followed log is this machine's.
        List<Path> surveyed = follow
                ? List.of()
                : paths.stream()
                        .filter(path -> !path.equals(LogFiles.STANDARD_INPUT))
                        .toList();
        InputSettings.FileOptions files = InputSettings.fileOptions(settings, node, surveyed, Instant.now());
        files.zone().text().ifPresent(this::say);
        return new ShipOptions(files.reading(), chosen ? name : null, files.parsing(), !follow && !live);
    }

    private int once(Kafka kafka, Settings settings, ShipOptions options) {
        List<UnreadFile> unread = new ArrayList<>();
        List<Path> stored = LogFiles.expand(paths, unread::add);
        kafka.reach();
        TopicSetup.ensure(kafka, logTopic(kafka, settings));
        ShipProgress progress = new ShipProgress(stored, this::say);
        boolean refused = false;
        int files = 0;
        long skipped = 0;
        String topic = FileShipper.topicFor(kafka, options.backfill());
        try (FileShipper shipper = new FileShipper(kafka, topic, this::say)) {
            if (topic.equals(kafka.topics().backfill()) && stored.stream().allMatch(Files::isRegularFile)) {
                shipper.sendInTimeOrder();
            }
            for (Path file : stored) {
                ReadCounts counts = shipper.ship(file, options, progress);
                UnreadFile refusal = counts.refusal();
                if (refusal != null && paths.contains(file)) {
                    say(refusal.asRefusal());
                    refused = true;
                } else {
                    unread.addAll(counts.unread());
                }
                files += counts.files();
                skipped += counts.skipped(ReadCounts.Skip.USER_TEXT);
            }
            UnreadFile.firstFew(unread).forEach(this::say);
            long lines = shipper.finish().lines();
            say("shipped " + Text.count(lines, "line") + " of " + Text.count(files, "file") + " to " + topic
                    + (options.backfill() ? " as backfill" : "")
                    + (skipped == 0 ? "" : "; skipped " + Text.number(skipped) + " as a user's text")
                    + (unread.isEmpty() ? "" : "; " + Text.count(unread.size(), "file") + " not read in full"));
            if (options.backfill() && lines > LONG_LOAD) {
                say(
                        topic.equals(kafka.topics().backfill())
                                ? "the service loads them behind the live lines; `coroner status` says how many are left"
                                : "live lines wait behind these, since this client sees no topic "
                                        + kafka.topics().backfill()
                                        + "; `coroner run` makes it, and docs/security.md lists the ACLs");
            }
        }
        return refused || files == 0 ? CommandLine.ExitCode.USAGE : 0;
    }

    private int follow(Kafka kafka, Settings settings, ShipOptions options) {
        BooleanSupplier stop = Shutdown.watch();
        Follower.check(paths);
        if (!TopicSetup.await(kafka, logTopic(kafka, settings), stop)) {
            return 0;
        }
        long lines = PolledFollower.follow(kafka, paths, options, settings, new SimpleMeterRegistry(), stop, this::say);
        say("shipped " + Text.count(lines, "line") + " to " + kafka.topics().logs());
        return 0;
    }

    private static List<TopicSetup.Wanted> logTopic(Kafka kafka, Settings settings) {
        return List.of(TopicSetup.logs(kafka.topics(), settings.get(KafkaSettings.PARTITIONS)));
    }

    private void say(String notice) {
        Notices.print(spec.commandLine().getErr(), notice);
    }
}
