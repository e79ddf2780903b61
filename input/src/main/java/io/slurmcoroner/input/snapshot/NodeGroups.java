package io.slurmcoroner.input.snapshot;

import io.slurmcoroner.input.facts.HostList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Folds nodes of which Slurm says the same into host lists. */
public final class NodeGroups {
    private NodeGroups() {}

    /** In the order of their first nodes, so that the same state always gives the same list. */
    public static List<NodeSnapshot> of(Map<String, NodeSnapshot> byNode) {
        Map<NodeSnapshot, List<String>> alike = new LinkedHashMap<>();
        byNode.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(HostList.NATURAL_ORDER))
                .forEach(node -> alike.computeIfAbsent(node.getValue().about(""), first -> new ArrayList<>())
                        .add(node.getKey()));
        return alike.entrySet().stream()
                .map(group -> group.getKey().about(HostList.fold(group.getValue())))
                .toList();
    }
}
