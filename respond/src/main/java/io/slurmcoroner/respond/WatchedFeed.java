package io.slurmcoroner.respond;

import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.respond.decide.Feed;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The feed as a watch of the log topics and the service sees it. */
public final class WatchedFeed implements Feed {
    private static final Logger LOG = LoggerFactory.getLogger(WatchedFeed.class);

    private final Supplier<FeedState> watch;
    private final Instant startedAt;
    private final AtomicBoolean warned = new AtomicBoolean();

    public WatchedFeed(Supplier<FeedState> watch, Instant startedAt) {
        this.watch = watch;
        this.startedAt = startedAt;
    }

    /** While the watch cannot tell, a page waits as if snapshots had just ceased. */
    @Override
    public Optional<Instant> lastSnapshot(String cluster, Instant now) {
        FeedState state = watch.get();
        if (!(state instanceof FeedState.KafkaThere there)) {
            return Optional.of(state instanceof FeedState.KafkaAway away ? away.since() : startedAt);
        }
        FeedState.Arrivals arrivals = there.arrivals();
        if (arrivals == null) {
            if (!warned.getAndSet(true)) {
                LOG.warn("Pages do not wait for Slurm's confirmation, as this client may not read the log topics,"
                        + " in which the polls are; docs/security.md lists the access that it needs");
            }
            return Optional.empty();
        }
        // A snapshot that the service does not read confirms nothing.
        boolean unread =
                there.service() == FeedState.ServiceState.STOPPED || there.service() == FeedState.ServiceState.STALLED;
        return unread ? Optional.empty() : Optional.ofNullable(arrivals.polls().get(cluster));
    }

    @Override
    public int nodes(String cluster) {
        return watch.get() instanceof FeedState.KafkaThere there && there.arrivals() != null
                ? there.arrivals().nodes().getOrDefault(cluster, 0)
                : 0;
    }

    @Override
    public boolean isBehind() {
        return watch.get() instanceof FeedState.KafkaThere there && there.behind() > 0;
    }
}
