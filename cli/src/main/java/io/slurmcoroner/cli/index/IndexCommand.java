package io.slurmcoroner.cli.index;

import io.slurmcoroner.cli.options.KafkaOptions;
import io.slurmcoroner.cli.options.ListenOption;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.options.Shutdown;
import io.slurmcoroner.cli.settings.IndexSettings;
import io.slurmcoroner.cli.settings.KafkaSettings;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.connectors.kafka.TopicSetup;
import io.slurmcoroner.connectors.monitor.Health;
import io.slurmcoroner.connectors.monitor.Monitor;
import io.slurmcoroner.connectors.monitor.WatchedLoop;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Topics;
import io.slurmcoroner.search.index.Indexer;
import io.slurmcoroner.search.index.IndexerStatus;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code coroner index}. */
@Command(
        name = "index",
        description = {
            "Keeps Elasticsearch or OpenSearch equal to the incident and kill topics, until stopped.",
            "`coroner run` does the same when index.url is set."
        })
public final class IndexCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Mixin
    SettingsOptions shared;

    @Mixin
    KafkaOptions kafkaOptions;

    @Mixin
    ListenOption listen;

    @Option(names = "--url", paramLabel = "URL", description = "The search server (default: the setting index.url).")
    @Nullable
    String url;

    @Option(
            names = "--replay",
            description = "Read the topics from their start, to take up records that were rejected.")
    boolean replay;

    @Override
    public Integer call() {
        shared.override("index.url", url);
        Settings settings = shared.settings();
        Indexer.Options options = new Indexer.Options(
                IndexSettings.server(settings),
                settings.get(IndexSettings.PREFIX),
                IndexSettings.group(settings),
                replay,
                true);
        Kafka kafka = KafkaSettings.kafka(settings);
        Topics topics = kafka.topics();
        Set<String> used = Set.of(topics.incidents(), topics.kills(), topics.deadLetters());
        List<TopicSetup.Wanted> wanted = TopicSetup.service(topics, settings.get(KafkaSettings.PARTITIONS)).stream()
                .filter(topic -> used.contains(topic.name()))
                .toList();

        PrintWriter err = spec.commandLine().getErr();
        BooleanSupplier stop = Shutdown.watch();
        IndexerStatus progress;
        try (Monitor monitor = listen.open(settings, err)) {
            monitor.report(() -> Health.notReady("waiting for Kafka"));
            if (!TopicSetup.await(kafka, wanted, stop)) {
                return 0;
            }
            err.println("Indexing " + topics.incidents() + " and " + topics.kills() + " into " + options.server()
                    + "; Ctrl-C stops.");
            err.flush();
            Indexer indexer = new Indexer(kafka, options, monitor.meters());
            progress = indexer.progress();
            WatchedLoop.run(monitor, kafka, progress::trouble, stop, indexer::run);
        }
        err.println(Text.count(progress.total(IndexerStatus.Result.WRITTEN), "record") + " written, "
                + Text.number(progress.total(IndexerStatus.Result.STALE)) + " outdated, "
                + Text.number(progress.total(IndexerStatus.Result.DEAD_LETTER)) + " sent to " + topics.deadLetters()
                + ".");
        return 0;
    }
}
