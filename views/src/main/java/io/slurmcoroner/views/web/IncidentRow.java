package io.slurmcoroner.views.web;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.LostCause;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.Victim;
import io.slurmcoroner.views.incident.OperatorCommands;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.Labels;
import io.slurmcoroner.views.model.LostSpan;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An incident in a list and on the chart. Times are milliseconds since 1970.
 *
 * @param what the part, else the class of the reason, else its kind
 * @param tags what else a reader should know at a glance, such as {@code planned}
 * @param last null while it goes on
 * @param back when its node returned to service
 * @param fault whether it counts against its node
 */
record IncidentRow(
        String id,
        String cluster,
        @Nullable String node,
        IncidentKind kind,
        Status status,
        Severity severity,
        String tone,
        String what,
        String when,
        String summary,
        List<String> tags,
        @Nullable String storm,
        boolean fault,
        @Nullable Long first,
        @Nullable Long last,
        @Nullable Long back,
        List<Bar> bars) {

    /** Open ones first, the gravest on top; then the newest. */
    static final Comparator<Incident> URGENT_FIRST = Comparator.comparing(Incident::getStatus)
            .thenComparing(
                    each -> each.getStatus() == Status.open ? each.getSeverity() : Severity.info,
                    Comparator.reverseOrder())
            .thenComparing(Chronology.INCIDENTS.reversed());

    record Bar(String tone, long from, long to) {}

    static IncidentRow of(Incident incident, Coverage coverage, Times times) {
        NodeId node = NodeId.of(incident);
        List<Bar> bars = node == null ? List.of() : bars(incident, coverage.end(incident.getCluster()));
        List<String> tags = new ArrayList<>(List.of(Terms.of(incident.getKind())));
        if (incident.getPlanned() != null) {
            tags.add("planned");
        }
        if (incident.getStormId() != null) {
            tags.add("in a storm");
        }
        if (OperatorCommands.acknowledgement(incident).isPresent()) {
            tags.add("acknowledged");
        }
        if (incident.getNotes().stream().anyMatch(note -> note.getKind() == NoteKind.note)) {
            tags.add("has a note");
        }
        return new IncidentRow(
                incident.getId(),
                incident.getCluster(),
                node == null ? null : node.name(),
                incident.getKind(),
                incident.getStatus(),
                incident.getSeverity(),
                tone(incident),
                what(incident),
                incident.getStartedAt() == null ? "no time" : times.minute(incident.getStartedAt()),
                incident.getSummary(),
                tags,
                incident.getKind() == IncidentKind.storm ? null : incident.getStormId(),
                incident.getCountsAgainstNode(),
                millis(Chronology.first(incident)),
                incident.getStatus() == Status.open ? null : millis(Chronology.last(incident)),
                incident.getOutage() == null ? null : millis(Chronology.back(incident.getOutage())),
                bars);
    }

    private static String tone(Incident incident) {
        return switch (incident.getKind()) {
            case storm -> "storm";
            case node_fault -> "broken";
            case repeated_kills, other -> "neutral";
            case unkillable_step, stuck_completing, node_outage ->
                incident.getOutage() == null
                        ? "hang"
                        : incident.getPlanned() != null ? "planned" : toneOfOutage(incident);
        };
    }

    private static String what(Incident incident) {
        if (incident.getOutage() != null) {
            return Labels.whyOut(incident);
        }
        return incident.getPart() != null ? Terms.of(incident.getPart()) : Terms.of(incident.getKind());
    }

    private static String toneOfOutage(Incident incident) {
        boolean classed = incident.getOutage() != null && incident.getOutage().getReasonClass() != ReasonClass.other;
        return classed || incident.getPart() != null ? "fault" : "outage";
    }

    private static List<Bar> bars(Incident incident, @Nullable Instant end) {
        List<Bar> bars = new ArrayList<>();
        for (LostSpan span : LostSpan.of(List.of(incident), end)) {
            bars.add(bar(
                    span.planned()
                            ? "planned"
                            : span.lostTo() == LostCause.completing ? "hang" : toneOfOutage(incident),
                    span.from(),
                    span.to()));
        }
        Instant start = incident.getStartedAt();
        Instant over = incident.getStatus() == Status.open ? end : incident.getOverAt();
        if (incident.getKind() == IncidentKind.node_fault && start != null && over != null) {
            // A backfill's records can end before the job that the fault ended.
            Instant last = incident.getVictims().stream()
                    .map(Victim::getEndedAt)
                    .filter(Objects::nonNull)
                    .reduce(Times.later(start, over), Times::later);
            bars.add(bar("broken", start, last));
        }
        // What cost no time of its own is still marked.
        if (bars.isEmpty() && incident.getStartedAt() != null) {
            bars.add(bar(
                    Incidents.isHang(incident) ? "hang" : tone(incident),
                    incident.getStartedAt(),
                    incident.getStartedAt()));
        }
        return bars;
    }

    private static Bar bar(String tone, Instant from, Instant to) {
        return new Bar(tone, from.toEpochMilli(), to.toEpochMilli());
    }

    private static @Nullable Long millis(@Nullable Instant time) {
        return time == null ? null : time.toEpochMilli();
    }
}
