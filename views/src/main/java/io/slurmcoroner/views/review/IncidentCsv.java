package io.slurmcoroner.views.review;

import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.Resume;
import io.slurmcoroner.schemas.Trigger;
import io.slurmcoroner.views.incident.IncidentDetails;
import io.slurmcoroner.views.incident.NodeReason;
import io.slurmcoroner.views.model.LostSpan;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.text.Times;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A row for each incident of a period. An outage's hours stand in the row of its first incident, so columns add up. */
public final class IncidentCsv {

    private final Map<String, Function<Incident, @Nullable Object>> columns = new LinkedHashMap<>();
    private final Map<String, List<LostSpan>> spans;
    private final TimeRange period;

    private IncidentCsv(ReviewInput input, TimeRange period, Times times) {
        this.period = period;
        spans = input.spans().stream()
                .collect(Collectors.groupingBy(span -> span.incident().getId()));
        Function<Instant, String> time = at -> times.date(at) + " " + times.clock(at);
        columns.put("id", Incident::getId);
        columns.put("cluster", Incident::getCluster);
        columns.put("nodes", Incident::getHostlist);
        columns.put("kind", Incident::getKind);
        columns.put("status", Incident::getStatus);
        columns.put("severity", Incident::getSeverity);
        add("started_at", Incident::getStartedAt, time);
        add("ended_at", Incident::getEndedAt, time);
        add("zone", Incident::getCluster, any -> times.zone().getId());
        add("reason_class", Incident::getOutage, Outage::getReasonClass);
        add("reason", Incident::getOutage, Outage::getReason);
        add("state_now", IncidentCsv::now, NodeReason::state);
        add("reason_now", IncidentCsv::now, NodeReason::reason);
        columns.put("planned", Incident::getPlanned);
        columns.put(
                "fault_node_hours", each -> CsvRows.number(hours(each, false).nodeHours()));
        columns.put(
                "planned_node_hours", each -> CsvRows.number(hours(each, true).nodeHours()));
        add("fault_gpu_hours", each -> hours(each, false).gpuHours(), CsvRows::number);
        add("planned_gpu_hours", each -> hours(each, true).gpuHours(), CsvRows::number);
        add("job", Incident::getJob, Job::getDisplayId);
        add("user", Incident::getJob, Job::getUserName);
        add("uid", Incident::getJob, Job::getUid);
        add("trigger", Incident::getTrigger, Trigger::getKind);
        columns.put(
                "likely_cause",
                each -> each.getHints().stream().map(Causes::name).collect(Collectors.joining("; ")));
        columns.put("storm_id", Incident::getStormId);
        columns.put(
                "notes",
                each -> each.getNotes().stream()
                        .map(note -> IncidentDetails.note(note, times))
                        .collect(Collectors.joining("; ")));
        columns.put("summary", Incident::getSummary);
        add("over_at", Incident::getOverAt, time);
        columns.put("counts_against_node", Incident::getCountsAgainstNode);
        add("resume_allowed", Incident::getResume, Resume::getAllowed);
        columns.put("part", Incident::getPart);
        columns.put("device", Incident::getDevice);
        columns.put("serial", Incident::getSerial);
        // A storm repeats its members' victims, and the column must add up.
        add("victims", IncidentCsv::unlessStorm, Incident::getVictimCount);
        add("victim_node_hours", IncidentCsv::unlessStorm, each -> CsvRows.number(each.getVictimNodeHours()));
        columns.put("relapse_of", Incident::getRelapseOf);
    }

    public static void write(ReadModel model, TimeRange period, PrintWriter out) {
        ReviewInput input = ReviewInput.of(model, period);
        IncidentCsv csv = new IncidentCsv(input, period, model.times());
        CsvRows rows = new CsvRows(out);
        rows.write(csv.columns.keySet().stream());
        for (Incident incident : input.incidentsIn(period)) {
            rows.write(csv.columns.values().stream().map(column -> column.apply(incident)));
        }
    }

    private <T> void add(
            String name, Function<Incident, @Nullable T> part, Function<T, ? extends @Nullable Object> value) {
        columns.put(
                name,
                incident -> Optional.ofNullable(part.apply(incident)).map(value).orElse(null));
    }

    private static @Nullable Incident unlessStorm(Incident incident) {
        return incident.getKind() == IncidentKind.storm ? null : incident;
    }

    private static @Nullable NodeReason now(Incident incident) {
        return incident.getCurrent() != null ? NodeReason.of(incident) : null;
    }

    private LostHours.Hours hours(Incident incident, boolean planned) {
        List<LostSpan> its = spans.getOrDefault(incident.getId(), List.of());
        return LostHours.Hours.of(
                its.stream().filter(span -> span.planned() == planned).toList(), period);
    }
}
