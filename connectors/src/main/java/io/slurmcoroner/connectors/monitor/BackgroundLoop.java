package io.slurmcoroner.connectors.monitor;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A loop on a thread of its own, beside the service or a follower. */
public final class BackgroundLoop implements AutoCloseable {
    private final AtomicBoolean stop = new AtomicBoolean();
    private final CompletableFuture<Void> running;

    /** @param loop runs until what it is given says stop */
    public BackgroundLoop(String name, Consumer<BooleanSupplier> loop) {
        running = CompletableFuture.runAsync(() -> loop.accept(stop::get), work -> new Thread(work, name).start());
    }

    /** Throws what has ended the loop, if anything has. */
    public void check() {
        try {
            running.getNow(null);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    @Override
    public void close() {
        stop.set(true);
        running.exceptionally(reportedByCheck -> null).join();
    }
}
