package io.slurmcoroner.cli.run;

import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.cli.options.KafkaOptions;
import io.slurmcoroner.cli.options.ListenOption;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.options.Shutdown;
import io.slurmcoroner.cli.options.TimeoutOptions;
import io.slurmcoroner.cli.serve.LiveView;
import io.slurmcoroner.cli.settings.Credentials;
import io.slurmcoroner.cli.settings.IndexSettings;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.PollSettings;
import io.slurmcoroner.cli.settings.RuleSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.connectors.broker.BrokerLogin;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.monitor.BackgroundLoop;
import io.slurmcoroner.connectors.monitor.Monitor;
import io.slurmcoroner.connectors.poll.Poller;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.search.index.BackgroundIndexer;
import io.slurmcoroner.search.index.Indexer;
import io.slurmcoroner.views.text.Notices;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "run", description = "Runs the service: log lines in Kafka become incidents in Kafka.")
public final class RunCommand implements Callable<Integer> {
    private static final int DEFAULT_PORT = 9092;
    private static final InetSocketAddress DEFAULT_LISTEN = InetSocketAddress.createUnresolved("127.0.0.1", 9470);

    @Spec
    CommandSpec spec;

    @Mixin
    SettingsOptions shared;

    @Mixin
    TimeoutOptions timeoutOptions;

    @Mixin
    KafkaOptions kafkaOptions;

    @Option(names = "--cluster", paramLabel = "NAME", description = "The cluster of lines that name none.")
    @Nullable
    String cluster;

    @Option(names = "--timezone", paramLabel = "ZONE", description = "The zone of the logs (default: this machine's).")
    @Nullable
    String timezone;

    @Mixin
    ListenOption listen;

    @Option(
            names = "--embedded",
            description =
                    "Also run a real, durable Kafka broker on loopback. Its login is left in the credentials-dir.")
    boolean embedded;

    @Option(
            names = "--local",
            description =
                    "Do everything for the cluster that this machine controls: follow its log, poll, serve the live"
                            + " view and respond. With no bootstrap-server, --embedded goes with it.")
    boolean local;

    @Option(names = "--poll", description = "Also ask scontrol for the state of the nodes, as `coroner poll` does.")
    boolean poll;

    @Option(names = "--port", paramLabel = "P", description = "The embedded broker's port (default: 9092).")
    @Nullable
    Integer port;

    @Option(
            names = "--data-dir",
            paramLabel = "D",
            description = "Where state and the embedded broker's data stay (default: coroner-data).")
    @Nullable
    Path dataDir;

    @Option(
            names = "--listen",
            paramLabel = "H:P",
            description =
                    "With --embedded or --local: where the live view is served, or off (default: 127.0.0.1:9480).")
    @Nullable
    String viewListen;

    @Override
    public Integer call() {
        if (viewListen != null && !embedded && !local) {
            throw Failure.usage("--listen goes with --embedded or --local; with your own Kafka, start `coroner serve`");
        }
        shared.override(ViewSettings.LISTEN.key(), viewListen);
        shared.override("data-dir", dataDir);
        Settings settings = shared.settings();
        boolean ownBroker = embedded || (local && !settings.isGiven(KafkaSettings.BOOTSTRAP_SERVER, ""));
        if (ownBroker ? shared.overrides("bootstrap-server") : port != null) {
            throw Failure.usage("give either --embedded, with --port if you like, or --bootstrap-server");
        }
        LocalCluster found = local ? LocalCluster.find(settings) : null;
        BooleanSupplier stop = Shutdown.watch();
        Path folder = settings.get(KafkaSettings.DATA_DIR);
        try (DataFolder data = DataFolder.lock(folder);
                Monitor monitor =
                        listen.open(settings, DEFAULT_LISTEN, spec.commandLine().getErr());
                EmbeddedBroker unused = ownBroker ? broker(settings, folder) : null) {
            data.loadRocksDb();
            Kafka kafka = KafkaSettings.kafka(shared.settings());
            if (found != null) {
                boolean hasRun = Files.isDirectory(folder.resolve("state"));
                shared.override(RuleSettings.CLUSTER.key(), found.name(settings, kafka, hasRun));
            }
            serve(kafka, shared.settings(), found, monitor, stop);
        }
        return 0;
    }

    /** From now on the settings lead to this broker. */
    private EmbeddedBroker broker(Settings settings, Path folder) {
        int free = EmbeddedBroker.freePort(port == null ? DEFAULT_PORT : port);
        BrokerLogin login = Credentials.brokerLogin(settings, EmbeddedBroker.address(free));
        shared.override(KafkaSettings.BOOTSTRAP_SERVER.key(), EmbeddedBroker.address(free));
        shared.override(KafkaSettings.COMMAND_CONFIG.key(), Credentials.clientFile(settings));
        return EmbeddedBroker.start(folder.resolve("broker"), free, login);
    }

    private BackgroundLoop polling(Kafka kafka, Settings settings, MeterRegistry meters) {
        Poller poller = new Poller(PollSettings.options(settings), InstantSource.system(), meters, this::say);
        return new BackgroundLoop("poll", closed -> poller.run(kafka, closed));
    }

    private void say(String notice) {
        Notices.print(spec.commandLine().getErr(), notice);
    }

    private void serve(
            Kafka kafka, Settings settings, @Nullable LocalCluster found, Monitor monitor, BooleanSupplier stop) {
        PrintWriter err = spec.commandLine().getErr();
        MeterRegistry meters = monitor.meters();
        Indexer indexer = IndexSettings.hasServer(settings)
                ? new Indexer(kafka, IndexSettings.background(settings), meters)
                : null;
        try (Service service = Service.start(kafka, settings, meters);
                BackgroundIndexer indexing = indexer == null ? null : BackgroundIndexer.start(indexer);
                BackgroundLoop polling = poll && !local ? polling(kafka, settings, meters) : null;
                LocalWork work = found == null
                        ? null
                        : new LocalWork(
                                found,
                                kafka,
                                settings,
                                meters,
                                spec.commandLine().getOut(),
                                err);
                LiveView unused = embedded || local ? LiveView.beside(kafka, settings, err) : null) {
            monitor.report(() -> work == null ? service.health() : work.health(service.health()));
            boolean announced = false;
            while (!stop.getAsBoolean()) {
                service.check();
                if (indexing != null) {
                    indexing.check();
                }
                if (polling != null) {
                    polling.check();
                }
                if (work != null) {
                    work.check();
                }
                if (!announced && service.isRunning()) {
                    err.println("Running: " + kafka.topics().logs() + " to "
                            + kafka.topics().incidents() + " at " + kafka.bootstrapServers());
                    announced = true;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
            }
        }
        err.println("Stopped.");
    }
}
