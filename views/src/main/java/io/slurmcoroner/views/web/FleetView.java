package io.slurmcoroner.views.web;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.status.OutGroup;
import io.slurmcoroner.views.status.OutNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A cluster's nodes in the order of their names. A healthy node has no cell of its own here, so the view stays small.
 *
 * @param count all that Slurm has listed
 * @param names of the first node and of each {@code namedEvery} places on, to label the picture with
 */
record FleetView(String cluster, int count, List<String> names, int namedEvery, String last, List<Cell> cells) {
    private static final int ALL_NAMED = 20;

    /** Divides every number of columns that fleet.js chooses from. */
    private static final int NAMED_EVERY = 10;

    /** @param mark broken, storm, or the section in which the node is listed */
    record Cell(int place, String node, String mark, String text) {}

    private record Mark(String name, String text) {}

    /** The largest first. */
    static List<FleetView> of(Map<String, String> fleets, ClusterStatus status) {
        Map<NodeId, Mark> marks = new HashMap<>();
        status.broken()
                .forEach(each -> marks.put(
                        new NodeId(each.cluster(), each.node()), new Mark("broken", "broken and still in service")));
        for (OutGroup group : status.groups()) {
            String mark =
                    group.storm() != null ? "storm" : group.section().name().toLowerCase(Locale.ROOT);
            for (OutNode each : group.nodes()) {
                String reason = each.reason().reason();
                marks.put(
                        new NodeId(group.cluster(), each.node()),
                        new Mark(mark, reason == null ? group.cause() : Text.shorten(reason, 80)));
            }
        }
        return fleets.entrySet().stream()
                .filter(fleet -> !fleet.getValue().isEmpty())
                .map(fleet -> of(fleet.getKey(), fleet.getValue(), marks))
                .sorted(Comparator.comparing((FleetView each) -> -each.count).thenComparing(FleetView::cluster))
                .toList();
    }

    private static FleetView of(String cluster, String hostlist, Map<NodeId, Mark> marks) {
        List<String> all = HostList.expand(hostlist).stream()
                .sorted(HostList.NATURAL_ORDER)
                .toList();
        int every = all.size() <= ALL_NAMED ? 1 : NAMED_EVERY;
        List<String> names = new ArrayList<>();
        List<Cell> cells = new ArrayList<>();
        for (int place = 0; place < all.size(); place++) {
            String node = all.get(place);
            Mark mark = marks.get(new NodeId(cluster, node));
            if (mark != null) {
                cells.add(new Cell(place, node, mark.name, mark.text));
            }
            if (place % every == 0) {
                names.add(node);
            }
        }
        return new FleetView(cluster, all.size(), names, every, all.get(all.size() - 1), cells);
    }
}
