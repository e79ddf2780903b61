package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.explain.SlowCleanUps;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.Timeouts;
import io.slurmcoroner.schemas.TriggerKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the review needs of every kill record. One thread may write while others read. */
public final class KillStore {
    /** The topic's 90 days at 5,000 kills a day. Beyond it the first to be read are dropped, and the review says so. */
    public static final int MOST_KILLS = 500_000;

    /**
     * One killed run.
     *
     * @param secondsToEnd for each step that ended with no verdict, from its first kill line
     * @param overdue those of them that outlasted both timeouts, by name
     * @param cut whether the record holds only its slowest steps
     */
    public record KillTimes(
            String cluster,
            @Nullable Instant at,
            TriggerKind trigger,
            Timeouts timeouts,
            List<Integer> secondsToEnd,
            List<String> overdue,
            boolean cut,
            SlowCleanUps.@Nullable CleanUp cleanUp) {}

    private final Map<String, KillTimes> byId = new LinkedHashMap<>();
    private final Map<Timeouts, Timeouts> sharedTimeouts = new HashMap<>();
    private final Map<String, ClusterSpan> spans = new HashMap<>();
    private long dropped;

    public synchronized void put(KillRecord kill) {
        if (kill.getStatus() == Status.withdrawn || kill.getPending()) {
            remove(kill.getId());
            return;
        }
        Instant at = kill.getTrigger().getAt();
        List<Integer> seconds = new ArrayList<>();
        List<String> overdue = new ArrayList<>();
        for (KillSequence step : kill.getSequences()) {
            if (step.getGaveUpAt() == null && step.getFirstKillAt() != null && step.getDoneAt() != null) {
                seconds.add(seconds(step.getFirstKillAt(), step.getDoneAt()));
                overdue(kill.getJob(), step, step.getDoneAt(), kill.getTimeouts())
                        .ifPresent(overdue::add);
            }
        }
        byId.put(
                kill.getId(),
                new KillTimes(
                        kill.getCluster().intern(),
                        at,
                        kill.getTrigger().getKind(),
                        sharedTimeouts.computeIfAbsent(kill.getTimeouts(), Function.identity()),
                        List.copyOf(seconds),
                        List.copyOf(overdue),
                        kill.getSequenceCount() > kill.getSequences().size(),
                        SlowCleanUps.CleanUp.of(kill)));
        spans.put(
                kill.getCluster(),
                spans.getOrDefault(kill.getCluster(), ClusterSpan.NONE).with(at, kill.getHistorical()));
        if (byId.size() > MOST_KILLS) {
            remove(byId.keySet().iterator().next());
            dropped++;
        }
    }

    /** The step's name, if it was still there at this time, beyond both timeouts, and Slurm gave no verdict. */
    public static Optional<String> overdue(Job job, KillSequence step, Instant at, Timeouts timeouts) {
        boolean outlasted = step.getGaveUpAt() == null
                && step.getFirstKillAt() != null
                && seconds(step.getFirstKillAt(), at)
                        > timeouts.getKillWaitSeconds() + timeouts.getUnkillableTimeoutSeconds();
        return outlasted
                ? Optional.of(job.getDisplayId() + "." + step.getStep()
                        + (step.getNode() == null ? "" : " on " + step.getNode()))
                : Optional.empty();
    }

    /** To the nearest second. */
    public static int seconds(Instant from, Instant to) {
        long seconds = Duration.between(from, to).plusMillis(500).toSeconds();
        return (int) Math.min(Integer.MAX_VALUE, Math.max(0, seconds));
    }

    public synchronized void remove(String id) {
        byId.remove(id);
    }

    public synchronized void clear() {
        byId.clear();
        spans.clear();
        dropped = 0;
    }

    public synchronized List<KillTimes> all() {
        return List.copyOf(byId.values());
    }

    public synchronized Map<String, ClusterSpan> spans() {
        return Map.copyOf(spans);
    }

    public synchronized long dropped() {
        return dropped;
    }
}
