package io.slurmcoroner.views.status;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.UnlistedVictims;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * What is out and why: {@code sinfo -R} with the answers.
 *
 * @param open the open incidents that no node's line stands for: storms, and hangs whose node is not known to be out
 */
public record ClusterStatus(
        String headline,
        int faults,
        int held,
        int planned,
        List<BrokenNode> broken,
        List<OutGroup> groups,
        List<OpenIncident> open,
        Coverage coverage) {

    /** An incident by its sentence. */
    public record OpenIncident(String id, String cluster, Severity severity, String summary) {}

    public static ClusterStatus of(ReadModel model, RecordFilter filter) {
        Coverage coverage = model.coverageFor(filter.period());
        List<Incident> goingOn = model.incidents().goingOn();
        Map<NodeId, OutGroup> out = new TreeMap<>();
        goingOn.stream()
                .map(NodeId::of)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(node ->
                        OutGroup.of(node, model, coverage, filter::matches).ifPresent(single -> out.put(node, single)));
        List<BrokenNode> broken = goingOn.stream()
                .filter(each -> BrokenNode.isToldBy(each) && filter.matches(each))
                .flatMap(each -> model.incidents().find(each.getId()).stream())
                .map(stored -> BrokenNode.of(stored.whole()))
                .toList();
        List<OpenIncident> open = goingOn.stream()
                .filter(each -> !BrokenNode.isToldBy(each))
                .filter(each -> each.getStatus() == Status.open && filter.matches(each))
                .filter(each -> NodeId.of(each) == null || !out.containsKey(requireNonNull(NodeId.of(each))))
                .sorted(Comparator.comparing(Incident::getSeverity)
                        .thenComparing(Chronology.INCIDENTS)
                        .reversed())
                .map(each -> new OpenIncident(each.getId(), each.getCluster(), each.getSeverity(), each.getSummary()))
                .toList();
        List<OutGroup> groups = OutGroup.join(List.copyOf(out.values()));
        Optional<Coverage.Gap> unlisted = UnlistedVictims.gap(filter, goingOn);
        return new ClusterStatus(
                out.isEmpty() && broken.isEmpty() && unlisted.isPresent()
                        ? "Cannot tell whether a node matches"
                        : withBroken(broken, headline(out.keySet(), coverage, !filter.equals(RecordFilter.NONE))),
                count(groups, OutGroup.Section.FAULT),
                count(groups, OutGroup.Section.HELD),
                count(groups, OutGroup.Section.PLANNED),
                broken,
                groups,
                open,
                unlisted.map(coverage::andFirst).orElse(coverage));
    }

    private static String withBroken(List<BrokenNode> broken, String ofOut) {
        long nodes = broken.stream()
                .map(each -> new NodeId(each.cluster(), each.node()))
                .distinct()
                .count();
        return nodes == 0
                ? ofOut
                : Text.count(nodes, "node") + (nodes == 1 ? " looks broken and is" : " look broken and are")
                        + " still in service. " + ofOut;
    }

    private static int count(List<OutGroup> groups, OutGroup.Section section) {
        return groups.stream()
                .filter(group -> group.section() == section)
                .mapToInt(group -> group.nodes().size())
                .sum();
    }

    private static String headline(Set<NodeId> out, Coverage coverage, boolean filtered) {
        String which = filtered ? "matching node" : "node";
        if (out.isEmpty()) {
            return coverage.hasSeriousGap()
                    ? "Cannot tell which nodes are out"
                    : "No " + which + " is known to be out" + (coverage.fromFiles() ? " where the logs end" : "");
        }
        String nodes = Text.count(out.size(), which);
        if (out.stream().noneMatch(node -> coverage.live().contains(node.cluster()))) {
            return nodes + " still out where the logs end";
        }
        return nodes
                + (coverage.hasSeriousGap() ? " out when last heard of" : out.size() == 1 ? " is out" : " are out");
    }

    /** Such as {@code 3 for a fault, 1 held on purpose}; empty if no node is out. */
    public String tally() {
        StringJoiner tally = new StringJoiner(", ");
        if (faults > 0) {
            tally.add(Text.number(faults) + " for a fault");
        }
        if (held > 0) {
            tally.add(Text.number(held) + " held on purpose");
        }
        if (planned > 0) {
            tally.add(Text.number(planned) + " planned");
        }
        return tally.toString();
    }
}
