package io.slurmcoroner.views.review;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.KillStore;
import io.slurmcoroner.views.model.LostSpan;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.SharedOutage;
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
 */
record ReviewInput(
        List<Incident> incidents,
        List<SharedOutage> outages,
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
        List<SharedOutage> outages = new ArrayList<>();
        List<LostSpan> spans = new ArrayList<>();
        byNode.forEach((node, past) -> {
            outages.addAll(SharedOutage.of(past));
            spans.addAll(LostSpan.of(past, coverage.end(node.cluster())));
        });
        return new ReviewInput(incidents, outages, spans, model.kills().all(), coverage);
    }

    List<Incident> incidentsIn(TimeRange period) {
        return incidents.stream().filter(period::overlaps).toList();
    }

    List<KillStore.KillTimes> killsIn(TimeRange period) {
        return kills.stream().filter(kill -> period.contains(kill.at())).toList();
    }
}
