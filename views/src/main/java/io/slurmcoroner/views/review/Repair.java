package io.slurmcoroner.views.review;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.engine.text.Users;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node on the repair list: one with two or more faults of its own. It tells of the past, and predicts nothing.
 *
 * @param parts each with the number of its faults, most first
 * @param devices the same, with their serial numbers
 * @param oneUser the owner of the jobs, if each fault is a hang of one user's; else empty
 */
public record Repair(
        String cluster,
        String node,
        int faults,
        List<Tally> parts,
        List<Tally> devices,
        long relapses,
        long victims,
        double victimNodeHours,
        @Nullable Instant lastFaultAt,
        String oneUser) {

    /** How many of the faults name this. */
    public record Tally(String name, long faults) {}

    /** Worst first. */
    static List<Repair> of(List<Incident> incidents) {
        Map<NodeId, List<Incident>> byNode = new TreeMap<>();
        for (Incident each : incidents) {
            NodeId node = NodeId.of(each);
            if (node != null && (each.getCountsAgainstNode() || each.getContinues() != null)) {
                byNode.computeIfAbsent(node, any -> new ArrayList<>()).add(each);
            }
        }
        return byNode.entrySet().stream()
                .map(node -> of(node.getKey(), node.getValue()))
                .filter(repair -> repair.faults > 1)
                .sorted(Comparator.comparing(Repair::faults)
                        .thenComparing(Repair::relapses)
                        .thenComparing(Repair::victims)
                        .reversed())
                .toList();
    }

    /** An outage that continues a fault is no second one, but may have victims of its own. */
    private static Repair of(NodeId node, List<Incident> all) {
        List<Incident> faults =
                all.stream().filter(Incident::getCountsAgainstNode).toList();
        Set<String> owners = faults.stream()
                .map(Incident::getJob)
                .map(job -> job == null ? "" : Users.inFull(job.getUserName(), job.getUid()))
                .collect(Collectors.toSet());
        return new Repair(
                node.cluster(),
                node.name(),
                faults.size(),
                tally(faults.stream()
                        .map(Incident::getPart)
                        .filter(Objects::nonNull)
                        .map(Terms::of)),
                tally(faults.stream().map(Repair::device)),
                faults.stream().filter(each -> each.getRelapseOf() != null).count(),
                all.stream().mapToLong(Incident::getVictimCount).sum(),
                all.stream().mapToDouble(Incident::getVictimNodeHours).sum(),
                faults.stream()
                        .map(Incident::getStartedAt)
                        .filter(Objects::nonNull)
                        .reduce(Times::later)
                        .orElse(null),
                owners.size() == 1 ? owners.iterator().next() : "");
    }

    private static String device(Incident fault) {
        return (requireNonNullElse(fault.getDevice(), "")
                        + (fault.getSerial() == null ? "" : " serial " + fault.getSerial()))
                .strip();
    }

    private static List<Tally> tally(Stream<String> names) {
        return names
                .filter(name -> !name.isEmpty())
                .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(each -> new Tally(each.getKey(), each.getValue()))
                .sorted(Comparator.comparing(Tally::faults).reversed())
                .toList();
    }

    /** Such as {@code GPU (3), network (1)}. */
    static String describe(List<Tally> tallies) {
        return tallies.stream()
                .map(each -> each.name + " (" + each.faults + ")")
                .collect(Collectors.joining(", "));
    }
}
