package io.slurmcoroner.views.review;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.LostCause;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.KillStore;
import io.slurmcoroner.views.model.LostSpan;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.TimeRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The read model at one moment, so that all the figures of a review agree while records keep coming.
 *
 * @param incidents their outlines, oldest first
 * @param outages for each outage, the incident that its time is booked on, else its first
 */
record ReviewInput(
        List<Incident> incidents,
        List<Incident> outages,
        List<LostSpan> spans,
        List<KillStore.KillTimes> kills,
        Coverage coverage) {

    static ReviewInput of(ReadModel model, TimeRange period) {
        Coverage coverage = model.coverage(period);
        List<Incident> incidents = new ArrayList<>();
        model.incidents().newestFirst().forEach(stored -> incidents.add(stored.outline()));
        Collections.reverse(incidents);
        Map<NodeId, List<Incident>> byNode = new HashMap<>();
        for (Incident incident : incidents) {
            NodeId node = NodeId.of(incident);
            if (node != null) {
                byNode.computeIfAbsent(node, any -> new ArrayList<>()).add(incident);
            }
        }
        Map<String, Incident> outages = new HashMap<>();
        List<LostSpan> spans = new ArrayList<>();
        byNode.forEach((node, past) -> spans.addAll(LostSpan.of(past, coverage.end(node.cluster()))));
        incidents.stream()
                .filter(each -> each.getOutage() != null)
                .forEach(each -> outages.merge(
                        each.getOutage().getId(),
                        each,
                        (first, later) -> holdsOutage(later) && !holdsOutage(first) ? later : first));
        return new ReviewInput(
                incidents, List.copyOf(outages.values()), spans, model.kills().all(), coverage);
    }

    private static boolean holdsOutage(Incident incident) {
        return incident.getLost().stream().anyMatch(lost -> lost.getCause() != LostCause.completing);
    }

    List<Incident> incidentsIn(TimeRange period) {
        return incidents.stream().filter(period::overlaps).toList();
    }

    List<KillStore.KillTimes> killsIn(TimeRange period) {
        return kills.stream().filter(kill -> period.contains(kill.at())).toList();
    }
}
