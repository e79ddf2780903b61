package io.slurmcoroner.topology.service;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.topology.inner.InnerTopics;
import io.slurmcoroner.topology.inner.Rebuild;
import io.slurmcoroner.topology.metrics.StreamMeters;
import java.time.Duration;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a rebuild on a thread of its own, beside the topology. */
final class RebuildWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RebuildWatch.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration TRY_AGAIN = Duration.ofMinutes(5);
    // Longer than the rules hold a suspicion back. A busy service is never idle.
    private static final Duration LONGEST_WAIT_FOR_IDLE = Duration.ofMinutes(2);

    private final ServiceOptions options;
    private final StreamMeters meters;
    private final Thread thread = new Thread(this::run, "rebuild");
    private volatile boolean closed;

    RebuildWatch(ServiceOptions options, StreamMeters meters) {
        this.options = options;
        this.meters = meters;
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    private void run() {
        try {
            while (!closed && !hasFinished()) {
                Thread.sleep(TRY_AGAIN.toMillis());
            }
        } catch (InterruptedException stopped) {
            // The next start takes it up again.
        }
    }

    private boolean hasFinished() throws InterruptedException {
        try (InnerTopics inner = new InnerTopics(options.client(), options.topology())) {
            Rebuild rebuild = new Rebuild(options.topology(), inner);
            rebuild.awaitInput(PAUSE);
            long began = System.nanoTime();
            while (!meters.isIdleAfter(0) && System.nanoTime() - began < LONGEST_WAIT_FOR_IDLE.toNanos()) {
                Thread.sleep(PAUSE.toMillis());
            }
            rebuild.withdraw(meters);
            return true;
        } catch (Failure | KafkaException e) {
            if (!closed) {
                LOG.warn(
                        "The old records are not withdrawn yet, which is tried again: {}; docs/security.md lists the ACLs",
                        Failure.rootMessage(e));
            }
            return false;
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
