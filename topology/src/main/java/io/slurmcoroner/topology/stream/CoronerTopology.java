package io.slurmcoroner.topology.stream;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.topology.metrics.StreamMeters;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Branched;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.TaskId;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/**
 * Decode, Sessionize and Correlate, wired together.
 *
 * <p>The stages are Processor API processors. The DSL names the hops between them, because Streams then creates those
 * topics and deletes what has been read from them. There is no window, grace period or {@code suppress}: each of them
 * drops lines by stream time, which one wrong clock or one backfill moves for everybody.
 */
public final class CoronerTopology {
    public static final String TO_SESSIONIZE = "job-evidence";
    public static final String TO_CORRELATE = "node-evidence";
    public static final String SESSIONIZE_STORE = "jobs";
    public static final String CORRELATE_STORE = "nodes";

    /** Reads a missing key as empty, since a table drops such records, and writes all keys alike, so that it has one row. */
    private static final Serde<byte[]> ANY_KEY =
            Serdes.serdeFrom((topic, key) -> new byte[1], (topic, key) -> key == null ? new byte[0] : key);

    private CoronerTopology() {}

    public static Topology build(TopologyOptions options, StreamMeters meters) {
        return build(new StreamsBuilder(), options, meters);
    }

    public static Topology build(StreamsBuilder builder, TopologyOptions options, StreamMeters meters) {
        builder.addStateStore(store(SESSIONIZE_STORE)).addStateStore(store(CORRELATE_STORE));

        Map<String, KStream<String, Output>> routes = decode(builder, options, meters)
                .split(Named.as("to-"))
                .branch((key, output) -> output.topic().equals(options.hopTopic(TO_SESSIONIZE)), Branched.as("jobs"))
                .branch((key, output) -> output.topic().equals(options.hopTopic(TO_CORRELATE)), Branched.as("nodes"))
                .defaultBranch(Branched.as("others"));

        // Besides kill records, Sessionize writes hangs to Correlate's hop, and to its own what one job tells another.
        toTheirTopics(
                requireNonNull(routes.get("to-jobs"))
                        .repartition(hop(TO_SESSIONIZE, options))
                        .process(
                                () -> new SessionizeProcessor(options, meters),
                                Named.as("sessionize"),
                                SESSIONIZE_STORE),
                "kills");
        toTheirTopics(
                requireNonNull(routes.get("to-nodes"))
                        .repartition(hop(TO_CORRELATE, options))
                        .process(() -> new CorrelateProcessor(options, meters), Named.as("correlate"), CORRELATE_STORE),
                "incidents");
        toTheirTopics(requireNonNull(routes.get("to-others")), "dead-letters");
        return builder.build();
    }

    /**
     * Decode gathers a batch on the heap, which must leave in the transaction that commits its lines. A cached table
     * forwards its change at just that moment, so Decode writes to one whenever it opens a batch.
     *
     * <p>A logged store would do too, but its changelog would fix the number of the log topics' partitions for ever.
     */
    private static KStream<String, Output> decode(
            StreamsBuilder builder, TopologyOptions options, StreamMeters meters) {
        Map<TaskId, OpenBatch> openBatches = new ConcurrentHashMap<>();
        Consumed<byte[], byte[]> logs = Consumed.with(ANY_KEY, Serdes.ByteArray())
                // The default extractor stops the service at a record with no timestamp.
                .withTimestampExtractor((record, partitionTime) -> Math.max(0, record.timestamp()))
                // With a policy here, a consumer whose place was deleted throws first, so that the loss can be counted.
                .withOffsetResetPolicy(AutoOffsetReset.earliest())
                .withName("logs");
        Map<String, KStream<byte[], String>> batches = builder.stream(options.inputs(), logs)
                .processValues(() -> new DecodeProcessor(options, meters, openBatches), Named.as("decode"))
                .split(Named.as("batch-"))
                .branch((key, state) -> state.equals(DecodeProcessor.FULL), Branched.as("full"))
                .defaultBranch(Branched.as("opened"));
        return requireNonNull(batches.get("batch-opened"))
                .toTable(
                        Named.as("until-commit"),
                        Materialized.<byte[], String>as(Stores.inMemoryKeyValueStore("open-batch"))
                                .withKeySerde(ANY_KEY)
                                .withValueSerde(Serdes.String())
                                .withCachingEnabled()
                                .withLoggingDisabled())
                .toStream(Named.as("at-commit"))
                .merge(requireNonNull(batches.get("batch-full")), Named.as("due"))
                .process(() -> new SendBatchProcessor(openBatches), Named.as("send-batch"));
    }

    @SuppressWarnings("removal") // Its successor is a default method, so a partitioner still has to be this one.
    private static Repartitioned<String, Output> hop(String name, TopologyOptions options) {
        return Repartitioned.with(Serdes.String(), Output.SERDE)
                .withName(name)
                .withNumberOfPartitions(options.partitions())
                .withStreamPartitioner(Output::partitions);
    }

    @SuppressWarnings("removal") // As above.
    private static void toTheirTopics(KStream<String, Output> outputs, String name) {
        outputs.to(
                (key, output, context) -> output.topic(),
                Produced.with(Serdes.String(), Output.SERDE, Output::partitions).withName(name));
    }

    /** Not cached by Streams: a stage keeps a batch's rows as objects, and writes each once. */
    private static StoreBuilder<KeyValueStore<Bytes, byte[]>> store(String name) {
        return Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), Serdes.Bytes(), Serdes.ByteArray());
    }
}
