package io.slurmcoroner.topology.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Source;
import io.slurmcoroner.input.facts.Timing;
import io.slurmcoroner.input.parse.ClockOffset;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Compares the time in live lines with the time at which they were shipped, to show a wrong zone or clock.
 *
 * <p>A delay looks like a zone now and then. So a host counts only when its lines stay off by the same
 * number of quarter hours. Its next line that is on time clears it.
 */
final class TimeOffsets {
    private static final long ON_TIME = Duration.ofMinutes(7).toMillis();
    private static final long FORGET_HOST_AFTER = Duration.ofHours(24).toMillis();
    private static final long FORGET_OFFSET_AFTER = Duration.ofHours(1).toMillis();
    private static final int MOST_HOSTS = 20_000;

    private record Shift(long zone, ClockOffset offset, long seenAt) {}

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
        long zone = ClockOffset.asZone(offset);
        if (zone != 0) {
            shifted.compute(line.host(), (host, before) -> {
                Shift shift = new Shift(
                        zone, before != null && before.zone() == zone ? before.offset() : new ClockOffset(), now);
                shift.offset().add(line.at(), shippedAt);
                return before != null ? shift : admit(shift);
            });
        } else if (Math.abs(offset) < ON_TIME && !shifted.isEmpty()) {
            forget(shifted, line.host());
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
        return shifted.values().stream()
                .filter(shift -> shift.offset().steady())
                .count();
    }

    private long now() {
        return registry.config().clock().wallTime();
    }
}
