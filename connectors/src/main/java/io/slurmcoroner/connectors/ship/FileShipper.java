package io.slurmcoroner.connectors.ship;

import io.slurmcoroner.connectors.kafka.Kafka;
import io.slurmcoroner.input.files.LogFiles;
import io.slurmcoroner.input.files.LogReader;
import io.slurmcoroner.input.files.ReadCounts;
import io.slurmcoroner.input.summary.UnreadFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.kafka.common.errors.AuthorizationException;

/** Ships files once, from start to end. The log topic must exist. */
public final class FileShipper implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final LogSink sink;
    private final Consumer<String> notices;
    private final Map<ShipOptions, AccountingShipper> accounting = new HashMap<>();

    /** Notices may quote file names, which are untrusted text. */
    public FileShipper(Kafka kafka, String topic, Consumer<String> notices) {
        this.sink = new LogSink(kafka, topic, PATIENCE, () -> false, notices);
        this.notices = notices;
    }

    /** Only the service makes the topic for backfill, so that nothing is sent where no service would read it. */
    public static String topicFor(Kafka kafka, boolean backfill) {
        try {
            return backfill && kafka.has(kafka.topics().backfill())
                    ? kafka.topics().backfill()
                    : kafka.topics().logs();
        } catch (AuthorizationException hidden) {
            return kafka.topics().logs();
        }
    }

    /** Has the lines of all files sent as one log. They are held for that, so the files must have an end. */
    public void sendInTimeOrder() {
        sink.sendInTimeOrder();
    }

    /** Sends the logs that these files and folders stand for. {@link #finish} waits until Kafka has them. */
    public void ship(List<Path> paths, ShipOptions options) {
        List<UnreadFile> unread = new ArrayList<>();
        LogFiles.expand(paths, unread::add)
                .forEach(file -> unread.addAll(ship(file, options, bytes -> {}).unread()));
        UnreadFile.firstFew(unread).forEach(notices);
    }

    /** Sends one file; {@code progress} hears how many more of its bytes were read. The result tells what was not. */
    public ReadCounts ship(Path file, ShipOptions options, LongConsumer progress) {
        AccountingShipper rows = accounting.computeIfAbsent(options, first -> new AccountingShipper(sink, options));
        ReadCounts counts = new LogReader(options.reading().withProgress(progress))
                .read(file, new OutputShipper(sink, rows, options, notices));
        counts.warnings().forEach(notices);
        return counts;
    }

    /** The rows of accounting are lines, and many of them share one record. */
    public record Shipped(long lines, long records) {}

    /** Waits until Kafka has every line. */
    public Shipped finish() {
        accounting.values().forEach(AccountingShipper::finish);
        sink.awaitAcknowledgements();
        long sharingRows = accounting.values().stream()
                .mapToLong(AccountingShipper::rowsBeyondRecords)
                .sum();
        return new Shipped(sink.acknowledged() + sharingRows, sink.acknowledged());
    }

    @Override
    public void close() {
        sink.close();
    }
}
