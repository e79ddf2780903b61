package io.slurmcoroner.views.web;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.views.incident.OperatorCommands;
import io.slurmcoroner.views.model.Chronology;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.FaultRules;
import io.slurmcoroner.views.model.LostSpan;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.SharedOutage;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An incident in a list and on the chart. Times are milliseconds since 1970.
 *
 * @param tags what else a reader should know at a glance, such as {@code planned}
 * @param last null while it goes on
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
        String when,
        String summary,
        List<String> tags,
        @Nullable String storm,
        boolean fault,
        @Nullable Long first,
        @Nullable Long last,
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
        return new IncidentRow(
                incident.getId(),
                incident.getCluster(),
                node == null ? null : node.name(),
                incident.getKind(),
                incident.getStatus(),
                incident.getSeverity(),
                tone(incident),
                incident.getStartedAt() == null ? "no time" : times.minute(incident.getStartedAt()),
                incident.getSummary(),
                tags,
                incident.getKind() == IncidentKind.storm ? null : incident.getStormId(),
                FaultRules.countsAgainstItsNode(incident),
                millis(Chronology.first(incident)),
                Chronology.goesOn(incident) ? null : millis(Chronology.last(incident)),
                bars);
    }

    private static String tone(Incident incident) {
        return switch (incident.getKind()) {
            case storm -> "storm";
            case repeated_kills, other -> "neutral";
            case unkillable_step, stuck_completing, node_outage ->
                incident.getOutage() == null ? "hang" : toneOfOutage(incident);
        };
    }

    private static String toneOfOutage(Incident incident) {
        if (incident.getPlanned() != null) {
            return "planned";
        }
        return incident.getOutage().getReasonClass() == ReasonClass.kill_failed ? "kill-failure" : "outage";
    }

    private static List<Bar> bars(Incident incident, @Nullable Instant end) {
        List<Bar> bars = new ArrayList<>();
        if (FaultRules.isHang(incident) && incident.getStartedAt() != null) {
            bars.add(bar("hang", incident.getStartedAt(), LostSpan.endOfHang(incident, end)));
        }
        Outage outage = incident.getOutage();
        if (outage != null && outage.getStartedAt() != null) {
            bars.add(bar(toneOfOutage(incident), outage.getStartedAt(), new SharedOutage(List.of(incident)).end(end)));
        }
        return bars;
    }

    private static Bar bar(String tone, Instant from, @Nullable Instant to) {
        return new Bar(tone, from.toEpochMilli(), (to == null ? from : Times.later(from, to)).toEpochMilli());
    }

    private static @Nullable Long millis(@Nullable Instant time) {
        return time == null ? null : time.toEpochMilli();
    }
}
