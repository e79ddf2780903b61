package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.input.summary.LoggedPeriod;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.text.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Records from the service's topics. Where the service saw a cluster's newest evidence as it happened, silence since
 * then means that nothing changed, and that cluster's time runs up to now.
 *
 * @param unread why the records are not all here, such as that a topic is still being read
 * @param skipped how many records could not be decoded
 * @param quietAfter how long a cluster may send nothing
 * @param clusters the only ones that the reader asked for; empty for all
 */
public record TopicSource(
        String prefix,
        Clock clock,
        Supplier<FeedState> feed,
        Supplier<List<Coverage.Gap>> unread,
        LongSupplier skipped,
        Duration quietAfter,
        Set<String> clusters)
        implements RecordSource {

    /** A cluster that has had no record for so long is taken to be retired, and is not missed. */
    private static final Duration RETIRED_AFTER = Duration.ofDays(30);

    @Override
    public Coverage coverage(Map<String, ClusterSpan> spans, Times times) {
        Instant now = clock.instant();
        FeedState state = feed.get();
        FeedState.Arrivals arrivals = state instanceof FeedState.KafkaThere there ? there.arrivals() : null;
        Map<String, Instant> ends = new HashMap<>();
        Set<String> live = new HashSet<>();
        Set<String> expected = new TreeSet<>(clusters);
        List<String> backfilled = new ArrayList<>();
        List<LoggedPeriod> covered = new ArrayList<>();
        new TreeMap<>(spans).forEach((cluster, span) -> {
            Instant last = span.last();
            covered.add(span.dated());
            if (!span.historical() || (arrivals != null && arrivals.lines().containsKey(cluster))) {
                live.add(cluster);
                covered.add(upTo(now, span.historical() || last == null ? now : last));
                ends.put(cluster, last == null ? now : Times.later(last, now));
                if (last != null && last.isAfter(now.minus(RETIRED_AFTER))) {
                    expected.add(cluster);
                }
            } else if (last != null) {
                ends.put(cluster, last);
                backfilled.add(cluster);
            }
        });
        List<Coverage.Gap> gaps = new ArrayList<>(unread.get());
        gaps.addAll(new FeedGaps(now, quietAfter, times).of(state, expected, clusters.isEmpty()));
        if (skipped.getAsLong() > 0) {
            gaps.add(new Coverage.Gap(false, Text.count(skipped.getAsLong(), "record") + " could not be read."));
        }
        if (!backfilled.isEmpty()) {
            gaps.add(new Coverage.Gap(
                    false,
                    "The newest records of " + FeedGaps.named(backfilled)
                            + " came by backfill: they show how things stood then, not now."));
        }
        if (arrivals != null && !(arrivals.lines().isEmpty() && arrivals.polls().isEmpty())) {
            covered.add(upTo(now, arrivals.watchedSince()));
        }
        LoggedPeriod states = covered.stream().reduce(LoggedPeriod.NONE, LoggedPeriod::with);
        Instant first = states.first().orElse(null);
        Instant last = ends.values().stream().reduce(Times::later).orElse(now);
        String period = first == null ? "up to " + times.minuteWithZone(now) : times.range(first, last);
        return new Coverage(
                "Read the topics " + prefix + ".*, " + period + ".",
                first,
                last,
                gaps,
                ends,
                live,
                false,
                states,
                ends.size() > 1);
    }

    @Override
    public Map<String, String> fleets() {
        FeedState.Arrivals arrivals = feed.get() instanceof FeedState.KafkaThere there ? there.arrivals() : null;
        Map<String, String> fleets = new HashMap<>(arrivals == null ? Map.of() : arrivals.hostlists());
        fleets.keySet().removeIf(cluster -> !clusters.isEmpty() && !clusters.contains(cluster));
        return fleets;
    }

    private static LoggedPeriod upTo(Instant now, Instant from) {
        return new LoggedPeriod(1, Times.earlier(from, now).toEpochMilli(), now.toEpochMilli());
    }
}
