package io.slurmcoroner.search.index;

import io.slurmcoroner.input.Failure;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An indexer on a thread of its own, for a process that has other work. */
public final class BackgroundIndexer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundIndexer.class);
    private static final Duration STOP_WAIT = Duration.ofSeconds(20);

    private final Indexer indexer;
    private final Thread thread;
    private volatile boolean stopping;

    private BackgroundIndexer(Indexer indexer) {
        this.indexer = indexer;
        thread = new Thread(() -> indexer.run(() -> stopping), "indexer");
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((unused, error) -> LOG.error("The indexer has ended", error));
    }

    public static BackgroundIndexer start(Indexer indexer) {
        BackgroundIndexer background = new BackgroundIndexer(indexer);
        background.thread.start();
        return background;
    }

    /**
     * Does nothing while the thread lives. An absent search server does not end it; {@link #progress} tells of that.
     *
     * @throws Failure if an error has ended it, which only a restart mends
     */
    public void check() {
        if (!thread.isAlive()) {
            throw Failure.of("the indexer stopped on the error logged above; start again, and it goes on where it was");
        }
    }

    public IndexerStatus progress() {
        return indexer.progress();
    }

    @Override
    public void close() {
        stopping = true;
        try {
            thread.join(STOP_WAIT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
