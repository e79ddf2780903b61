package io.slurmcoroner.views.web;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.StoredIncident;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.model.UnlistedVictims;
import io.slurmcoroner.views.review.Review;
import io.slurmcoroner.views.status.ClusterStatus;
import io.slurmcoroner.views.terminal.ReviewText;
import io.slurmcoroner.views.terminal.TerminalLayout;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The report as one file that needs no server: the live view's front end, with all its answers inside. */
public final class SavedView {
    /** Keeps the page within what a browser opens at once. */
    private static final int LISTED = 20_000;

    private record SavedIncident(
            WebViews.IncidentView view, List<String> names, String words, boolean unlistedVictims) {}

    /**
     * @param home the view that it opens on
     * @param unlisted how many incidents are only in the figures
     */
    private record SavedViews(
            Frame frame,
            String written,
            String home,
            String none,
            String unlistedVictims,
            OutView out,
            WebViews.ReviewView review,
            Iterator<SavedIncident> incidents,
            Iterator<WebViews.NodeView> nodes,
            Iterator<JobView> jobs,
            int unlisted) {}

    private SavedView() {}

    /** Writes the page of this period. */
    public static void write(ReadModel model, TimeRange period, Instant now, PrintWriter out) {
        WebViews views = new WebViews(model, period);
        Review review = Review.of(model, period);
        List<StoredIncident> all = model.incidents().newestFirst();
        Predicate<Incident> shown = each -> period.overlaps(each) || each.getStatus() == Status.open;
        Set<String> storms = all.stream()
                .map(StoredIncident::outline)
                .filter(shown)
                .map(Incident::getStormId)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        List<StoredIncident> wanted = all.stream()
                .filter(each -> shown.test(each.outline())
                        || storms.contains(each.outline().getId()))
                .sorted(Comparator.comparing(StoredIncident::outline, IncidentRow.URGENT_FIRST))
                .toList();
        List<StoredIncident> listed = wanted.stream().limit(LISTED).toList();
        Frame frame = views.frame();
        StringWriter text = new StringWriter();
        new ReviewText(new TerminalLayout(new PrintWriter(text), false), model.times())
                .print(review, ClusterStatus.of(model, RecordFilter.NONE));
        SavedViews data = new SavedViews(
                frame,
                model.times().minuteWithZone(now),
                period.equals(TimeRange.ALWAYS) ? "out" : "review",
                ListView.none(frame.coverage(), period, model.times()),
                UnlistedVictims.MAY_EXIST,
                views.out(),
                views.review(review, period),
                listed.stream()
                        .map(each -> new SavedIncident(
                                views.incident(each),
                                each.terms().names().strip().lines().toList(),
                                each.terms().words(),
                                UnlistedVictims.areIn(each.outline())))
                        .iterator(),
                listed.stream()
                        .map(each -> NodeId.of(each.outline()))
                        .filter(Objects::nonNull)
                        .distinct()
                        .map(views::node)
                        .iterator(),
                JobPages.of(listed, model, frame.coverage()).iterator(),
                wanted.size() - listed.size());
        ViewTemplate.saved(data, text.toString(), out);
    }
}
