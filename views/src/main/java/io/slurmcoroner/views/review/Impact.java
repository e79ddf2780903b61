package io.slurmcoroner.views.review;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.Victim;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.Labels;
import io.slurmcoroner.views.model.LostSpan;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.model.UnlistedVictims;
import io.slurmcoroner.views.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What broke in a period, and whom it hurt. Victims count in the period in which their incident began, and a storm,
 * which repeats those of its members, adds none.
 *
 * @param parts the costliest first
 * @param users among the victims that the records list
 * @param usersIncomplete whether some record has more victims than it lists
 * @param victimGpuHours null unless accounting tells of some
 */
public record Impact(
        List<ByPart> parts,
        List<ByNode> costliestNodes,
        long victims,
        long users,
        boolean usersIncomplete,
        double victimNodeHours,
        @Nullable Double victimGpuHours,
        Relapses withinDay,
        Relapses withinWeek) {
    private static final int NODES_LISTED = 10;

    /** What one part cost. The part is null where none is known. */
    public record ByPart(
            @Nullable Part part,
            long times,
            long victims,
            @JsonUnwrapped LostHours.Hours hours) {}

    /** What one node cost: its own hours, and the work of its victims. */
    public record ByNode(
            String cluster, String node, long times, long victims, double victimNodeHours, double nodeHours) {}

    /** The returns from a fault in the period that could be watched for the whole time, and how many did not last. */
    public record Relapses(long returns, long failedAgain) {}

    static Impact of(ReviewInput input, TimeRange period) {
        List<Incident> unplanned =
                input.incidentsIn(period).stream().filter(Labels::isUnplanned).toList();
        List<Incident> hurt = hurt(input.incidents(), period).toList();
        Map<String, List<LostSpan>> spans = input.spans().stream()
                .filter(span -> !span.planned() && span.millisIn(period) > 0)
                .collect(Collectors.groupingBy(span -> span.incident().getId()));
        Function<List<Incident>, LostHours.Hours> hours = some -> LostHours.Hours.of(
                some.stream()
                        .flatMap(each -> spans.getOrDefault(each.getId(), List.of()).stream())
                        .toList(),
                period);
        List<ByPart> parts = new ArrayList<>();
        unplanned.stream()
                .collect(Collectors.groupingBy(each -> Optional.ofNullable(each.getPart())))
                .forEach((part, some) -> parts.add(
                        new ByPart(part.orElse(null), times(some), victims(some, period), hours.apply(some))));
        parts.sort(Comparator.comparing((ByPart each) -> -each.hours.nodeHours())
                .thenComparing(each -> Labels.part(each.part)));
        List<ByNode> nodes = new ArrayList<>();
        unplanned.stream()
                .collect(Collectors.groupingBy(
                        each -> requireNonNull(NodeId.of(each)), TreeMap::new, Collectors.toList()))
                .forEach((node, some) -> nodes.add(new ByNode(
                        node.cluster(),
                        node.name(),
                        times(some),
                        victims(some, period),
                        hurt(some, period)
                                .mapToDouble(Incident::getVictimNodeHours)
                                .sum(),
                        hours.apply(some).nodeHours())));
        return new Impact(
                parts,
                nodes.stream()
                        .filter(each -> each.nodeHours + each.victimNodeHours > 0)
                        .sorted(Comparator.comparing(each -> -each.nodeHours - each.victimNodeHours))
                        .limit(NODES_LISTED)
                        .toList(),
                victims(hurt, period),
                hurt.stream()
                        .flatMap(each -> each.getVictims().stream())
                        .map(Victim::getJob)
                        .map(job -> job.getUserName() != null ? job.getUserName() : job.getUid())
                        .filter(Objects::nonNull)
                        .distinct()
                        .count(),
                hurt.stream().anyMatch(UnlistedVictims::areIn),
                hurt.stream().mapToDouble(Incident::getVictimNodeHours).sum(),
                hurt.stream()
                        .map(Incident::getVictimGpuHours)
                        .filter(Objects::nonNull)
                        .reduce(Double::sum)
                        .orElse(null),
                relapses(input, period, Duration.ofDays(1)),
                relapses(input, period, Duration.ofDays(7)));
    }

    private static long times(List<Incident> some) {
        Set<String> ids = some.stream().map(Incident::getId).collect(Collectors.toCollection(HashSet::new));
        return some.stream().filter(each -> !ids.contains(each.getContinues())).count();
    }

    private static Stream<Incident> hurt(List<Incident> some, TimeRange period) {
        return some.stream()
                .filter(each -> each.getVictimCount() > 0
                        && each.getKind() != IncidentKind.storm
                        && period.contains(each.getStartedAt()));
    }

    private static long victims(List<Incident> some, TimeRange period) {
        return hurt(some, period).mapToLong(Incident::getVictimCount).sum();
    }

    private static Relapses relapses(ReviewInput input, TimeRange period, Duration within) {
        Map<String, Instant> failedAgain = new HashMap<>();
        input.incidents().stream()
                .filter(each -> each.getRelapseOf() != null && each.getStartedAt() != null)
                .forEach(each -> failedAgain.merge(each.getRelapseOf(), each.getStartedAt(), Times::earlier));
        long returns = 0;
        long again = 0;
        for (Incident fault : input.outages()) {
            Instant back = Chronology.back(fault.getOutage());
            Instant end = input.coverage().end(fault.getCluster());
            if ((fault.getCountsAgainstNode() || fault.getContinues() != null)
                    && back != null
                    && end != null
                    && period.contains(back)
                    && !back.plus(within).isAfter(end)) {
                Instant next = failedAgain.containsKey(fault.getId())
                        ? failedAgain.get(fault.getId())
                        : failedAgain.get(fault.getContinues());
                returns++;
                again += next != null && next.isBefore(back.plus(within)) ? 1 : 0;
            }
        }
        return new Relapses(returns, again);
    }
}
