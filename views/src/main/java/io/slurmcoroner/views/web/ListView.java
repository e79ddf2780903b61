package io.slurmcoroner.views.web;

import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.IncidentSearch;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.StoredIncident;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.model.UnlistedVictims;
import io.slurmcoroner.views.text.Times;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The incidents that match a search. A saved page has no server, so saved.js holds this once more.
 *
 * @param listed how many of the matches have a row of their own; the others are folded into their storms
 * @param none what to say where nothing matches
 * @param unlisted which incidents a search by job or user may have missed; empty if none
 * @param chart the newest matches that have a bar, out of {@code charted}
 */
public record ListView(
        int all,
        int matches,
        int listed,
        String none,
        String unlisted,
        List<IncidentRow> rows,
        List<ChartItem> chart,
        int charted) {
    private static final int MOST_CHARTED = 3000;

    /** What an incident did in the period, where overlapping it is not enough. */
    public enum When {
        began,
        ended,
        lasted;

        boolean holds(Incident incident, TimeRange period) {
            boolean open = incident.getStatus() == Status.open;
            return switch (this) {
                case began -> period.contains(Chronology.first(incident));
                case ended -> !open && period.contains(Chronology.last(incident));
                case lasted -> open || !period.contains(Chronology.last(incident));
            };
        }
    }

    static ListView of(
            ReadModel model, Coverage coverage, String text, RecordFilter filter, @Nullable When when, int rows) {
        List<StoredIncident> all = model.incidents().newestFirst();
        Predicate<StoredIncident> sought = IncidentSearch.of(text, all);
        List<Incident> matches = new ArrayList<>();
        List<Incident> missed = new ArrayList<>();
        for (StoredIncident stored : all) {
            Incident each = stored.outline();
            // A storm names many nodes, and is of none of them.
            boolean ofOthers = !filter.nodes().isEmpty() && NodeId.of(each) == null;
            if (ofOthers || !filter.matches(each) || (when != null && !when.holds(each, filter.period()))) {
                continue;
            }
            if (sought.test(stored)) {
                matches.add(each);
            } else if (UnlistedVictims.areIn(each)) {
                missed.add(each);
            }
        }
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
        Function<Incident, IncidentRow> row = each -> IncidentRow.of(each, coverage, model.times());
        return new ListView(
                all.size(),
                matches.size(),
                listed.size(),
                none(coverage, filter.period(), model.times()),
                missed.isEmpty() ? "" : UnlistedVictims.MAY_EXIST,
                listed.stream().limit(rows).map(row).toList(),
                drawn.stream().limit(MOST_CHARTED).map(row).map(ChartItem::of).toList(),
                drawn.size());
    }

    /** Why a list of this period may be empty. */
    static String none(Coverage coverage, TimeRange asked, Times times) {
        String when = asked.equals(TimeRange.ALWAYS) ? "" : " in the period " + asked.describe(times);
        return switch (coverage.covers(asked)) {
            case ALL ->
                coverage.hasSeriousGap()
                        ? "Cannot tell whether there was such an incident" + when + "."
                        : "No such incident is known" + when + ".";
            case PART -> "No such incident is known" + when + ", but a part of the time is not covered.";
            case NONE -> "Cannot tell whether there was such an incident" + when + ": the time is not covered.";
        };
    }
}
