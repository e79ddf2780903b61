package io.slurmcoroner.cli.poll;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.options.KafkaOptions;
import io.slurmcoroner.cli.options.ListenOption;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.options.Shutdown;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.PollSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.monitor.Monitor;
import io.slurmcoroner.connectors.monitor.WatchedLoop;
import io.slurmcoroner.connectors.poll.PollOptions;
import io.slurmcoroner.connectors.poll.PollTopic;
import io.slurmcoroner.connectors.poll.Poller;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.views.text.Notices;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code coroner poll}: a snapshot into Kafka. */
@Command(
        name = "poll",
        description = {
            "Sends what scontrol says of nodes, reservations and timeouts to Kafka, until stopped.",
            "It needs no privilege in Slurm, unless PrivateData hides nodes or partitions.",
            "`coroner ship --follow` on the controller's log, and `coroner run --poll`, do the same."
        })
public final class PollCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    SettingsOptions shared;

    @Mixin
    KafkaOptions kafkaOptions;

    @Mixin
    ListenOption listen;

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description = "The cluster, as its log lines name it (default: the service's).")
    @Nullable
    String cluster;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            description = "The zone of local times that scontrol prints (default: this machine's).")
    @Nullable
    String timezone;

    @Option(names = "--interval", paramLabel = "TIME", description = "The time between polls (default: 60s).")
    @Nullable
    String interval;

    @Option(names = "--once", description = "Poll once and exit, with 1 if that failed.")
    boolean once;

    @Option(
            names = "--print",
            description = "With --once: write to standard output, for the file commands, and not to Kafka.")
    boolean print;

    @Override
    public Integer call() {
        if (print && !once) {
            throw Failure.usage("--print goes with --once");
        }
        shared.override(PollSettings.INTERVAL.key(), interval);
        Settings settings = shared.settings();
        PollOptions options = PollSettings.options(settings);
        if (once) {
            once(new Poller(options, InstantSource.system(), new SimpleMeterRegistry(), this::say), settings);
            return 0;
        }
        Kafka kafka = KafkaSettings.kafka(settings);
        BooleanSupplier stop = Shutdown.watch();
        try (Monitor monitor = listen.open(settings, spec.commandLine().getErr())) {
            Poller poller = new Poller(options, InstantSource.system(), monitor.meters(), this::say);
            say("polling Slurm every " + options.interval().toSeconds() + " s into "
                    + kafka.topics().logs() + "; Ctrl-C stops");
            WatchedLoop.run(monitor, kafka, poller::obstacle, stop, turning -> poller.run(kafka, turning));
        }
        return 0;
    }

    private void once(Poller poller, Settings settings) {
        if (print) {
            PrintWriter out = spec.commandLine().getOut();
            poller.once(records -> records.forEach(record -> out.println(new String(record, StandardCharsets.UTF_8))));
            out.flush();
            return;
        }
        Kafka kafka = KafkaSettings.kafka(settings);
        kafka.reach();
        TopicSetup.ensure(kafka, List.of(TopicSetup.logs(kafka.topics(), settings.get(KafkaSettings.PARTITIONS))));
        try (PollTopic topic = new PollTopic(kafka)) {
            say("sent " + poller.once(topic) + " to " + kafka.topics().logs());
        }
    }

    private void say(String notice) {
        Notices.print(spec.commandLine().getErr(), notice);
    }
}
