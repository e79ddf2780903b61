package io.slurmcoroner.cli.demo;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slurmcoroner.cli.analyze.FileAnalysis;
import io.slurmcoroner.cli.options.ColourOption;
import io.slurmcoroner.cli.options.Shutdown;
import io.slurmcoroner.cli.records.TopicRecords;
import io.slurmcoroner.cli.report.ReportCommand;
import io.slurmcoroner.cli.run.Service;
import io.slurmcoroner.cli.serve.LiveView;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.connectors.broker.EmbeddedBroker;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.ship.FileShipper;
import io.slurmcoroner.connectors.ship.ShipOptions;
import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Topics;
import io.slurmcoroner.views.live.LiveServer;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.terminal.IncidentText;
import io.slurmcoroner.views.terminal.TerminalLayout;
import io.slurmcoroner.views.web.SavedView;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Sends sample Slurm logs through a real Kafka in this process, and prints the incidents.")
public final class DemoCommand implements Callable<Integer> {
    private static final String SAVED_NODES = "state-nodes.txt";
    /** The one sample that is no real log. It gives the pages a fleet and a month to draw. */
    private static final String MADE_UP = "made-up-fleet";

    private static final Duration PATIENCE = Duration.ofMinutes(3);
    // Nobody is paged here, so nothing needs holding back.
    private static final Map<String, String> SETTINGS =
            Map.of("timezone", "UTC", "partitions", "2", "suspicion-hold", "1s", "storm.interval", "100ms");

    @Spec
    CommandSpec spec;

    @Mixin
    ColourOption colour;

    @Option(
            names = "--serve",
            arity = "0..1",
            fallbackValue = "",
            paramLabel = "H:P",
            description = "Serve the live view of them instead, until Ctrl-C (default: 127.0.0.1:9480).")
    @Nullable
    String serve;

    @Override
    public Integer call() throws IOException {
        PrintWriter err = spec.commandLine().getErr();
        List<Path> samples = samples();
        BooleanSupplier stop = Shutdown.watch();
        Path scratch = Files.createTempDirectory("coroner-demo");
        err.println("Starting a Kafka broker.");
        try (EmbeddedBroker broker = EmbeddedBroker.start(scratch.resolve("broker"), 0)) {
            Map<String, String> values = new HashMap<>(SETTINGS);
            values.put("data-dir", scratch.toString());
            if (serve != null && !serve.isEmpty()) {
                values.put(ViewSettings.LISTEN.key(), serve);
            }
            Settings settings = Settings.load(null, Map.of(), values);
            Kafka kafka = new Kafka(
                    broker.bootstrapServers(), Map.of(), new Topics(settings.get(KafkaSettings.TOPIC_PREFIX)));
            try (Service service = Service.start(kafka, settings, new SimpleMeterRegistry())) {
                FileShipper.Shipped shipped = ship(kafka, samples, err);
                err.println("Shipped " + shipped.lines() + " lines of " + samples.size() + " clusters to "
                        + kafka.topics().logs() + ".");
                awaitIdle(service, shipped.records(), stop);
                TopicRecords topics = new TopicRecords(kafka, settings, Set.of(), err);
                List<Incident> incidents = topics.incidents().current(any -> true).stream()
                        .sorted(Chronology.INCIDENTS)
                        .toList();
                // The samples are all that will ever come, so their silence is no alarm.
                ReadModel ofTopics = topics.model(FeedState.Unchecked::new, List::of);
                ReadModel model = new ReadModel(
                                ofTopics.source().withFleetsIn(snapshots(samples, settings)), ofTopics.times())
                        .withJobs(ofTopics.jobs())
                        .with(incidents, topics.kills().current(any -> true));
                if (serve == null) {
                    err.println("Read back from " + topics.incidents().name() + ":");
                    err.println();
                    show(
                            incidents.stream()
                                    .filter(each -> !each.getCluster().equals(MADE_UP))
                                    .toList(),
                            model,
                            err);
                } else {
                    serve(model, settings, stop, err);
                }
            }
        } finally {
            delete(scratch);
        }
        return 0;
    }

    private static List<Path> samples() throws IOException {
        Path folder = Path.of(System.getProperty("coroner.home", "."), "samples");
        if (!Files.isDirectory(folder)) {
            throw Failure.of("there is no " + folder + "; start the demo with bin/coroner");
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(Files::isDirectory).sorted().toList();
        }
    }

    /** The samples' saved lists of nodes, which stand in for the polls that tell a live view of all nodes. */
    private static List<Snapshot> snapshots(List<Path> samples, Settings settings) {
        return samples.stream()
                .filter(sample -> Files.exists(sample.resolve(SAVED_NODES)))
                .flatMap(sample -> FileAnalysis.of(
                                List.of(sample.resolve(SAVED_NODES)),
                                settings,
                                null,
                                new PrintWriter(Writer.nullWriter()))
                        .snapshots()
                        .stream()
                        .map(snapshot -> snapshot.savedIn(String.valueOf(sample.getFileName()))))
                .toList();
    }

    private static FileShipper.Shipped ship(Kafka kafka, List<Path> samples, PrintWriter err) {
        try (FileShipper shipper = new FileShipper(kafka, kafka.topics().logs(), err::println)) {
            for (Path sample : samples) {
                shipper.ship(
                        List.of(sample), ShipOptions.backfill(String.valueOf(sample.getFileName()), ZoneOffset.UTC));
            }
            return shipper.finish();
        }
    }

    private static void awaitIdle(Service service, long records, BooleanSupplier stop) {
        long began = System.nanoTime();
        while (!service.isIdleAfter(records)) {
            if (stop.getAsBoolean() || System.nanoTime() - began > PATIENCE.toNanos()) {
                throw Failure.of("the demo was stopped before the topology had read the samples");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }

    private static void serve(ReadModel model, Settings settings, BooleanSupplier stop, PrintWriter err) {
        try (LiveServer unused = LiveView.serve(model, settings, null, err)) {
            while (!stop.getAsBoolean()) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
            }
        }
    }

    private void show(List<Incident> incidents, ReadModel model, PrintWriter err) throws IOException {
        IncidentText text =
                new IncidentText(new TerminalLayout(spec.commandLine().getOut(), colour.enabled()), model.times());
        text.printAll(incidents);
        text.printTally(incidents, 0, false);
        Path page = Path.of("coroner-demo.html").toAbsolutePath();
        if (!Files.isWritable(requireNonNull(page.getParent()))) {
            page = Files.createTempFile("coroner-demo", ".html");
        }
        ReportCommand.save(page, out -> SavedView.write(model, TimeRange.ALWAYS, Instant.now(), out));
        err.println("The same as a page, with a made-up GPU fleet added: " + page);
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
