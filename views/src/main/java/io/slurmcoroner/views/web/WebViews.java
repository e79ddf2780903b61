package io.slurmcoroner.views.web;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.views.incident.IncidentDetails;
import io.slurmcoroner.views.incident.LabelledText;
import io.slurmcoroner.views.incident.OperatorCommands;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.StoredIncident;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.review.OutOverTime;
import io.slurmcoroner.views.review.Review;
import io.slurmcoroner.views.review.ReviewTables;
import io.slurmcoroner.views.status.NodeDetails;
import io.slurmcoroner.views.status.VendorEvidence;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the front end can ask for, for one moment of the read model. */
public final class WebViews {
    /** One incident. */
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
        return Frame.of(model, coverage, period);
    }

    public OutView out() {
        return OutView.of(model, coverage, period);
    }

    public ListView list(String text, RecordFilter filter, ListView.@Nullable When when, int rows) {
        return ListView.of(model, coverage, text, filter, when, rows);
    }

    public IncidentView incident(StoredIncident stored) {
        Incident incident = stored.whole();
        return new IncidentView(
                IncidentRow.of(incident, coverage, model.times()),
                IncidentDetails.of(incident, model.times(), coverage.hasSeriousGap()),
                TimeAxis.of(incident),
                OperatorCommands.of(incident),
                incident.getJob() == null ? null : incident.getJob().getDisplayId());
    }

    public JobView job(String id) {
        return JobView.of(id, model.incidents().newestFirst(), model, coverage);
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
}
