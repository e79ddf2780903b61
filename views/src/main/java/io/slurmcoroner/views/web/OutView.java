package io.slurmcoroner.views.web;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.incident.Damage;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.StoredIncident;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.status.BrokenNode;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.status.OutGroup;
import io.slurmcoroner.views.status.OutNode;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The nodes that are broken or out.
 *
 * @param moreOpen how many open incidents are not listed
 */
public record OutView(
        String headline,
        String tally,
        List<FleetView> fleets,
        List<BrokenLine> broken,
        int moreBroken,
        List<NodeGroup> groups,
        List<IncidentRow> open,
        int moreOpen,
        List<IncidentRow> latest) {
    private static final int NODES_PER_GROUP = 200;
    private static final int OPEN_LISTED = 50;
    private static final int LATEST_LISTED = 8;

    /** @param job the one that its words name, if any */
    record BrokenLine(
            @JsonUnwrapped BrokenNode node, @Nullable String job) {}

    /** @param job the one that its answer names, if any */
    record NodeLine(
            String node,
            String state,
            String reason,
            String since,
            String outFor,
            String answer,
            String note,
            String incident,
            @Nullable String job) {}

    record NodeGroup(
            OutGroup.Section section,
            String title,
            String cluster,
            String cause,
            String warning,
            boolean resumeAdvised,
            @Nullable String storm,
            String hostlist,
            int count,
            List<NodeLine> nodes) {}

    static OutView of(ReadModel model, Coverage coverage, TimeRange period) {
        ClusterStatus status = ClusterStatus.of(model, RecordFilter.NONE);
        Function<StoredIncident, IncidentRow> row = stored -> IncidentRow.of(stored.outline(), coverage, model.times());
        boolean unseen = !period.equals(TimeRange.ALWAYS)
                && coverage.covers(period) == Coverage.Covered.NONE
                && status.groups().isEmpty()
                && status.broken().isEmpty();
        Predicate<Incident> over =
                each -> each.getStatus() == Status.resolved && each.getStormId() == null && period.overlaps(each);
        return new OutView(
                unseen ? "Cannot tell which nodes are out: the period is not covered" : status.headline(),
                status.tally(),
                FleetView.of(model.source().fleets(), status),
                status.broken().stream()
                        .limit(OPEN_LISTED)
                        .map(each -> new BrokenLine(each, jobOf(each.incident(), model)))
                        .toList(),
                Math.max(0, status.broken().size() - OPEN_LISTED),
                status.groups().stream().map(group -> group(group, model)).toList(),
                status.open().stream()
                        .limit(OPEN_LISTED)
                        .flatMap(open -> model.incidents().find(open.id()).stream())
                        .map(row)
                        .toList(),
                Math.max(0, status.open().size() - OPEN_LISTED),
                model.incidents().newest(LATEST_LISTED, over).stream().map(row).toList());
    }

    private static NodeGroup group(OutGroup group, ReadModel model) {
        return new NodeGroup(
                group.section(),
                group.section().title(),
                group.cluster(),
                group.cause(),
                group.warning(),
                group.resumeAdvised(),
                group.storm(),
                group.hostlist(),
                group.nodes().size(),
                group.nodes().stream()
                        .limit(NODES_PER_GROUP)
                        .map(node -> line(node, model))
                        .toList());
    }

    private static NodeLine line(OutNode node, ReadModel model) {
        return new NodeLine(
                node.node(),
                node.reason().state(),
                node.reason().words(),
                node.since(model.times()),
                node.outFor(),
                node.answer(),
                node.note(),
                node.incident(),
                jobOf(node.incident(), model));
    }

    private static @Nullable String jobOf(String incident, ReadModel model) {
        return model.incidents()
                .find(incident)
                .map(StoredIncident::outline)
                .map(each -> each.getJob() != null ? each.getJob() : Damage.onlyVictim(each))
                .map(Job::getDisplayId)
                .orElse(null);
    }
}
