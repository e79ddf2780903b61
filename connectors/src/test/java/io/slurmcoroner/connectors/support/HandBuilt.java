package io.slurmcoroner.connectors.support;

import io.slurmcoroner.schemas.Action;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.Note;
import io.slurmcoroner.schemas.NoteKind;
import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.Planned;
import io.slurmcoroner.schemas.PlannedTime;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Resume;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** HandBuilt as the service publishes them. */
public final class HandBuilt {
    static {
        // Avro's builders refuse the generated classes until the codec has vouched for them.
        var unused = Codec.INCIDENTS.schema();
    }

    public static final Instant START = Instant.parse("2026-03-05T10:00:00Z");

    private HandBuilt() {}

    public static Instant at(int minutes) {
        return START.plus(Duration.ofMinutes(minutes));
    }

    /** A node that the controller has set down, which is no kill failure. */
    public static Incident.Builder fault(String id, String node, Instant down) {
        return hang(id, node, down)
                .setKind(IncidentKind.node_outage)
                .setConfidence(Confidence.reported)
                .setJob(null)
                .setResume(against(ResumeCode.cause))
                .setStartedAt(down)
                .setFaultAt(down)
                .setSummary(node + " went down")
                .setOutage(outage(node, down)
                        .setState(OutageState.down)
                        .setReason("Not responding")
                        .setReasonClass(ReasonClass.not_responding)
                        .build())
                .setCurrent(
                        new Current(OutageState.down, "Not responding", null, down, down, ReasonClass.not_responding))
                .setActions(List.of(new Action(
                        ActionKind.investigate,
                        "Check its power.",
                        List.of("scontrol", "show", "node", node),
                        List.of())));
    }

    /** In a maintenance reservation; a null {@code until} is an end that nothing states. */
    public static Incident.Builder planned(Incident.Builder outage, Instant from, Instant until) {
        return copy(outage)
                .setPlanned(Planned.maintenance)
                .setSeverity(Severity.info)
                .setFaultAt(outage.getStartedAt().isBefore(from) ? outage.getFaultAt() : null)
                .setPlannedTimes(List.of(new PlannedTime(Planned.maintenance, from, until, "maint")));
    }

    public static Incident.Builder back(Incident.Builder outage, Instant at) {
        return resolved(outage)
                .setEndedAt(at)
                .setOverAt(at)
                .setLastEvidenceAt(at)
                .setCurrent(null);
    }

    public static Incident.Builder noted(Incident.Builder incident, String kind, Instant at) {
        return copy(incident).setNotes(List.of(new Note(at, "ana", NoteKind.valueOf(kind), "on it")));
    }

    /** As it is while only lines tell of it. */
    public static Incident.Builder unconfirmed(Incident.Builder incident) {
        return copy(incident).setConfirmedBySlurm(false).setActionable(false);
    }

    public static Resume against(ResumeCode code) {
        return new Resume(false, List.of(new Objection(code, "It is a case of " + code + ".")), List.of());
    }

    private static Incident.Builder copy(Incident.Builder incident) {
        return Incident.newBuilder(incident.build());
    }

    /** A confirmed hang that has drained its node, and advises a resume. */
    public static Incident.Builder hang(String id, String node, Instant drained) {
        return Incident.newBuilder()
                .setId(id)
                .setKind(IncidentKind.unkillable_step)
                .setStatus(Status.open)
                .setSeverity(Severity.warning)
                .setConfidence(Confidence.confirmed)
                .setControllerEvidence(true)
                .setConfirmedBySlurm(true)
                .setActionable(true)
                .setCluster("lab")
                .setNodes(List.of(node))
                .setNodeCount(1)
                .setHostlist(node)
                .setStartedAt(drained.minusSeconds(90))
                .setLastEvidenceAt(drained)
                .setSummary(node + " drained")
                .setJob(Job.newBuilder().setId(4101).setDisplayId("4101").build())
                .setOutage(outage(node, drained).build())
                .setResume(new Resume(true, List.of(), List.of()))
                .setActions(List.of(new Action(ActionKind.resume, "if it is gone", List.of(), List.of())));
    }

    public static Outage.Builder outage(String node, Instant drained) {
        return Outage.newBuilder()
                .setId(node + "-out-" + drained.getEpochSecond())
                .setState(OutageState.drain)
                .setReason("Kill task failed")
                .setReasonClass(ReasonClass.kill_failed)
                .setStartedAt(drained)
                .setOpen(true);
    }

    public static Incident.Builder storm(String id, Instant at) {
        return Incident.newBuilder()
                .setId(id)
                .setKind(IncidentKind.storm)
                .setStatus(Status.open)
                .setSeverity(Severity.critical)
                .setConfidence(Confidence.confirmed)
                .setControllerEvidence(true)
                .setConfirmedBySlurm(true)
                .setActionable(true)
                .setCluster("lab")
                .setNodes(List.of("cn01", "cn02", "cn03"))
                .setStartedAt(at)
                .setLastEvidenceAt(at)
                .setSummary("a storm");
    }

    public static Incident.Builder resolved(Incident.Builder incident) {
        return copy(incident)
                .setStatus(Status.resolved)
                .setOverAt(incident.getLastEvidenceAt())
                .setActionable(false)
                .setResume(null)
                .setActions(List.of());
    }

    public static Incident.Builder superseded(Incident.Builder incident, String successor) {
        return resolved(incident).setStatus(Status.withdrawn).setSupersededBy(successor);
    }
}
