package io.slurmcoroner.topology.stream;

import io.slurmcoroner.topology.metrics.StreamMeters;
import java.time.Duration;
import java.time.Instant;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * Has a task's work committed within 100 ms, unless its thread has a backlog. Nothing goes on to the next stage before a
 * commit, but a thread stands still during each, so one that is catching up commits only at its longer interval.
 */
public final class EarlyCommits {
    /** What {@code commit.interval.ms} should be. */
    public static final Duration WITH_BACKLOG = Duration.ofMillis(500);

    private static final Duration SOON = Duration.ofMillis(100);

    private final ProcessingContext context;
    private final StreamMeters meters;
    private @Nullable Cancellable due;

    EarlyCommits(ProcessingContext context, StreamMeters meters) {
        this.context = context;
        this.meters = meters;
    }

    void worked() {
        if (due == null) {
            // At the same moments in every task, since one commit serves all tasks of a thread.
            long next = (context.currentSystemTimeMs() / SOON.toMillis() + 1) * SOON.toMillis();
            due = context.schedule(Instant.ofEpochMilli(next), SOON, PunctuationType.WALL_CLOCK_TIME, now -> {
                if (!meters.threadHasBacklog()) {
                    context.commit();
                    cancel();
                }
            });
        }
    }

    void cancel() {
        if (due != null) {
            due.cancel();
            due = null;
        }
    }
}
