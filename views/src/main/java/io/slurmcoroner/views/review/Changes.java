package io.slurmcoroner.views.review;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.Labels;
import io.slurmcoroner.views.model.TimeRange;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The nodes that went out in a period, that came back in it, and that were still out at its end. */
public record Changes(List<Moved> wentOut, List<Moved> cameBack, List<Moved> stillOut) {

    /** Nodes with one {@code why}: the part, else the class of the reason, or why it was planned. */
    public record Moved(String cluster, String why, int nodes, String hostlist) {}

    private record Key(String cluster, String why) {}

    static Changes of(List<Incident> outages, TimeRange period) {
        Instant until = period.until();
        return new Changes(
                moved(outages.stream()
                        .filter(each -> each.getOutage().getStartedAt() != null
                                && period.contains(each.getOutage().getStartedAt()))),
                moved(outages.stream()
                        .filter(each -> Chronology.back(each.getOutage()) != null
                                && period.contains(Chronology.back(each.getOutage())))),
                moved(outages.stream()
                        .filter(each -> until == null ? each.getOutage().getOpen() : wasOutAt(each, until))));
    }

    private static boolean wasOutAt(Incident incident, Instant time) {
        Outage outage = incident.getOutage();
        return outage.getStartedAt() != null
                && outage.getStartedAt().isBefore(time)
                && (outage.getOpen()
                        || (incident.getOverAt() != null
                                && !incident.getOverAt().isBefore(time)));
    }

    private static List<Moved> moved(Stream<Incident> outages) {
        Map<Key, Set<String>> nodes = new HashMap<>();
        outages.filter(each -> !each.getNodes().isEmpty())
                .forEach(each -> nodes.computeIfAbsent(
                                new Key(each.getCluster(), Labels.whyOut(each)), any -> new HashSet<>())
                        .addAll(each.getNodes()));
        return nodes.entrySet().stream()
                .map(each -> new Moved(
                        each.getKey().cluster,
                        each.getKey().why,
                        each.getValue().size(),
                        HostList.fold(List.copyOf(each.getValue()))))
                .sorted(Comparator.comparing((Moved each) -> -each.nodes)
                        .thenComparing(Moved::cluster)
                        .thenComparing(Moved::why))
                .toList();
    }
}
