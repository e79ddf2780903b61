package io.slurmcoroner.respond.output;

import io.slurmcoroner.respond.decide.FiredPage;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Carries pages to one output on a thread of its own, so that a dead output delays nothing else. It is given the
 * whole state each time and keeps only the newest, so no queue can grow.
 */
public final class OutputThread implements AutoCloseable {
    private static final Duration LAST_WAIT = Duration.ofSeconds(3);

    private final BlockingQueue<List<FiredPage>> newest = new ArrayBlockingQueue<>(1);
    private final Thread thread;
    private volatile boolean closing;

    public OutputThread(PageOutput output) {
        thread = new Thread(() -> carry(output), "respond-output");
        thread.setDaemon(true);
        thread.start();
    }

    private void carry(PageOutput output) {
        try {
            while (!closing) {
                List<FiredPage> pages = newest.poll(100, TimeUnit.MILLISECONDS);
                if (pages != null) {
                    output.deliver(pages);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public void offer(List<FiredPage> pages) {
        if (!thread.isAlive()) {
            throw new IllegalStateException("an output has died, and its pages would be lost");
        }
        newest.clear();
        newest.add(pages);
    }

    /** Lets a delivery that is under way end, so that it need not be repeated. */
    @Override
    public void close() {
        closing = true;
        try {
            thread.join(LAST_WAIT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
    }
}
