package io.slurmcoroner.engine.publish;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.Clue;
import io.slurmcoroner.engine.rules.diagnosis.Diagnosis;
import io.slurmcoroner.engine.rules.diagnosis.Witnesses;
import io.slurmcoroner.engine.rules.hang.Ending;
import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.hang.Hangs;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.engine.rules.sequence.Sequences;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Hint;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.StuckProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Writes a hang as an incident. */
public final class HangRecord {
    private static final int MAX_PROCESSES = 16;

    private HangRecord() {}

    public static Incident of(
            String cluster, String node, NodeHang joined, List<Clue> clues, Surroundings around, Rules rules) {
        Ending ending = joined.ending();
        Hang hang = joined.hang();
        NodeOutage outage = joined.outage();
        Incident incident = Fields.incident(
                joined.id(),
                joined.isUnkillable() ? IncidentKind.unkillable_step : IncidentKind.stuck_completing,
                cluster,
                ending == null,
                node.isEmpty() ? List.of() : List.of(node));
        incident.setConfidence(joined.confidence());
        incident.setSeverity(joined.confidence() == Confidence.suspected ? Severity.info : Severity.warning);
        incident.setControllerEvidence(joined.hasControllerEvidence());
        incident.setStartedAt(Fields.time(joined.first()));
        incident.setEndedAt(Fields.time(joined.endedBy()));
        incident.setSummary(HangSummary.of(joined, node, clues, around.blame(), rules));
        incident.setJob(hang == null ? null : Fields.job(hang.job()));
        incident.setTrigger(hang == null ? null : Fields.trigger(hang.cause()));
        incident.setRequestedBy(hang == null ? null : hang.job().requesterName());
        incident.setTimeouts(Fields.timeouts(rules));
        incident.setSteps(steps(joined, node));
        if (outage != null) {
            OutageRecord.add(incident, outage);
        }
        incident.setHints(clues.stream()
                .map(clue -> new Hint(clue.cause(), clue.because(), clue.subject()))
                .toList());
        incident.setProcesses(Fields.capped(processes(joined), MAX_PROCESSES, "processes", incident.getTruncated()));
        if (joined.stuck().size() >= Hangs.MAX_STEPS) {
            incident.getTruncated().add("steps");
        }
        if (joined.stuck().stream().anyMatch(step -> step.sigkills() >= Sequences.MAX_SIGKILLS)) {
            incident.getTruncated().add("sigkills");
        }
        Fields.evidence(
                incident,
                lines(joined, clues),
                ending instanceof Ending.ByStart by ? by.start() : null,
                around.firstHeard());
        Fields.oldNews(incident, joined.isOldNews());
        incident.setFaultAt(joined.isOldNews() ? null : incident.getStartedAt());
        incident.setSoleWitness(Witnesses.sole(joined, around.confirmedBySlurm()));
        around.addTo(incident, rules);
        return incident;
    }

    /** The stuck steps, as far as the node's or the controller's lines name them. */
    static List<String> stepNames(NodeHang joined) {
        return Stream.concat(
                        joined.stuck().stream().map(Sequence::step),
                        joined.failures().stream()
                                .map(fact -> fact.message().step())
                                .filter(Objects::nonNull))
                .distinct()
                .limit(Hangs.MAX_STEPS)
                .toList();
    }

    private static List<KillSequence> steps(NodeHang joined, String node) {
        return stepNames(joined).stream()
                .map(name -> joined.stuck().stream()
                        .filter(step -> step.step().equals(name))
                        .findFirst()
                        .map(Fields::sequence)
                        .orElseGet(() -> new KillSequence(name, node, null, null, null, null, null)))
                .toList();
    }

    private static List<StuckProcess> processes(NodeHang joined) {
        return Diagnosis.probed(joined).stream()
                .map(fact -> (Details.Probed) requireNonNull(fact.message().details()))
                .distinct()
                .map(found ->
                        new StuckProcess(found.pid(), found.state(), found.command(), found.wchan(), found.stack()))
                .toList();
    }

    private static List<Fact> lines(NodeHang joined, List<Clue> clues) {
        List<Fact> lines = new ArrayList<>(joined.signs());
        Hang hang = joined.hang();
        if (hang != null) {
            lines.addAll(hang.lines());
            (joined.stuck().isEmpty() ? hang.sequences() : joined.stuck()).forEach(step -> lines.addAll(step.lines()));
        }
        NodeOutage outage = joined.outage();
        if (outage != null) {
            // Another job's kill failure in the same outage is that job's evidence.
            lines.addAll(Evidence.all(outage.lines(), fact -> !fact.isKillFailure() || fact.equals(outage.opener())));
        }
        if (joined.ending() instanceof Ending.ByLine by) {
            lines.add(by.line());
        }
        clues.forEach(clue -> lines.addAll(clue.lines()));
        return Evidence.sorted(lines);
    }
}
