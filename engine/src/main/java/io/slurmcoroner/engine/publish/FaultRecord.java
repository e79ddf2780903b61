package io.slurmcoroner.engine.publish;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.part.KernelFaults;
import io.slurmcoroner.engine.rules.part.PartFault;
import io.slurmcoroner.engine.rules.planned.Plan;
import io.slurmcoroner.engine.rules.victim.NodeFault;
import io.slurmcoroner.engine.rules.victim.NodeFaults;
import io.slurmcoroner.engine.rules.victim.RunEnd;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Severity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a node that is broken and still in service as an incident. */
public final class FaultRecord {
    /** More than a timeline shows. */
    private static final int LINES_AT_EACH_END = 50;

    private FaultRecord() {}

    public static Incident of(
            String cluster, String node, String id, NodeFault fault, Plan plan, Surroundings around, Rules rules) {
        NodeFault.End end = fault.end();
        Incident incident = Fields.incident(id, IncidentKind.node_fault, cluster, end == null, List.of(node));
        incident.setControllerEvidence(!fault.blackHole().isEmpty());
        incident.setStartedAt(Instant.ofEpochMilli(fault.from()));
        OutageRecord.addPlan(incident, plan);
        incident.setSeverity(plan.now() == null ? Severity.warning : Severity.info);
        incident.setEndedAt(end == null ? null : Instant.ofEpochMilli(end.at()));
        PartFault chief = KernelFaults.chief(fault.kernel());
        incident.setSummary(summary(node, fault, chief) + Phrases.planned(plan.now()));
        List<Fact> lines = Evidence.sorted(
                fault.kernel().stream().map(PartFault::line).toList(),
                fault.blackHole().stream().map(RunEnd::line).toList(),
                Evidence.of(end == null ? null : end.line()));
        Fields.evidence(incident, Evidence.bounded(lines, kind -> LINES_AT_EACH_END), null, around.firstHeard());
        around.addTo(incident, rules);

        return incident;
    }

    private static String summary(String node, NodeFault fault, @Nullable PartFault chief) {
        List<String> signs = new ArrayList<>();
        if (chief != null) {
            signs.add("its kernel logged a " + Terms.of(chief.part()) + " fault"
                    + (chief.device() == null ? "" : " (" + Text.shorten(chief.device(), 60) + ")"));
        }
        if (!fault.blackHole().isEmpty()) {
            signs.add(Text.count(fault.blackHole().size(), "job") + " of "
                    + Text.count(NodeFaults.usersOf(fault.blackHole()), "user")
                    + " failed on it in a row, each within a minute of its start, while jobs ended well elsewhere");
        }
        NodeFault.End end = fault.end();
        return node + (end == null ? " is" : " was") + (chief == null ? " probably" : "")
                + " broken and still in service: " + String.join(", and ", signs) + (end == null ? "" : ending(end));
    }

    private static String ending(NodeFault.End end) {
        return switch (end.how()) {
            case MENDED ->
                requireNonNull(end.line()).is(Kind.KERNEL_BOOT)
                        ? "; it has booted since"
                        : "; the part has worked again since";
            case JOB_ENDED_WELL -> "; a job has ended well on it since";
            case QUIET -> "; taken as over after a day with no further fault, in which a job ended well on it";
            case UNLISTED -> "; it is no longer part of the cluster";
            case WENT_OUT -> "; it has since been taken out";
            case CLOSED ->
                Phrases.closedBy(
                        String.valueOf(requireNonNull(end.line()).message().text()));
        };
    }
}
