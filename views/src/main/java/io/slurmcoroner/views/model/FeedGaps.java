package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.feed.FeedState;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Says plainly what has gone quiet between Slurm and the topics, or that this reader cannot tell. */
record FeedGaps(Instant now, Duration quietAfter, Times times) {
    private static final int CLUSTERS_NAMED = 5;

    /** @param othersToo whether to speak also of clusters that send lines and have no record yet */
    List<Coverage.Gap> of(FeedState state, Set<String> expected, boolean othersToo) {
        List<Coverage.Gap> gaps = new ArrayList<>();
        if (state instanceof FeedState.KafkaAway away) {
            gaps.add(new Coverage.Gap(
                    true,
                    "Kafka at " + away.servers() + " has not answered since " + times.full(away.since())
                            + ". Nothing newer can be shown."));
        } else if (state instanceof FeedState.KafkaThere there) {
            service(there).ifPresent(gaps::add);
            if (there.backfill() > 0) {
                gaps.add(new Coverage.Gap(
                        false,
                        "History is being loaded, with " + Text.count(there.backfill(), "record")
                                + " to go. Live lines go first."));
            }
            FeedState.Arrivals arrivals = there.arrivals();
            if (arrivals == null) {
                gaps.add(
                        new Coverage.Gap(
                                false,
                                "Cannot tell whether logs and polls have gone quiet: this client sees no log topic that it may read."));
            } else {
                Set<String> clusters = new TreeSet<>(expected);
                if (othersToo) {
                    clusters.addAll(arrivals.lines().keySet());
                    clusters.addAll(arrivals.polls().keySet());
                }
                addArrivals(gaps, arrivals, clusters);
            }
        }
        return gaps;
    }

    private static Optional<Coverage.Gap> service(FeedState.KafkaThere kafka) {
        return switch (kafka.service()) {
            case RUNNING ->
                kafka.behind() == 0
                        ? Optional.empty()
                        : Optional.of(new Coverage.Gap(
                                true,
                                "The service is " + Text.count(kafka.behind(), "record")
                                        + " behind, and what they tell is not shown yet."));
            case STOPPED ->
                Optional.of(new Coverage.Gap(
                        true,
                        "The service is not running, so no new incident is found: nobody is in the consumer group "
                                + kafka.group() + "."
                                + (kafka.behind() == 0
                                        ? ""
                                        : " It is " + Text.count(kafka.behind(), "record") + " behind.")
                                + " Start `coroner run`."));
            case STALLED ->
                Optional.of(new Coverage.Gap(
                        true,
                        "The service has stopped reading, " + Text.count(kafka.behind(), "record")
                                + " behind. See the log of `coroner run`."));
            case HIDDEN ->
                Optional.of(new Coverage.Gap(
                        true,
                        "Cannot tell whether the service is running: this client may not describe the consumer group "
                                + kafka.group() + "."));
        };
    }

    private void addArrivals(List<Coverage.Gap> gaps, FeedState.Arrivals arrivals, Set<String> clusters) {
        boolean watchedLongEnough = !arrivals.watchedSince().isAfter(now.minus(quietAfter));
        String lately = "in the last " + Text.duration(quietAfter.toMillis());
        if (clusters.isEmpty() && watchedLongEnough) {
            gaps.add(new Coverage.Gap(true, "No log line has arrived " + lately + ". `coroner doctor` says more."));
        }
        List<String> notSeen = new ArrayList<>();
        List<String> notPolled = new ArrayList<>();
        for (String cluster : clusters) {
            Instant line = arrivals.lines().get(cluster);
            Instant poll = arrivals.polls().get(cluster);
            if (!watchedLongEnough) {
                if (!isFresh(line)) {
                    notSeen.add(cluster);
                }
                continue;
            }
            if (!isFresh(line)) {
                // An idle cluster logs nothing, and while its polls come a drain is still seen.
                gaps.add(new Coverage.Gap(
                        !isFresh(poll),
                        "No log line has come from cluster " + cluster + " "
                                + (line == null ? lately : "since " + times.full(line))
                                + ": it is idle, or its shipper has stopped."));
            }
            if (poll == null) {
                notPolled.add(cluster);
            } else if (!isFresh(poll)) {
                gaps.add(new Coverage.Gap(
                        true,
                        "No poll has come from cluster " + cluster + " since " + times.full(poll)
                                + ". See the log of `coroner poll`."));
            }
        }
        if (!notSeen.isEmpty()) {
            gaps.add(new Coverage.Gap(
                    false,
                    "Cannot tell whether the logs of " + named(notSeen)
                            + " have gone quiet: no line of theirs is among the newest."));
        }
        if (!notPolled.isEmpty()) {
            gaps.add(new Coverage.Gap(
                    false,
                    "No poll has come from " + named(notPolled) + " " + lately
                            + ". Logs alone can miss a node that is out: run `coroner poll`."));
        }
    }

    private boolean isFresh(@Nullable Instant arrival) {
        return arrival != null && arrival.isAfter(now.minus(quietAfter));
    }

    static String named(List<String> clusters) {
        if (clusters.size() > CLUSTERS_NAMED) {
            return Text.count(clusters.size(), "cluster");
        }
        return (clusters.size() == 1 ? "cluster " : "clusters ") + String.join(", ", clusters);
    }
}
