package io.slurmcoroner.connectors.monitor;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a step again and again on a thread of its own, with a pause between, until it is closed. */
public final class RepeatingTask implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RepeatingTask.class);

    private final ScheduledExecutorService thread;

    public RepeatingTask(String name, Duration pause, Runnable step) {
        thread = Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, name));
        Runnable logged = () -> {
            try {
                step.run();
            } catch (RuntimeException e) {
                // The executor would otherwise end the repeats in silence.
                LOG.error("{} failed, and will be tried again", name, e);
            }
        };
        var unused = thread.scheduleWithFixedDelay(logged, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        thread.shutdownNow();
        try {
            if (!thread.awaitTermination(10, TimeUnit.SECONDS)) {
                LOG.warn("A reader of Kafka did not stop in time");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
