package io.slurmcoroner.search.index;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.connectors.http.Backoff;
import io.slurmcoroner.connectors.http.ServerException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How the indexer is doing: its counters, what holds it up, and when to try again. Any thread may ask. */
public final class IndexerStatus {
    private static final Logger LOG = LoggerFactory.getLogger(IndexerStatus.class);
    private static final Duration REMINDER = Duration.ofMinutes(5);

    /** What became of a record. */
    public enum Result {
        WRITTEN,
        /** The index had a later revision. */
        STALE,
        DEAD_LETTER
    }

    private record Stall(ServerException trouble, long since, long loggedAt, long retryAt) {}

    private final Backoff backoff = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(15));
    private final MeterRegistry meters;
    private volatile @Nullable Stall stall;

    IndexerStatus(MeterRegistry meters) {
        this.meters = meters;
        // A series that appears only with its first event hides that event from rate().
        for (Dataset dataset : Dataset.values()) {
            Arrays.stream(Result.values())
                    .forEach(result -> documents(dataset, result).increment(0));
        }
        Arrays.stream(ServerException.Obstacle.values())
                .forEach(obstacle -> retries(obstacle).increment(0));
        Gauge.builder("coroner.index.stalled", () -> stalledFor().toMillis() / 1000.0)
                .description("How long every attempt to index has failed; 0 when all is well")
                .baseUnit("seconds")
                .register(meters);
    }

    /** What the last attempt ran into; empty while indexing works. */
    public Optional<String> trouble() {
        return Optional.ofNullable(stall).map(now -> now.trouble().getMessage());
    }

    public Duration stalledFor() {
        Stall now = stall;
        return now == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - now.since());
    }

    public long total(Result result) {
        return Arrays.stream(Dataset.values())
                .mapToLong(dataset -> (long) documents(dataset, result).count())
                .sum();
    }

    void count(Dataset dataset, Result result) {
        documents(dataset, result).increment();
    }

    boolean mayTry() {
        Stall now = stall;
        return now == null || System.nanoTime() - now.retryAt() >= 0;
    }

    void failed(ServerException trouble) {
        retries(trouble.obstacle()).increment();
        Stall before = stall;
        long now = System.nanoTime();
        long loggedAt = before == null ? now : before.loggedAt();
        if (before == null
                || before.trouble().obstacle() != trouble.obstacle()
                || now - loggedAt > REMINDER.toNanos()) {
            LOG.warn("Indexing waits, and records stay in Kafka: {}", trouble.getMessage());
            loggedAt = now;
        }
        long since = before == null ? now : before.since();
        stall = new Stall(trouble, since, loggedAt, now + backoff.next().toNanos());
    }

    void succeeded() {
        if (stall != null) {
            LOG.info("Indexing goes on after {} s", stalledFor().toSeconds());
            stall = null;
            backoff.reset();
        }
    }

    private Counter documents(Dataset dataset, Result result) {
        return Counter.builder("coroner.index.documents")
                .description("Records that the indexer has finished with")
                .tags("dataset", dataset.label(), "result", result.name().toLowerCase(Locale.ROOT))
                .register(meters);
    }

    private Counter retries(ServerException.Obstacle obstacle) {
        return Counter.builder("coroner.index.retries")
                .description("Attempts that failed and will be made again")
                .tags("cause", obstacle.name().toLowerCase(Locale.ROOT))
                .register(meters);
    }
}
