package io.slurmcoroner.search.kibana;

import static io.slurmcoroner.search.kibana.Aggregation.count;
import static io.slurmcoroner.search.kibana.Aggregation.distinct;
import static io.slurmcoroner.search.kibana.Aggregation.histogram;
import static io.slurmcoroner.search.kibana.Aggregation.max;
import static io.slurmcoroner.search.kibana.Aggregation.overTime;
import static io.slurmcoroner.search.kibana.Aggregation.sorted;
import static io.slurmcoroner.search.kibana.Aggregation.sumOncePer;
import static io.slurmcoroner.search.kibana.Aggregation.top;
import static io.slurmcoroner.search.kibana.Panel.View.INCIDENTS;
import static io.slurmcoroner.search.kibana.Panel.View.INCIDENTS_OF_ALL_TIME;
import static io.slurmcoroner.search.kibana.Panel.View.KILLS;
import static io.slurmcoroner.search.kibana.Panel.View.OPEN_INCIDENTS;
import static io.slurmcoroner.search.kibana.Panel.bars;
import static io.slurmcoroner.search.kibana.Panel.figures;
import static io.slurmcoroner.search.kibana.Panel.rows;
import static io.slurmcoroner.search.kibana.Panel.table;

import java.util.List;

/** The dashboards. After a change here, write connectors/kibana/slurm-coroner.ndjson anew with {@code --print}. */
final class Dashboards {
    /** A dashboard, top to bottom. With {@code live} it refreshes by itself. */
    record Dashboard(String id, String title, String description, String from, boolean live, List<Row> rows) {}

    /** Panels side by side, equally wide. */
    record Row(int height, List<Panel> panels) {}

    private static final String UNPLANNED = "NOT _exists_:slurm.planned";

    private Dashboards() {}

    static List<Dashboard> all() {
        return List.of(onCall(), review());
    }

    private static Dashboard onCall() {
        Panel openCount = new Panel(
                "open-count",
                "Open incidents",
                OPEN_INCIDENTS,
                "",
                figures(count("open"), sorted("Severity", "slurm.severity", 3).asColours()));
        Panel nodesOut = new Panel(
                "nodes-out",
                "Nodes out of service, not planned",
                OPEN_INCIDENTS,
                "slurm.outage.open:true AND " + UNPLANNED,
                figures(distinct("nodes", "slurm.outage.id")));
        Panel nodesPlanned = new Panel(
                "nodes-planned",
                "Nodes out as planned",
                OPEN_INCIDENTS,
                "slurm.outage.open:true AND _exists_:slurm.planned",
                figures(
                        distinct("nodes", "slurm.outage.id"),
                        sorted("Why", "slurm.planned", 5).asColours()));
        Panel open = new Panel(
                "open-now",
                "Open now and not planned, whatever the time range",
                OPEN_INCIDENTS,
                UNPLANNED,
                rows(
                        "@timestamp",
                        "slurm.severity",
                        "slurm.cluster",
                        "slurm.hostlist",
                        "message",
                        "slurm.current.reason",
                        "slurm.notes.by",
                        "slurm.notes.text",
                        "event.id"));
        Panel storms = new Panel(
                "storms",
                "Storms",
                INCIDENTS,
                "slurm.kind:storm",
                rows("slurm.status", "slurm.cluster", "slurm.node_count", "slurm.scope", "message"));
        Panel overTime = new Panel(
                "over-time",
                "Incidents over time, not planned",
                INCIDENTS,
                "NOT slurm.kind:storm AND " + UNPLANNED,
                bars(
                        count("Incidents"),
                        overTime(),
                        top("Kind", "slurm.kind", 5).asColours()));
        Panel timeline = new Panel(
                "timeline",
                "Timeline of the newest incident (filter on event.id for another)",
                INCIDENTS_OF_ALL_TIME,
                "",
                table(
                        max("Incident began", "@timestamp"),
                        top("Incident", "event.id", 1),
                        sorted("Log line", "derived.timeline", 1000)));
        return new Dashboard(
                "on-call",
                "Slurm Coroner: on call",
                "What is open now, and what happened.",
                "now-7d",
                true,
                List.of(
                        row(7, openCount, nodesOut, nodesPlanned),
                        row(16, open),
                        row(13, storms, overTime),
                        row(20, timeline)));
    }

    private static Dashboard review() {
        Panel hoursLost = new Panel(
                "node-hours",
                "Node-hours lost by class (ended outages, each once, without planned time)",
                INCIDENTS,
                "_exists_:derived.unplanned_hours",
                bars(
                        sumOncePer("Node-hours", "derived.unplanned_hours", "slurm.outage.id"),
                        sorted("Class", "slurm.outage.reason_class", 20).asAxis()));
        Panel gpuHoursLost = new Panel(
                "gpu-hours",
                "GPU-hours lost by class (where Slurm has told the node's GPUs)",
                INCIDENTS,
                "_exists_:derived.gpu_hours",
                bars(
                        sumOncePer("GPU-hours", "derived.gpu_hours", "slurm.outage.id"),
                        sorted("Class", "slurm.outage.reason_class", 20).asAxis()));
        Panel explanations = new Panel(
                "explanations",
                "Causes that the logs state",
                INCIDENTS,
                "_exists_:slurm.explanations.code",
                table(count("Incidents"), distinct("Nodes", "host.name"), top("Cause", "slurm.explanations.code", 25)));
        Panel offenders = new Panel(
                "offenders",
                "Repeat offenders: nodes by incidents outside storms",
                INCIDENTS,
                "slurm.kind:(unkillable_step OR stuck_completing OR node_outage) AND NOT _exists_:slurm.storm_id"
                        + " AND NOT (slurm.kind:node_outage AND slurm.outage.reason_class:other) AND " + UNPLANNED,
                table(
                        count("Incidents"),
                        distinct("Jobs", "slurm.job.id"),
                        distinct("Users", "user.id"),
                        top("Node", "host.name", 25),
                        top("Cluster", "slurm.cluster", 10)));
        Panel triggers = new Panel(
                "triggers",
                "Kills by trigger",
                KILLS,
                "",
                bars(
                        count("Killed jobs"),
                        top("Trigger", "slurm.trigger.kind", 20).asAxis()));
        Panel timeToDie = new Panel(
                "time-to-die",
                "Time to die (gave_up: at least this long)",
                KILLS,
                "_exists_:derived.seconds_to_die",
                bars(
                        count("Killed jobs"),
                        histogram("Seconds that the slowest step took", "derived.seconds_to_die", 5),
                        sorted("Fate", "derived.fate", 3).asColours()));
        return new Dashboard(
                "review",
                "Slurm Coroner: review",
                "What kills and outages cost, and where.",
                "now-90d",
                false,
                List.of(
                        row(16, hoursLost, gpuHoursLost),
                        row(16, offenders, explanations),
                        row(16, triggers, timeToDie)));
    }

    private static Row row(int height, Panel... panels) {
        return new Row(height, List.of(panels));
    }
}
