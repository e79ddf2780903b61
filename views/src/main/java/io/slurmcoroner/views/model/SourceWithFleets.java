package io.slurmcoroner.views.model;

import io.slurmcoroner.engine.explain.ControllerLog;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.snapshot.Snapshot;
import io.slurmcoroner.views.text.Times;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A source whose clusters' nodes are known from saved snapshots. */
record SourceWithFleets(RecordSource source, Map<String, String> fleets) implements RecordSource {

    /** A list of only the nodes that are out is no fleet. */
    static RecordSource of(RecordSource source, List<Snapshot> snapshots) {
        Map<String, String> fleets = new HashMap<>(source.fleets());
        snapshots.stream().collect(Collectors.groupingBy(Snapshot::cluster)).forEach((cluster, its) -> {
            List<NodeSnapshot> nodes =
                    its.stream().flatMap(snapshot -> snapshot.nodes().stream()).toList();
            if (!nodes.stream().allMatch(NodeSnapshot::isOut)) {
                fleets.put(cluster, hostlist(nodes));
            }
        });
        return new SourceWithFleets(source, fleets);
    }

    private static String hostlist(List<NodeSnapshot> nodes) {
        return HostList.fold(nodes.stream()
                .map(NodeSnapshot::nodes)
                .distinct()
                .flatMap(list -> HostList.expand(list).stream())
                .distinct()
                .limit(HostList.MAX_NAMES)
                .toList());
    }

    @Override
    public Coverage coverage(Map<String, ClusterSpan> spans, Times times) {
        return source.coverage(spans, times);
    }

    @Override
    public ControllerLog.@Nullable Summary controller(TimeRange period) {
        return source.controller(period);
    }
}
