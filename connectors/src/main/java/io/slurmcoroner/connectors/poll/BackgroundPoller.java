package io.slurmcoroner.connectors.poll;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A poller on a thread of its own, beside the service or a follower. */
public final class BackgroundPoller implements AutoCloseable {
    private final AtomicBoolean stop = new AtomicBoolean();
    private final CompletableFuture<Void> polling;

    /** @param poller polls until what it is given says stop */
    public BackgroundPoller(Consumer<BooleanSupplier> poller) {
        polling = CompletableFuture.runAsync(() -> poller.accept(stop::get), work -> new Thread(work, "poll").start());
    }

    /** Throws what has ended the polling, if anything has. */
    public void check() {
        try {
            polling.getNow(null);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        stop.set(true);
        polling.exceptionally(reportedByCheck -> null).join();
    }
}
