package io.slurmcoroner.cli.tail;

import io.slurmcoroner.cli.options.ColourOption;
import io.slurmcoroner.cli.options.DisplayZoneOption;
import io.slurmcoroner.cli.options.FilterOptions;
import io.slurmcoroner.cli.options.KafkaOptions;
import io.slurmcoroner.cli.options.SettingsOptions;
import io.slurmcoroner.cli.options.Shutdown;
import io.slurmcoroner.cli.records.RecordsCommand;
import io.slurmcoroner.cli.records.TopicRecords;
import io.slurmcoroner.cli.settings.Settings;
import io.slurmcoroner.cli.settings.ViewSettings;
import io.slurmcoroner.connectors.follow.ResultTopic;
import io.slurmcoroner.connectors.kafka.TopicReader;
import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.UnlistedVictims;
import io.slurmcoroner.views.terminal.IncidentText;
import io.slurmcoroner.views.terminal.LatestValues;
import io.slurmcoroner.views.terminal.RevisionText;
import io.slurmcoroner.views.terminal.TerminalLayout;
import io.slurmcoroner.views.text.Notices;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code coroner tail}. */
@Command(
        name = "tail",
        description = {
            "Prints incidents from Kafka as they change.",
            "It starts with those that are open and the last 10 that were resolved."
        })
public final class TailCommand implements Callable<Integer> {
    private static final int RESOLVED_AT_START = 10;
    private static final int OPEN_AT_START = 20_000;

    @Spec
    CommandSpec spec;

    @Mixin
    SettingsOptions options;

    @Mixin
    KafkaOptions kafkaOptions;

    @Mixin
    FilterOptions filters;

    @Mixin
    DisplayZoneOption zoneOption;

    @Mixin
    ColourOption colour;

    @Option(names = "--cluster", paramLabel = "NAME", description = "The same as --clusters, for one.")
    @Nullable
    String cluster;

    @Option(names = "--node", paramLabel = "NODES", description = "The same as --nodes.")
    @Nullable
    String node;

    @Option(names = "--latest", description = "Print the last revision of each that is not withdrawn, and exit.")
    boolean latest;

    @Option(names = "--kills", description = "Kill records in place of incidents.")
    boolean kills;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "text, or json: one record a line (default: text).")
    RecordsCommand.TextOrJson format = RecordsCommand.TextOrJson.TEXT;

    /** How one type of record is read and printed: what is there at the start, then each change. */
    private record Printing<T extends SpecificRecordBase>(
            ResultTopic<T> topic,
            Codec<T> codec,
            Predicate<T> wanted,
            Comparator<T> order,
            Consumer<List<T>> start,
            Consumer<T> change) {

        Printing<T> asJson(PrintWriter out) {
            Consumer<T> line = record -> out.println(codec.toJson(record));
            return new Printing<>(topic, codec, wanted, order, records -> records.forEach(line), line);
        }
    }

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        Settings settings = options.settings();
        RecordFilter filter = filters.filter(settings, node, kills);
        TopicRecords topics =
                TopicRecords.of(settings, spec.commandLine().getErr()).reached();
        IncidentText text = new IncidentText(new TerminalLayout(out, colour.enabled()), ViewSettings.times(settings));
        FeedState feed = topics.feedNow();
        List<Coverage.Gap> unseen = topics.model(() -> feed, List::of).coverage().gaps().stream()
                .filter(Coverage.Gap::serious)
                .toList();
        unseen.forEach(gap -> Notices.print(spec.commandLine().getErr(), gap.text()));
        if (!kills && filters.namesJobOrUser()) {
            spec.commandLine().getErr().println(UnlistedVictims.MAY_EXIST);
        }
        Printing<?> printing = kills ? kills(topics, filter, text) : incidents(topics, filter, text, !unseen.isEmpty());
        if (format == RecordsCommand.TextOrJson.JSON) {
            printing = printing.asJson(out);
        }
        show(printing);
        return 0;
    }

    private static Printing<Incident> incidents(
            TopicRecords topics, RecordFilter filter, IncidentText text, boolean stale) {
        RevisionText revisions = new RevisionText(text);
        Consumer<List<Incident>> start = incidents -> {
            text.printAll(incidents);
            text.printTally(incidents, 0, stale);
            incidents.forEach(revisions::seen);
        };
        return new Printing<>(
                topics.incidents(), Codec.INCIDENTS, filter::matches, Chronology.INCIDENTS, start, revisions::print);
    }

    private static Printing<KillRecord> kills(TopicRecords topics, RecordFilter filter, IncidentText text) {
        return new Printing<>(
                topics.kills(),
                Codec.KILLS,
                filter::matches,
                Chronology.KILLS,
                all -> all.forEach(text::print),
                text::print);
    }

    private <T extends SpecificRecordBase> void show(Printing<T> printing) {
        PrintWriter err = spec.commandLine().getErr();
        ResultTopic<T> topic = printing.topic();
        LatestValues<T> open = new LatestValues<>(latest ? Integer.MAX_VALUE : OPEN_AT_START);
        LatestValues<T> resolved = new LatestValues<>(latest ? Integer.MAX_VALUE : RESOLVED_AT_START);
        Consumer<String> forget = id -> List.of(open, resolved).forEach(values -> values.remove(id));
        Consumer<T> remember = record -> {
            String id = record.get("id").toString();
            forget.accept(id);
            if (record.get("status") != Status.withdrawn && printing.wanted().test(record)) {
                (record.get("status") == Status.open ? open : resolved).put(id, record);
            }
        };
        try (TopicReader reader = topic.open()) {
            reader.readToEnd(topic.decoding(remember, forget));
            printing.start()
                    .accept(Stream.concat(open.values().stream(), resolved.values().stream())
                            .sorted(printing.order())
                            .toList());
            if (!latest) {
                BooleanSupplier stop = Shutdown.watch();
                err.println("Following " + topic.name() + "; Ctrl-C stops. --latest prints everything so far.");
                err.flush();
                Consumer<T> change = record -> {
                    // Whoever was shown that it is open must hear how it ends, whatever the filters say by then.
                    if (printing.wanted().test(record)
                            || open.get(record.get("id").toString()) != null) {
                        printing.change().accept(record);
                    }
                    remember.accept(record);
                };
                follow(() -> reader.poll(topic.decoding(change, forget)), stop);
            }
        }
    }

    private void follow(Runnable poll, BooleanSupplier stop) {
        try {
            // checkError flushes, and tells when the reader of a pipe has gone.
            while (!stop.getAsBoolean() && !spec.commandLine().getOut().checkError()) {
                poll.run();
            }
        } catch (InterruptException e) {
            // An interrupt is a request to stop, and must not cut short the closing of the reader.
            Thread.interrupted();
        }
    }
}
