package io.slurmcoroner.views.web;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.engine.why.AskedJob;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.incident.IncidentDetails;
import io.slurmcoroner.views.incident.LabelledText;
import io.slurmcoroner.views.incident.OperatorCommands;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.IncidentSearch;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.StoredIncident;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.review.OutOverTime;
import io.slurmcoroner.views.review.Review;
import io.slurmcoroner.views.review.ReviewTables;
import io.slurmcoroner.views.status.BrokenNode;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.status.NodeDetails;
import io.slurmcoroner.views.status.OutGroup;
import io.slurmcoroner.views.status.OutNode;
import io.slurmcoroner.views.status.VendorEvidence;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the front end draws, for one moment of the read model. Every sentence about the cluster is worded here. */
public final class WebViews {
    private static final int NODES_PER_GROUP = 200;
    private static final int OPEN_LISTED = 50;
    private static final int LATEST_LISTED = 8;
    private static final int MOST_CHARTED = 3000;

    /**
     * What stands around every view.
     *
     * @param period the one that a saved page is of, in words; empty if it holds everything
     */
    public record Frame(
            String zone,
            List<String> clusters,
            Map<String, String> kinds,
            boolean fromFiles,
            String period,
            Coverage coverage) {}

    record NodeLine(
            String node,
            String state,
            String reason,
            String since,
            String outFor,
            String answer,
            String note,
            String incident) {}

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

    /**
     * The nodes that are out.
     *
     * @param moreOpen how many open incidents are not listed
     */
    public record OutView(
            String headline,
            String tally,
            List<FleetView> fleets,
            List<BrokenNode> broken,
            int moreBroken,
            List<NodeGroup> groups,
            List<IncidentRow> open,
            int moreOpen,
            List<IncidentRow> latest) {}

    /**
     * The incidents that match a search.
     *
     * @param listed how many of the matches have a row of their own; the others are folded into their storms
     * @param none what to say where nothing matches
     * @param chart the newest matches that have a bar, out of {@code charted}
     */
    public record ListView(
            int all,
            int matches,
            int listed,
            String none,
            List<IncidentRow> rows,
            List<ChartItem> chart,
            int charted) {}

    record ChartItem(
            String id,
            String cluster,
            @Nullable String node,
            @Nullable String storm,
            String summary,
            List<IncidentRow.Bar> bars) {}

    public record IncidentView(
            IncidentRow row,
            IncidentDetails details,
            TimeAxis axis,
            List<LabelledText> commands,
            @Nullable String job) {}

    /** The page lists a node's past itself, with the chart. */
    public record NodeView(@JsonIgnoreProperties("past") NodeDetails details, List<String> evidence) {}

    /**
     * The review of a period.
     *
     * @param from null, like {@code to}, where the period is open on that side
     */
    public record ReviewView(
            ReviewTables tables,
            @Nullable OutOverTime overTime,
            @Nullable Long from,
            @Nullable Long to) {}

    private final ReadModel model;
    private final Coverage coverage;

    private final TimeRange period;

    /** Of all that is out, and of the rest only what overlaps the period. */
    public WebViews(ReadModel model, TimeRange period) {
        this.model = model;
        this.period = period;
        this.coverage = model.coverageFor(period);
    }

    public Frame frame() {
        Map<String, String> kinds = new LinkedHashMap<>();
        Stream.of(IncidentKind.values())
                .filter(kind -> kind != IncidentKind.other)
                .forEach(kind -> kinds.put(kind.name(), Terms.of(kind)));
        return new Frame(
                model.times().zone().getId(),
                model.clusters(),
                kinds,
                coverage.fromFiles(),
                period.describe(model.times()),
                coverage);
    }

    public OutView out() {
        ClusterStatus status = ClusterStatus.of(model, RecordFilter.NONE);
        return new OutView(
                !period.equals(TimeRange.ALWAYS)
                                && coverage.covers(period) == Coverage.Covered.NONE
                                && status.groups().isEmpty()
                        ? "Cannot tell which nodes are out: the period is not covered"
                        : status.headline(),
                status.tally(),
                FleetView.of(model.source().fleets(), status),
                status.broken().stream().limit(OPEN_LISTED).toList(),
                Math.max(0, status.broken().size() - OPEN_LISTED),
                status.groups().stream().map(this::group).toList(),
                status.open().stream()
                        .limit(OPEN_LISTED)
                        .flatMap(open -> model.incidents().find(open.id()).stream())
                        .map(stored -> row(stored.outline()))
                        .toList(),
                Math.max(0, status.open().size() - OPEN_LISTED),
                model
                        .incidents()
                        .newest(
                                LATEST_LISTED,
                                each -> each.getStatus() == Status.resolved
                                        && each.getStormId() == null
                                        && period.overlaps(each))
                        .stream()
                        .map(stored -> row(stored.outline()))
                        .toList());
    }

