package io.slurmcoroner.topology.metrics;

import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.engine.state.TableName;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One Correlate task's clusters: their open incidents, and when each controller was last heard. Both are kept in the
 * task's store, so they are right again after a restart or a rebalance. The task's thread writes, and any thread reads.
 */
public final class ClusterCounts {
    /** Names come from the input, so those past this many share one label. */
    static final int MOST_CLUSTERS = 100;

    static final String OTHERS = "(other)";
    static final String NO_PART = "none";

    private static final long SAVE_EVERY = Duration.ofSeconds(10).toMillis();
    // So that a retired cluster stops alerting.
    private static final long FORGET_AFTER = Duration.ofDays(30).toMillis();
    private static final long NEVER = 0;

    /** An open incident, under the label that it was counted for. */
    record Open(String cluster, IncidentKind kind, @Nullable Part part, int victims) {}

    /** When a controller's line last arrived. */
    record Heard(String cluster, long at) {}

    /** The figures of one label. */
    static final class Tally {
        private final Map<IncidentKind, Integer> open = new ConcurrentHashMap<>();
        private final Map<String, Integer> byPart = new ConcurrentHashMap<>();
        private final Map<String, Integer> victims = new ConcurrentHashMap<>();
        private volatile long heardAt = NEVER;
        private long savedAt = NEVER;

        void add(Open incident, int sign) {
            open.merge(incident.kind(), sign, Integer::sum);
            // A storm only repeats its members.
            if (incident.kind() != IncidentKind.storm) {
                String part =
                        incident.part() == null ? NO_PART : incident.part().name();
                byPart.merge(part, sign, Integer::sum);
                victims.merge(part, sign * incident.victims(), Integer::sum);
            }
        }

        int open(IncidentKind kind) {
            return open.getOrDefault(kind, 0);
        }

        int openWith(String part) {
            return byPart.getOrDefault(part, 0);
        }

        int victimsOf(String part) {
            return victims.getOrDefault(part, 0);
        }

        OptionalLong heardAt() {
            long at = heardAt;
            return at == NEVER ? OptionalLong.empty() : OptionalLong.of(at);
        }
    }

    private final Table<Open> open;
    private final Table<Heard> heard;
    private final Map<String, Tally> tallies = new ConcurrentHashMap<>();
    private final Runnable seriesChanged;

    /** Shares the state with Correlate, which saves and sweeps these tables too. */
    public ClusterCounts(State state, Runnable seriesChanged) {
        this.seriesChanged = seriesChanged;
        open = state.table(TableName.OPEN_COUNTS, "", Open.class);
        heard = state.table(TableName.LAST_ARRIVALS, "", Heard.class);
        for (Open each : Table.values(open.under(Key.NONE))) {
            tally(each.cluster()).add(each, 1);
        }
        for (Heard each : Table.values(heard.under(Key.NONE))) {
            tally(each.cluster()).heardAt = each.at();
        }
    }

    Map<String, Tally> tallies() {
        return tallies;
    }

    public void published(Incident incident) {
        Key key = Key.of(incident.getCluster()).and(incident.getId());
        Open before = open.get(key);
        if (incident.getStatus() == Status.open) {
            Open now = new Open(
                    label(incident.getCluster()), incident.getKind(), incident.getPart(), incident.getVictimCount());
            if (now.equals(before)) {
                return;
            }
            boolean known = tallies.containsKey(now.cluster());
            open.put(key, now, Table.FOR_EVER);
            tally(now.cluster()).add(now, 1);
            if (!known) {
                seriesChanged.run();
            }
        } else if (before != null) {
            open.delete(key);
        }
        if (before != null) {
            tally(before.cluster()).add(before, -1);
        }
    }

    /** Backfill says nothing about a controller's health. Silence counts from a node's line if none was ever heard. */
    public void arrived(String cluster, ToCorrelate.LogProgress progress, long at) {
        if (progress.controllerLive() || (progress.nodesLive() && tally(label(cluster)).heardAt == NEVER)) {
            hear(label(cluster), at);
        }
    }

    private void hear(String label, long at) {
        Tally tally = tally(label);
        long before = tally.heardAt;
        tally.heardAt = Math.max(before, at);
        if (at - tally.savedAt >= SAVE_EVERY) {
            tally.savedAt = at;
            heard.put(Key.of(label), new Heard(label, at), at + FORGET_AFTER);
        }
        if (before == NEVER) {
            seriesChanged.run();
        }
    }

    public void forgetRetired(long now) {
        tallies.forEach((label, tally) -> {
            boolean retired = tally.heardAt != NEVER && now - tally.heardAt > FORGET_AFTER;
            if (retired) {
                tally.heardAt = NEVER;
            }
            boolean empty = tally.heardAt == NEVER
                    && Arrays.stream(IncidentKind.values()).allMatch(kind -> tally.open(kind) == 0);
            if (empty) {
                tallies.remove(label);
            }
            if (retired || empty) {
                seriesChanged.run();
            }
        });
    }

    private String label(String cluster) {
        return tallies.size() < MOST_CLUSTERS || tallies.containsKey(cluster) ? cluster : OTHERS;
    }

    private Tally tally(String label) {
        return tallies.computeIfAbsent(label, unused -> new Tally());
    }
}
