package io.slurmcoroner.engine.publish;

import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.outage.Holder;
import io.slurmcoroner.engine.rules.outage.Latest;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.outage.Reason;
import io.slurmcoroner.engine.rules.planned.Plan;
import io.slurmcoroner.engine.rules.planned.Window;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.PlannedTime;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes an outage that no hang opened as an incident. */
public final class OutageRecord {
    private static final int MAX_PLANNED_TIMES = 100;

    private OutageRecord() {}

    public static Incident of(
            String cluster, String node, NodeOutage outage, Plan plan, Surroundings around, Rules rules) {
        Incident incident =
                Fields.incident(outage.id(), IncidentKind.node_outage, cluster, outage.isOpen(), List.of(node));
        Window now = plan.now();
        incident.setSeverity(
                now != null || outage.faultClass() == ReasonClass.other ? Severity.info : Severity.warning);
        incident.setControllerEvidence(true);
        incident.setStartedAt(Fields.time(outage.opener()));
        incident.setEndedAt(Fields.time(outage.endedBy()));
        incident.setSummary(
                opening(node, outage) + Phrases.part(around.blame()) + Phrases.planned(now) + Phrases.since(outage));
        add(incident, outage);
        Fields.evidence(incident, outage.lines(), outage.provenBack(), around.firstHeard());
        addPlan(incident, plan);
        Fields.oldNews(incident, outage.course().newsAt() == null);
        around.addTo(incident, rules);
        return incident;
    }

    static void addPlan(Incident incident, Plan plan) {
        Window now = plan.now();
        incident.setPlanned(now == null ? null : now.why().inRecord());
        incident.setPlannedTimes(
                Fields.capped(plan.times(), MAX_PLANNED_TIMES, "planned_times", incident.getTruncated()).stream()
                        .map(time -> new PlannedTime(
                                time.window().why().inRecord(),
                                Instant.ofEpochMilli(time.from()),
                                time.until() == Long.MAX_VALUE ? null : Instant.ofEpochMilli(time.until()),
                                time.window().name()))
                        .toList());
        incident.setFaultAt(instant(plan.faultAt()));
    }

    /** What an incident says of its node's outage, be it its own or one that a hang carries. */
    static void add(Incident incident, NodeOutage outage) {
        Fact end = outage.returnLine();
        Fact ending = outage.endedBy();
        boolean proved =
                outage.opener().timed() && (outage.provenBack() != null || (end != null && end.is(Kind.NODE_SNAPSHOT)));
        Holder holder = outage.holder();
        incident.setOutage(new Outage(
                outage.id(),
                outage.state(),
                text(outage.reason()),
                outage.reasonClass(),
                Fields.time(outage.opener()),
                ending != null && ending.is(Kind.INCIDENT_CLOSED) ? null : Fields.time(ending),
                proved ? Instant.ofEpochMilli(outage.until()) : null,
                outage.isOpen(),
                holder != null));
        incident.setHeldBy(holder == null ? null : holder.inRecord());
        Latest latest = outage.course().latest();
        incident.setAdminReasonAt(instant(latest.adminAt()));
        if (outage.isOpen()) {
            if (latest.reason() != null && latest.reason().isCut()) {
                incident.getTruncated().add(Incidents.CUT_REASON);
            }
            incident.setCurrent(new Current(
                    latest.state(),
                    text(latest.reason()),
                    latest.by(),
                    instant(latest.since()),
                    instant(latest.seenAt()),
                    latest.reasonClass()));
        }
    }

    private static @Nullable String text(@Nullable Reason reason) {
        return reason == null || reason.text().isEmpty() ? null : Text.shorten(reason.text(), Line.MAX_TEXT);
    }

    private static @Nullable Instant instant(@Nullable Long time) {
        return time == null ? null : Instant.ofEpochMilli(time);
    }

    private static String opening(String node, NodeOutage outage) {
        return outage.opener().is(Kind.NODES_DOWN_AT_START)
                ? node + " was down when the controller started"
                : node + " " + Terms.wentOut(outage.state()) + ": " + why(outage.reason());
    }

    private static String why(@Nullable Reason reason) {
        if (reason == null) {
            return "no reason was logged";
        }
        JobId job = reason.line().message().job();
        String ofJob = job == null ? "" : " of job " + job.display();
        String quoted = Phrases.quoted(reason);
        if (reason.line().is(Kind.NODE_REASON_SET) || reason.line().is(Kind.NODE_SNAPSHOT)) {
            return quoted;
        }
        return switch (reason.reasonClass()) {
            case epilog -> "the epilog" + ofJob + " failed";
            case prolog ->
                reason.line().is(Kind.NODE_PROLOG_EPILOG_ERROR) ? "a prolog or epilog failed" : "a prolog failed";
            case launch_failure -> "the launch" + ofJob + " failed with " + quoted;
            case not_responding -> "it stopped responding";
            case unexpected_reboot -> "it rebooted unexpectedly";
            case resume_timeout -> "it did not come up within ResumeTimeout";
            case registration ->
                "the controller rejected its registration" + (reason.text().isEmpty() ? "" : ", " + quoted);
            case kill_failed, health_check, other -> quoted;
        };
    }
}