    private NodeGroup group(OutGroup group) {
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
                group.nodes().stream().limit(NODES_PER_GROUP).map(this::line).toList());
    }

    private NodeLine line(OutNode node) {

        return new NodeLine(
                node.node(),
                node.reason().state(),
                node.reason().words(),
                node.since(model.times()),
                node.outFor(),
                node.answer(),
                node.note(),
                node.incident());
    }

    /** Why a list of this period may be empty. */
    String none(TimeRange asked) {
        String when = asked.equals(TimeRange.ALWAYS) ? "" : " in the period " + asked.describe(model.times());
        return switch (coverage.covers(asked)) {
            case ALL ->
                coverage.hasSeriousGap()
                        ? "Cannot tell whether there was such an incident" + when + "."
                        : "No such incident is known" + when + ".";
            case PART -> "No such incident is known" + when + ", but a part of the time is not covered.";
            case NONE -> "Cannot tell whether there was such an incident" + when + ": the time is not covered.";
        };
    }

    public ListView list(String text, RecordFilter filter, int rows) {
        List<StoredIncident> all = model.incidents().newestFirst();

        List<Incident> matches = all.stream()
                .filter(IncidentSearch.of(text, all))
                .map(StoredIncident::outline)
                .filter(filter::matches)
                .toList();
        // Whoever searches wants the member itself.
        Set<String> storms = matches.stream()
                .filter(each -> each.getKind() == IncidentKind.storm && text.isBlank())
                .map(Incident::getId)
                .collect(Collectors.toCollection(HashSet::new));
        List<Incident> listed = matches.stream()
                .filter(each -> each.getKind() == IncidentKind.storm || !storms.contains(each.getStormId()))
                .sorted(IncidentRow.URGENT_FIRST)
                .toList();
        List<Incident> drawn = matches.stream()
                .filter(each -> NodeId.of(each) != null && each.getStartedAt() != null)
                .toList();
        return new ListView(
                all.size(),
                matches.size(),
                listed.size(),
                none(filter.period()),
                listed.stream().limit(rows).map(this::row).toList(),
                drawn.stream()
                        .limit(MOST_CHARTED)
                        .map(this::row)
                        .map(row -> new ChartItem(
                                row.id(), row.cluster(), row.node(), row.storm(), row.summary(), row.bars()))
                        .toList(),
                drawn.size());
    }

    public IncidentView incident(StoredIncident stored) {
        Incident incident = stored.whole();
        return new IncidentView(
                row(incident),
                IncidentDetails.of(incident, model.times(), coverage.hasSeriousGap()),
                TimeAxis.of(incident),
                OperatorCommands.of(incident),
                incident.getJob() == null ? null : incident.getJob().getDisplayId());
    }

    /** The job, as those among these incidents that name it tell of it. */
    public JobView job(String id, List<StoredIncident> among) {
        AskedJob asked = AskedJob.parse(id);
        return JobView.of(
                id,
                among.stream()
                        .filter(each -> NodeId.of(each.outline()) != null
                                && RecordFilter.jobsOf(each.outline()).anyMatch(asked::is))
                        .limit(OPEN_LISTED)
                        .map(StoredIncident::whole)
                        .toList(),
                coverage,
                model.times());
    }

    public NodeView node(NodeId node) {
        return new NodeView(NodeDetails.of(node, model, coverage), VendorEvidence.of(node, model));
    }

    public ReviewView review(Review review, TimeRange reviewed) {
        Instant since = reviewed.since();
        Instant until = reviewed.until();
        return new ReviewView(
                ReviewTables.of(review, model.times()),
                review.period().lostTime() == null ? null : OutOverTime.of(model, reviewed),
                since == null ? null : since.toEpochMilli(),
                until == null ? null : until.toEpochMilli());
    }

    private IncidentRow row(Incident incident) {
        return IncidentRow.of(incident, coverage, model.times());
    }
}
