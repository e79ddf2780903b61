package io.slurmcoroner.topology.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.facts.Timing;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Compares the time in live lines with the time at which they were shipped, to show a wrong zone or clock.
 *
 * <p>A delay looks like a zone now and then. So a host counts only when two lines, shipped over a minute apart, are off
 * by the same number of quarter hours. Its next line that is on time clears it.
 */
final class TimeOffsets {
    private static final long QUARTER_HOUR = Duration.ofMinutes(15).toMillis();
    private static final long TOLERANCE = Duration.ofSeconds(20).toMillis();
    private static final long CONFIRM_AFTER = Duration.ofMinutes(1).toMillis();
    private static final long FORGET_HOST_AFTER = Duration.ofHours(24).toMillis();
    private static final long FORGET_OFFSET_AFTER = Duration.ofHours(1).toMillis();
    private static final int MOST_HOSTS = 20_000;

    private record Shift(long quarters, long firstShipped, long lastShipped, long seenAt) {
        Shift then(Shift next) {
            return quarters == next.quarters ? new Shift(quarters, firstShipped, next.lastShipped, next.seenAt) : next;
        }

        boolean confirmed() {
            return lastShipped - firstShipped > CONFIRM_AFTER;
        }
    }

    private static final class Cluster {
        final Map<String, Shift> nodes = new ConcurrentHashMap<>();
        final Map<String, Shift> controllers = new ConcurrentHashMap<>();
        volatile long controllerOffset;
        volatile long controllerSeenAt;
    }

    private final MeterRegistry registry;
    private final Map<String, Cluster> clusters = new ConcurrentHashMap<>();
    private final AtomicInteger hostsHeld = new AtomicInteger();

    TimeOffsets(MeterRegistry registry) {
        this.registry = registry;
    }

    void compare(String clusterName, Line line, long shippedAt, long now) {
        if (line.historical() || line.timing() != Timing.EXACT || shippedAt <= 0) {
            return;
        }
        Cluster cluster = clusters.get(clusterName);
        if (cluster == null) {
            String label = clusters.size() < ClusterCounts.MOST_CLUSTERS ? clusterName : ClusterCounts.OTHERS;
            cluster = clusters.computeIfAbsent(label, this::watch);
        }
        long offset = line.at() - shippedAt;
        boolean controller = line.source() == Source.SLURMCTLD;
        if (controller) {
            cluster.controllerOffset = offset;
            cluster.controllerSeenAt = now;
        } else if (line.source() != Source.SLURMD) {
            // The kernel's and the probe's lines come by syslog, whose zone can be right while slurmd's is not.
            return;
        }
        Map<String, Shift> shifted = controller ? cluster.controllers : cluster.nodes;
        long quarters = Math.floorDiv(offset + QUARTER_HOUR / 2, QUARTER_HOUR);
        if (quarters == 0) {
            if (!shifted.isEmpty()) {
                forget(shifted, line.host());
            }
        } else if (Math.abs(offset - quarters * QUARTER_HOUR) <= TOLERANCE) {
            Shift shift = new Shift(quarters, shippedAt, shippedAt, now);
            shifted.compute(line.host(), (host, before) -> before != null ? before.then(shift) : admit(shift));
        }
    }

    private @Nullable Shift admit(Shift shift) {
        if (hostsHeld.get() >= MOST_HOSTS) {
            return null;
        }
        hostsHeld.incrementAndGet();
        return shift;
    }

    private void forget(Map<String, Shift> shifted, String host) {
        if (shifted.remove(host) != null) {
            hostsHeld.decrementAndGet();
        }
    }

    private Cluster watch(String label) {
        Cluster cluster = new Cluster();
        Gauge.builder("coroner.controller.time.offset", () -> offsetSeconds(cluster))
                .description("The time in the controller's newest live line, less the time at which it was shipped")
                .baseUnit("seconds")
                .tag("cluster", label)
                .register(registry);
        Map.of("node", cluster.nodes, "controller", cluster.controllers)
                .forEach((role, shifted) -> Gauge.builder("coroner.wrong.zone.hosts", () -> confirmed(shifted))
                        .description("Hosts whose live lines are off by a whole number of quarter hours")
                        .tags("cluster", label, "role", role)
                        .register(registry));
        return cluster;
    }

    private double offsetSeconds(Cluster cluster) {
        return now() - cluster.controllerSeenAt > FORGET_OFFSET_AFTER ? Double.NaN : cluster.controllerOffset / 1000.0;
    }

    private long confirmed(Map<String, Shift> shifted) {
        long oldest = now() - FORGET_HOST_AFTER;
        shifted.forEach((host, shift) -> {
            if (shift.seenAt() < oldest) {
                forget(shifted, host);
            }
        });
        return shifted.values().stream().filter(Shift::confirmed).count();
    }

    private long now() {
        return registry.config().clock().wallTime();
    }
}
