package io.slurmcoroner.connectors.ship;

import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.files.LineSink;
import io.slurmcoroner.input.files.OutputFinder;
import io.slurmcoroner.input.parse.LineHead;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.PollRecords;
import io.slurmcoroner.input.snapshot.SlurmConfig;
import io.slurmcoroner.input.snapshot.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Sends a file's lines, and as polls and accounting what it holds of Slurm's saved output. */
final class OutputShipper implements LineSink {
    private final LogSink sink;
    private final AccountingShipper accounting;
    private final ShipOptions options;
    private final Consumer<String> notices;
    private final OutputFinder finder;
    private final List<Snapshot> snapshots = new ArrayList<>();
    private String file = "";
    private boolean holdsLogLines;

    OutputShipper(LogSink sink, AccountingShipper accounting, ShipOptions options, Consumer<String> notices) {
        this.accounting = accounting;
        this.sink = sink;
        this.options = options;
        this.notices = notices;
        finder = new OutputFinder(options.zones(), snapshots::add, accounting::job, accounting, notices);
    }

    @Override
    public void beginFile(String name) {
        file = name;
        holdsLogLines = false;
        snapshots.clear();
        finder.beginFile(name);
    }

    @Override
    public void savedText(String text, long number) {
        boolean ofJob = finder.line(text, number);
        // A row can begin with a time, as a log's line does.
        if (finder.isLooking() && !ofJob && !finder.wasOfEvents() && isLogLine(text)) {
            accounting.sawLogLine();
        }
    }

    @Override
    public void savedJson(InputStream text) throws IOException {
        finder.json(text);
    }

    @Override
    public void line(RawLine line) {
        holdsLogLines = holdsLogLines || isLogLine(line.message());
        sink.send(options.stamped(line, null), options.zones());
    }

    @Override
    public boolean endFile() {
        boolean found = finder.endFile();
        if (accounting.endFile() || (holdsLogLines && !snapshots.isEmpty())) {
            notices.accept(
                    file
                            + ": Slurm's output among log lines is not sent as a poll or as accounting, since a user can write to a log; ship it in a file of its own");
            return found;
        }
        for (Snapshot snapshot : snapshots) {
            Optional<Snapshot> dated =
                    snapshot.at() == Snapshot.UNDATED ? whatIsDated(snapshot) : Optional.of(snapshot);
            dated.ifPresent(each -> PollRecords.ofSavedOutput()
                    .write(each.savedIn(clusterOf(each)))
                    .forEach(sink::sendPoll));
        }
        return found;
    }

    /** A line with only a time dates the output below it. */
    private static boolean isLogLine(String text) {
        return LineHead.of(text).beginsLogLine()
                && text.chars().filter(Character::isLetter).count() > "Thu Mar AEST".length();
    }

    /** Output of several clusters names each itself. */
    private String clusterOf(Snapshot snapshot) {
        boolean several = snapshots.stream().anyMatch(other -> !other.cluster().equals(snapshot.cluster()));
        return several || !snapshot.cluster().equals(options.zones().defaultCluster())
                ? snapshot.cluster()
                : Objects.requireNonNullElse(options.cluster(), Snapshot.UNNAMED);
    }

    /** Old output that is dated now would end today's outages. Only the time of a reason shows when it held. */
    private Optional<Snapshot> whatIsDated(Snapshot snapshot) {
        notices.accept(
                file
                        + ": Slurm's output has no date, so only the nodes that are out are sent, as of their newest reason; put the line of `date -Is` above it");
        List<NodeSnapshot> out = snapshot.nodes().stream()
                .filter(nodes -> nodes.reasonAt() != null)
                .toList();
        return out.stream()
                .map(nodes -> Objects.requireNonNull(nodes.reasonAt()))
                .max(Long::compare)
                .map(at -> new Snapshot(
                        snapshot.cluster(), at, null, out, List.of(), false, SlurmConfig.UNKNOWN, List.of()));
    }
}
