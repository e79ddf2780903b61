package io.slurmcoroner.engine.publish;

import io.slurmcoroner.engine.explain.LineMeaning;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.Nearby;
import io.slurmcoroner.engine.rules.part.Blame;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a hang or an outage beside its own lines.
 *
 * @param failedAt when the failure began
 * @param onHost the sorted lines of the node's hosts around the failure, with the controller's errors that name it
 * @param ofNode the controller's sorted lines about the node before the failure
 * @param firstHeard the wall-clock time at which the cluster was first heard
 * @param blame the part that the evidence names, if any
 * @param continues the id of the node fault that it has ended
 */
public record Surroundings(
        long failedAt,
        List<Fact> onHost,
        List<Fact> ofNode,
        List<OperatorNote> notes,
        @Nullable Integer gpus,
        boolean confirmedBySlurm,
        long firstHeard,
        @Nullable Blame blame,
        @Nullable String continues) {
    /** The incident must have its summary and its timeline by now. */
    void addTo(Incident incident, Rules rules) {
        String failure = incident.getKind() == IncidentKind.node_outage
                ? incident.getOutage().getReasonClass().name()
                : LineMeaning.HANG;
        Fact fault =
                blame == null || blame.fault() == null ? null : blame.fault().line();
        Nearby.Found nearby = Nearby.of(
                incident.getTimeline(),
                failure,
                failedAt,
                fault,
                Evidence.sorted(onHost, Evidence.of(fault)),
                ofNode,
                rules.catalogue());
        incident.setNearby(nearby.lines());
        if (nearby.cut()) {
            incident.getTruncated().add("nearby");
        }
        incident.setExplanations(nearby.explanations());
        incident.setSummary(incident.getSummary() + nearby.clause());
        if (blame != null) {
            incident.setPart(blame.part());
            incident.setDevice(blame.device());
            incident.setSerial(blame.fault() == null ? null : blame.fault().serial());
            incident.setRemedy(blame.fault() == null ? null : blame.fault().remedy());
        }
        incident.setContinues(continues);
        incident.setGpus(gpus);
        incident.setConfirmedBySlurm(confirmedBySlurm);
        NoteRecords.add(incident, notes);
    }
}
