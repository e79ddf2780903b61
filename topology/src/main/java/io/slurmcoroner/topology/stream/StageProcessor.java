package io.slurmcoroner.topology.stream;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.format.StateFailure;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.EncodedState;
import io.slurmcoroner.engine.state.LastKeys;
import io.slurmcoroner.engine.state.Stage;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.topology.metrics.StreamMeters;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Runs a stage on one partition. A batch is filed, evaluated, saved and sent on inside one call of {@code process}. */
@SuppressWarnings("NullAway.Init") // Streams calls init before anything else.
abstract class StageProcessor<I> extends ContextualProcessor<String, Output, String, Output> {
    private static final Duration TICK = Duration.ofMillis(50);
    private static final Duration SWEEP = Duration.ofSeconds(5);
    // However many nodes one line has touched, the rest waits for the next tick and no transaction times out.
    private static final Duration BUDGET = Duration.ofMillis(100);
    // Past this, batches wait for the evaluation: that bounds the dirty keys.
    private static final int MOST_DUE = 50_000;

    protected final TopologyOptions options;
    protected final StreamMeters meters;
    private final String name;
    private final String storeName;
    private TopicOutbox outbox;
    private Stage<I, ?> stage;
    private @Nullable EarlyCommits commits;
    private @Nullable Cancellable sweeps;
    private @Nullable Cancellable ticks;
    private int countedDirty;
    private int countedDue;

    StageProcessor(TopologyOptions options, StreamMeters meters, String name, String storeName) {
        this.options = options;
        this.meters = meters;
        this.name = name;
        this.storeName = storeName;
    }

    protected abstract Stage<I, ?> open(State state, TopicOutbox newOutbox);

    /** Decodes one record of the hop. */
    protected abstract List<I> itemsOf(Record<String, Output> batch);

    protected void swept(long now) {}

    /** A task whose transaction was aborted is closed and comes here again, so nothing outlives that but the store. */
    @Override
    public final void init(ProcessorContext<String, Output> context) {
        super.init(context);
        State state = new EncodedState(new LastKeys(new KafkaStore(context.getStateStore(storeName))));
        state.advanceTo(context.currentSystemTimeMs());
        outbox = new TopicOutbox(options, meters, name);
        stage = open(state, outbox);
        commits = new EarlyCommits(context, meters);
        sweeps = context.schedule(
                SWEEP,
                PunctuationType.WALL_CLOCK_TIME,
                now -> asStreamsExpects(() -> {
                    stage.sweep(now);
                    swept(now);
                }));
        tickWhileDirty();
    }

    @Override
    public final void process(Record<String, Output> batch) {
        asStreamsExpects(() -> {
            long now = context().currentSystemTimeMs();
            stage.add(batch.key(), readable(batch), now);
            evaluate(now);
            meters.batchTakenUp();
        });
    }

    private List<I> readable(Record<String, Output> batch) {
        try {
            return itemsOf(batch);
        } catch (IllegalStateException damaged) {
            outbox.failed("a batch of cluster " + batch.key(), damaged);
            return List.of();
        }
    }

    private void evaluate(long now) {
        long began = System.nanoTime();
        stage.evaluate(
                now,
                () -> System.nanoTime() - began < BUDGET.toNanos()
                        || stage.dirtyKeys().dueCount() > MOST_DUE);
        stage.save();
        outbox.drain(output -> output.forward(context()));
        requireNonNull(commits).worked();
        tickWhileDirty();
    }

    /** So that what is left over or held back gets its turn when the logs are quiet too. */
    private void tickWhileDirty() {
        DirtyKeys dirty = stage.dirtyKeys();
        count(dirty.size(), dirty.dueCount());
        if (ticks == null && dirty.size() > 0) {
            ticks = context()
                    .schedule(TICK, PunctuationType.WALL_CLOCK_TIME, now -> asStreamsExpects(() -> evaluate(now)));
        } else if (ticks != null && dirty.size() == 0) {
            ticks.cancel();
            ticks = null;
        }
    }

    /** Streams recovers from some errors of its stores, such as a fenced producer, if it gets them back as they were. */
    private static void asStreamsExpects(Runnable work) {
        try {
            work.run();
        } catch (StateFailure failure) {
            throw failure.getCause() instanceof RuntimeException original ? original : failure;
        }
    }

    private void count(int dirty, int due) {
        meters.dirtyKeysChangedBy(dirty - countedDirty, due - countedDue);
        countedDirty = dirty;
        countedDue = due;
    }

    @Override
    public void close() {
        Stream.of(sweeps, ticks).filter(Objects::nonNull).forEach(Cancellable::cancel);
        if (commits != null) {
            commits.cancel();
        }
        sweeps = null;
        ticks = null;
        count(0, 0);
    }
}
