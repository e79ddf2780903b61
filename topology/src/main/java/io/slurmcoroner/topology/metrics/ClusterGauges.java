package io.slurmcoroner.topology.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Shows the counts of the tasks that this process holds. A series leaves with its task, so sums count it once. */
public final class ClusterGauges {
    private static final List<String> PARTS = Stream.concat(
                    Stream.of(Part.values()).map(Part::name), Stream.of(ClusterCounts.NO_PART))
            .toList();

    private final Set<ClusterCounts> tasks = ConcurrentHashMap.newKeySet();
    private final MeterRegistry registry;
    private final MultiGauge open;
    private final MultiGauge parts;
    private final MultiGauge victims;
    private final MultiGauge age;

    ClusterGauges(MeterRegistry registry) {
        this.registry = registry;
        open = MultiGauge.builder("coroner.incidents.open")
                .description("Incidents that are open")
                .register(registry);
        parts = MultiGauge.builder("coroner.parts.open")
                .description("Open incidents by the part that broke, storms aside")
                .register(registry);
        victims = MultiGauge.builder("coroner.victims.open")
                .description("Runs of jobs that those incidents ended")
                .register(registry);
        age = MultiGauge.builder("coroner.controller.line.age")
                .description("Time since the controller's newest line arrived, backfill and noise aside")
                .baseUnit("seconds")
                .register(registry);
    }

    public ClusterCounts join(State state) {
        ClusterCounts counts = new ClusterCounts(state, this::listSeries);
        tasks.add(counts);
        listSeries();
        return counts;
    }

    public void leave(ClusterCounts counts) {
        tasks.remove(counts);
        listSeries();
    }

    private synchronized void listSeries() {
        Set<String> clusters = new TreeSet<>();
        tasks.forEach(counts -> clusters.addAll(counts.tallies().keySet()));
        List<MultiGauge.Row<?>> openRows = new ArrayList<>();
        List<MultiGauge.Row<?>> partRows = new ArrayList<>();
        List<MultiGauge.Row<?>> victimRows = new ArrayList<>();
        List<MultiGauge.Row<?>> ageRows = new ArrayList<>();
        for (String cluster : clusters) {
            Tags tags = Tags.of("cluster", cluster);
            for (IncidentKind kind : IncidentKind.values()) {
                openRows.add(MultiGauge.Row.of(
                        tags.and("kind", kind.name()), () -> sum(cluster, tally -> tally.open(kind))));
            }
            for (String part : PARTS) {
                Tags ofPart = tags.and("part", part);
                partRows.add(MultiGauge.Row.of(ofPart, () -> sum(cluster, tally -> tally.openWith(part))));
                victimRows.add(MultiGauge.Row.of(ofPart, () -> sum(cluster, tally -> tally.victimsOf(part))));
            }
            if (!Double.isNaN(ageSeconds(cluster))) {
                ageRows.add(MultiGauge.Row.of(tags, () -> ageSeconds(cluster)));
            }
        }
        open.register(openRows);
        parts.register(partRows);
        victims.register(victimRows);
        age.register(ageRows);
    }

    private int sum(String cluster, ToIntFunction<ClusterCounts.Tally> figure) {
        return tallies(cluster).mapToInt(figure).sum();
    }

    private double ageSeconds(String cluster) {
        long now = registry.config().clock().wallTime();
        return tallies(cluster)
                .flatMapToLong(tally -> tally.heardAt().stream())
                .mapToDouble(at -> Math.max(0, now - at) / 1000.0)
                .min()
                .orElse(Double.NaN);
    }

    private Stream<ClusterCounts.Tally> tallies(String cluster) {
        return tasks.stream().map(counts -> counts.tallies().get(cluster)).filter(Objects::nonNull);
    }
}
