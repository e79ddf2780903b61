package io.slurmcoroner.topology.stream;

import io.slurmcoroner.input.envelope.Carrier;
import io.slurmcoroner.input.envelope.Decoded;
import io.slurmcoroner.input.envelope.EnvelopeDecoder;
import io.slurmcoroner.input.envelope.JobRecords;
import io.slurmcoroner.input.envelope.RawLine;
import io.slurmcoroner.input.facts.ClusterFact;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.notes.NoteJson;
import io.slurmcoroner.input.parse.DropReason;
import io.slurmcoroner.input.parse.LineParser;
import io.slurmcoroner.input.parse.Parsed;
import io.slurmcoroner.input.snapshot.Accounting;
import io.slurmcoroner.input.snapshot.AccountingJson;
import io.slurmcoroner.input.snapshot.AccountingRow;
import io.slurmcoroner.input.snapshot.PollJson;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.topology.metrics.StreamMeters;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** Takes lines out of their envelopes, drops the noise, and adds the rest to the task's open batch. */
@SuppressWarnings("NullAway.Init") // Streams calls init before anything else.
final class DecodeProcessor extends ContextualFixedKeyProcessor<byte[], byte[], String> {
    /** Forwarded when the batch must leave now. Any other value says that one has been opened. */
    static final String FULL = "full";

    private final TopologyOptions options;
    private final StreamMeters meters;
    private final Map<TaskId, OpenBatch> openBatches;
    private final EnvelopeDecoder decoder;
    private final LineParser parser;
    private @Nullable TaskId task;
    private OpenBatch batch;
    private EarlyCommits commits;

    DecodeProcessor(TopologyOptions options, StreamMeters meters, Map<TaskId, OpenBatch> openBatches) {
        this.options = options;
        this.meters = meters;
        this.openBatches = openBatches;
        decoder = new EnvelopeDecoder(
                options.envelopes(), options.parsing().kernel().sieve());
        parser = new LineParser(options.parsing());
    }

    @Override
    public void init(FixedKeyProcessorContext<byte[], String> context) {
        super.init(context);
        task = context.taskId();
        batch = new OpenBatch(options, meters);
        openBatches.put(task, batch);
        commits = new EarlyCommits(context, meters);
    }

    @Override
    public void process(FixedKeyRecord<byte[], byte[]> record) {
        RecordMetadata origin = context().recordMetadata().orElseThrow();
        boolean wasOpen = batch.isOpen();
        if (origin.topic().equals(options.jobcompTopic())) {
            jobRecord(record, origin);
        } else if (origin.topic().equals(options.topics().notes())) {
            readOrBury(record, origin, bytes -> batch.add(NoteJson.decode(bytes), bytes.length));
        } else if (PollJson.isPoll(record.key(), record.value())) {
            readOrBury(
                    record,
                    origin,
                    bytes -> batch.add(
                            timely(PollJson.read(bytes, options.parsing().defaultCluster())), bytes.length));

        } else if (AccountingJson.isAccounting(record.key(), record.value())) {
            readOrBury(record, origin, this::accounting);
        } else {
            logRecord(record, origin);
        }
        meters.recordRead();
        commits.worked();
        if (batch.isFull() || batch.isOpen() != wasOpen) {
            // Never the same value twice, which a table might one day take for no change.
            String state = batch.isFull() ? FULL : "opened at " + origin.topic() + "/" + origin.offset();
            context().forward(record.withValue(state).withTimestamp(context().currentSystemTimeMs()));
        }
    }

    /** A poll from the future would outrank every line until that time comes. */
    private Snapshot timely(Snapshot poll) {
        if (Line.isAhead(poll.at(), context().currentSystemTimeMs())) {
            throw new IllegalArgumentException("a poll that is dated ahead: set the clock of the host that polls");
        }
        return poll;
    }

    /** A row from the future is left out, and harms no other. */
    private void accounting(byte[] bytes) {
        Accounting read = AccountingJson.read(bytes, options.parsing().defaultCluster());
        long now = context().currentSystemTimeMs();
        List<AccountingRow> rows = read.rows();
        List<AccountingRow> timely =
                rows.stream().filter(row -> !Line.isAhead(row.latest(), now)).toList();
        for (AccountingRow row : timely) {
            batch.add(new ClusterFact(read.cluster(), row.fact(read.backfill(), now)), bytes.length / rows.size());
        }
        if (timely.size() < rows.size()) {
            throw new IllegalArgumentException(
                    "accounting with rows that are dated ahead, which were left out: ship it with the controller's --timezone");
        }
    }

    private void readOrBury(FixedKeyRecord<byte[], byte[]> record, RecordMetadata origin, Consumer<byte[]> reader) {
        try {
            reader.accept(record.value());
        } catch (IllegalArgumentException unreadable) {
            batch.bury(record.value(), String.valueOf(unreadable.getMessage()), origin);
        }
    }

    private void logRecord(FixedKeyRecord<byte[], byte[]> record, RecordMetadata origin) {
        byte[] key = record.key().length == 0 ? null : record.key();
        Decoded decoded = decoder.decode(record.value(), new Carrier(origin.topic(), key, name -> {
            Header header = record.headers().lastHeader(name);
            return header == null ? null : header.value();
        }));
        if (decoded instanceof Decoded.Noise noise) {
            meters.dropped(DropReason.NOISE, noise.count());
        } else if (decoded instanceof Decoded.Unreadable unreadable) {
            batch.bury(record.value(), unreadable.reason(), origin);
        } else if (decoded instanceof Decoded.Lines lines) {
            meters.dropped(DropReason.NOISE, lines.noise());
            String fault = lines.refused();
            for (RawLine line : lines.lines()) {
                String lineFault = parse(line, record.timestamp());
                fault = fault != null ? fault : lineFault;
            }
            if (fault != null) {
                batch.bury(record.value(), fault, origin);
            }
        }
    }

    /** Returns why the line is a dead letter, if it is. */
    private @Nullable String parse(RawLine line, long recordTime) {
        long now = context().currentSystemTimeMs();
        Parsed parsed = parser.parse(line, Instant.ofEpochMilli(now), recordTime > 0 ? Math.min(recordTime, now) : now);
        if (parsed instanceof Parsed.Recognised recognised) {
            Instant shippedAt = line.time();
            meters.recognised(recognised.fact(), shippedAt == null ? recordTime : shippedAt.toEpochMilli(), now);
            batch.add(recognised.fact(), line.message().length());
            return null;
        }
        DropReason reason = ((Parsed.Dropped) parsed).reason();
        meters.dropped(reason, 1);
        return switch (reason) {
            case TOO_LONG -> "a line of over " + LineParser.MAX_LINE_LENGTH + " characters";
            case BAD_HOST_LIST -> "a node name or host list that is malformed, cut off or too large";
            case NOISE, NOT_NEEDED, NO_HOST, NO_JOB, WRONG_DAEMON, INCONSISTENT -> null;
        };
    }

    private void jobRecord(FixedKeyRecord<byte[], byte[]> record, RecordMetadata origin) {
        JobRecords.Result result =
                JobRecords.decode(record.value(), options.parsing().defaultCluster());
        if (result instanceof JobRecords.Read read) {
            batch.add(read.fact(), 0);
        } else if (result instanceof JobRecords.Unreadable unreadable) {
            // Its bytes may hold a batch script, so the dead letter only says where it is.
            batch.bury(new byte[0], unreadable.reason(), origin);
        }
    }

    @Override
    public void close() {
        // Streams also closes a processor that it never initialised.
        if (task != null) {
            batch.close();
            commits.cancel();
            openBatches.remove(task, batch);
        }
    }
}
