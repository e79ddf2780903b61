package io.slurmcoroner.topology.service;

import io.slurmcoroner.input.Failure;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.topology.inner.InnerTopics;
import io.slurmcoroner.topology.stream.CoronerTopology;
import io.slurmcoroner.topology.stream.TopologyOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** While history is loaded, logs how far that has come, and sees whether any instance's stages have fallen behind. */
final class BackfillWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BackfillWatch.class);
    private static final Duration PAUSE = Duration.ofSeconds(2);
    private static final int LOOKS_BETWEEN_REPORTS = 5;

    private final ServiceOptions options;
    private final BooleanSupplier waitsHere;
    private final Thread thread = new Thread(this::run, "backfill");
    private volatile boolean hopsBehind;
    private volatile boolean closed;

    /** @param waitsHere whether this instance has backfill to read. Kafka is asked only then. */
    BackfillWatch(ServiceOptions options, BooleanSupplier waitsHere) {
        this.options = options;
        this.waitsHere = waitsHere;
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Whether something that was on its way between the stages at one look was still so at the next. */
    boolean hopsBehind() {
        return hopsBehind;
    }

    private void run() {
        try {
            while (!closed) {
                Thread.sleep(PAUSE.toMillis());
                if (waitsHere.getAsBoolean()) {
                    follow();
                }
            }
        } catch (InterruptedException stopped) {
            // The service is stopping.
        }
    }

    private void follow() throws InterruptedException {
        TopologyOptions topology = options.topology();
        List<String> backfill = List.of(topology.topics().backfill());
        List<String> hops = List.of(
                topology.hopTopic(CoronerTopology.TO_SESSIONIZE), topology.hopTopic(CoronerTopology.TO_CORRELATE));
        try (InnerTopics inner = new InnerTopics(options.client(), topology)) {
            int looks = 0;
            for (long left = inner.unread(inner.ends(backfill)); left > 0; left = inner.unread(inner.ends(backfill))) {
                if (looks++ % LOOKS_BETWEEN_REPORTS == 0) {
                    LOG.info("Loading history behind the live lines: {} to go", Text.count(left, "record"));
                }
                Map<TopicPartition, Long> underWay = inner.ends(hops);
                Thread.sleep(PAUSE.toMillis());
                hopsBehind = inner.unread(underWay) > 0;
            }
            if (looks > 0) {
                LOG.info("The history that was shipped has been read");
            }
        } catch (Failure | KafkaException e) {
            // The topology tells of an outage itself, and each consumer still goes by its own lag.
            LOG.debug("Cannot see how far backfill has come", e);
        } finally {
            hopsBehind = false;
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
