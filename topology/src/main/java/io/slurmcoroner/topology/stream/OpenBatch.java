package io.slurmcoroner.topology.stream;

import io.slurmcoroner.engine.hop.Router;
import io.slurmcoroner.input.facts.ClusterInput;
import io.slurmcoroner.schemas.DeadLetter;
import io.slurmcoroner.topology.metrics.StreamMeters;
import java.util.function.Consumer;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/** What one Decode task has read since it last sent anything. If its transaction aborts, this goes with the task. */
final class OpenBatch {
    /** The more a batch holds, the fewer rows of jobs and nodes are written twice. */
    private static final int MOST_FACTS = 4 * Router.BATCH;

    private static final int MOST_CHARACTERS = 4 << 20;

    private final StreamMeters meters;
    private final TopicOutbox outbox;
    private final Router router;
    private long characters;
    private boolean open;

    OpenBatch(TopologyOptions options, StreamMeters meters) {
        this.meters = meters;
        outbox = new TopicOutbox(options, meters, "decode");
        router = new Router(options.rules(), outbox.hops());
    }

    /** The size is that of the record which it came from. */
    void add(ClusterInput input, int size) {
        router.add(input);
        grow(size);
    }

    void bury(byte[] bytes, String reason, RecordMetadata origin) {
        meters.deadLetter();
        outbox.deadLetter(
                origin.topic(),
                DeadLetter.ofRecord("decode", reason, origin.topic(), origin.partition(), origin.offset()),
                bytes);
        grow(bytes.length + reason.length());
    }

    private void grow(int size) {
        if (!open) {
            open = true;
            meters.batchSent();
        }
        characters += size;
    }

    boolean isOpen() {
        return open;
    }

    boolean isFull() {
        return router.held() >= MOST_FACTS || characters >= MOST_CHARACTERS;
    }

    void send(Consumer<Output> sink) {
        router.flush();
        outbox.drain(sink);
        close();
    }

    void close() {
        if (open) {
            meters.batchTakenUp();
        }
        open = false;
        characters = 0;
    }
}
