package io.slurmcoroner.topology.stream;

import io.slurmcoroner.engine.format.StoredFormat;
import io.slurmcoroner.engine.hop.HopBatches;
import io.slurmcoroner.engine.hop.Router;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.hop.ToSessionize;
import io.slurmcoroner.engine.publish.Outbox;
import io.slurmcoroner.engine.state.EncodedState;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.DeadLetter;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.schemas.SchemaIds;
import io.slurmcoroner.topology.metrics.StreamMeters;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.avro.specific.SpecificRecordBase;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Encodes what a stage sends, for the public topics and for the hops, and holds it until the stage has finished. */
public final class TopicOutbox implements Outbox {
    private static final Logger LOG = LoggerFactory.getLogger(TopicOutbox.class);
    private static final int LARGEST_BATCH = 256 << 10;

    private final TopologyOptions options;
    private final StreamMeters meters;
    private final String stage;
    private final HopBatches hops;
    private final List<Output> outputs = new ArrayList<>();
    private Consumer<Incident> counts = incident -> {};

    public TopicOutbox(TopologyOptions options, StreamMeters meters, String stage) {
        this.options = options;
        this.meters = meters;
        this.stage = stage;
        hops = new HopBatches(options.partitions());
    }

    HopBatches hops() {
        return hops;
    }

    public void alsoTell(Consumer<Incident> newCounts) {
        counts = newCounts;
    }

    @Override
    public void send(Incident incident) {
        meters.published(incident);
        counts.accept(incident);
        add(options.topics().incidents(), incident.getId(), encode(Codec.INCIDENTS, incident, SchemaIds::incidents));
        add(
                options.topics().incidentsJson(),
                incident.getId(),
                Codec.INCIDENTS.toJson(incident).getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void send(KillRecord kill) {
        add(options.topics().kills(), kill.getId(), encode(Codec.KILLS, kill, SchemaIds::kills));
        add(options.topics().killsJson(), kill.getId(), Codec.KILLS.toJson(kill).getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public void send(RefusedCancel refusal) {
        add(options.topics().refusals(), refusal.getId(), encode(Codec.REFUSALS, refusal, SchemaIds::refusals));
    }

    @Override
    public void failed(String key, RuntimeException error) {
        // The key can hold what a user wrote.
        String printable = key.replaceAll("\\p{C}", "?");
        if (meters.keyFailed(stage)) {
            LOG.error(
                    "Left out {}; all else goes on, and {} has every such key",
                    printable,
                    options.topics().deadLetters(),
                    error);
        }
        deadLetter(
                printable,
                new DeadLetter(stage, error.toString(), printable),
                printable.getBytes(StandardCharsets.UTF_8));
    }

    void deadLetter(String key, DeadLetter letter, byte[] original) {
        outputs.add(new Output(
                options.topics().deadLetters(),
                null,
                key,
                ByteBuffer.wrap(DeadLetter.value(original)),
                letter.headers(original)));
    }

    public void drain(Consumer<Output> sink) {
        hops.drain(
                (batch, partition) -> addBatch(
                        CoronerTopology.TO_SESSIONIZE,
                        partition,
                        batch.cluster(),
                        byJob(batch.items()),
                        items -> StoredFormat.of(ToSessionize.Batch.class)
                                .encode(new ToSessionize.Batch(batch.cluster(), items), 0)),
                (batch, partition) -> addBatch(
                        CoronerTopology.TO_CORRELATE,
                        partition,
                        batch.cluster(),
                        batch.items(),
                        items -> StoredFormat.of(ToCorrelate.Batch.class)
                                .encode(new ToCorrelate.Batch(batch.cluster(), items), 0)));
        outputs.forEach(sink);
        outputs.clear();
    }

    /** So that a batch which is halved does not part a job's cancel request from its other lines. */
    private static List<ToSessionize> byJob(List<ToSessionize> items) {
        return items.stream()
                .sorted(Comparator.comparingLong(ToSessionize::spread))
                .toList();
    }

    /** Halves a batch until its records are small, which also bounds the work that the next stage does at once. */
    private <I> void addBatch(
            String hop, int partition, String cluster, List<I> items, Function<List<I>, byte[]> encode) {
        byte[] bytes = items.size() > Router.BATCH ? null : encode.apply(items);
        if (bytes == null || (bytes.length > LARGEST_BATCH && items.size() > 1)) {
            addBatch(hop, partition, cluster, items.subList(0, items.size() / 2), encode);
            addBatch(hop, partition, cluster, items.subList(items.size() / 2, items.size()), encode);
        } else if (bytes.length > EncodedState.MAX_ROW_BYTES) {
            failed(
                    Text.shorten(items.get(0).toString(), 300) + " in cluster " + cluster,
                    new IllegalStateException("it is larger than " + EncodedState.MAX_ROW_BYTES + " bytes"));
        } else {
            meters.batchSent();
            outputs.add(new Output(options.hopTopic(hop), partition, cluster, ByteBuffer.wrap(bytes), Map.of()));
        }
    }

    private <T extends SpecificRecordBase> byte[] encode(Codec<T> codec, T record, ToIntFunction<SchemaIds> id) {
        SchemaIds ids = options.schemaIds();
        return ids == null ? codec.encode(record) : codec.encodeForRegistry(record, id.applyAsInt(ids));
    }

    private void add(String topic, String id, byte[] bytes) {
        outputs.add(new Output(topic, null, id, ByteBuffer.wrap(bytes), Map.of()));
    }
}
