package io.slurmcoroner.views.web;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.status.OutGroup;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * A cluster's nodes in the order of their names. Only those with something wrong are sent, so its size does not matter.
 *
 * @param count all that Slurm has listed, from {@code first} to {@code last}
 */
record FleetView(String cluster, int count, String first, String last, List<Cell> cells) {

    /** @param mark broken, or the section in which the node is listed */
    record Cell(int place, String node, String mark, String text) {}

    static List<FleetView> of(Map<String, String> fleets, ClusterStatus status) {
        Map<NodeId, Cell> marks = new HashMap<>();
        status.broken()
                .forEach(each -> marks.put(
                        new NodeId(each.cluster(), each.node()),
                        new Cell(0, each.node(), "broken", "broken and still in service")));
        for (OutGroup group : status.groups()) {
            String mark = group.section().name().toLowerCase(Locale.ROOT);
            group.nodes()
                    .forEach(each -> marks.put(
                            new NodeId(group.cluster(), each.node()), new Cell(0, each.node(), mark, group.cause())));
        }
        List<FleetView> views = new ArrayList<>();
        new TreeMap<>(fleets).forEach((cluster, hostlist) -> {
            List<String> names = HostList.expand(hostlist).stream()
                    .sorted(HostList.NATURAL_ORDER)
                    .toList();
            List<Cell> cells = new ArrayList<>();
            for (int place = 0; place < names.size(); place++) {
                Cell cell = marks.get(new NodeId(cluster, names.get(place)));
                if (cell != null) {
                    cells.add(new Cell(place, cell.node, cell.mark, cell.text));
                }
            }
            if (!names.isEmpty()) {
                views.add(new FleetView(cluster, names.size(), names.get(0), names.get(names.size() - 1), cells));
            }
        });
        return views;
    }
}
