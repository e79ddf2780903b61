package io.slurmcoroner.views.status;

import io.slurmcoroner.engine.text.Causes;
import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.History;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.views.incident.HeldBy;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.FaultRules;
import java.util.ArrayList;
import java.util.List;

/**
 * What is known for and against resuming a node. Whether a resume is advised is the rules' decision, in the incident's
 * actions; this only lays out what stands behind it.
 */
public record ResumeAdvice(String verdict, boolean advised, List<String> inFavour, List<String> against) {

    static ResumeAdvice of(Incident lead, OutGroup group, List<Incident> past, Coverage coverage) {
        List<String> inFavour = new ArrayList<>();
        List<String> against = new ArrayList<>();
        if (lead.getOutage() == null) {
            return new ResumeAdvice("It is not drained, so there is nothing to resume.", false, inFavour, against);
        }
        HeldBy held = HeldBy.of(lead);
        if (held == null) {
            inFavour.add("No other reason and no reboot request is known.");
        } else {
            against.add(
                    Character.toUpperCase(held.words().charAt(0)) + held.words().substring(1) + ".");
        }
        if (lead.getPlanned() != null) {
            against.add("Its outage is planned: " + lead.getPlanned() + ".");
        }
        if (group.storm() != null) {
            against.add("It is part of a storm that is still open.");
        }
        History history = lead.getHistory();
        if (history != null && history.getRepeatOffender()) {
            against.add("It is a repeat offender, and no single user explains its faults.");
        } else if (history != null && history.getLast28Days().getIncidents() == 0) {
            inFavour.add("It had no other incident in the 28 days before.");
        }
        addFault(lead, group.nodes().get(0).reason().reasonClass(), past, against);
        if (!coverage.live().contains(lead.getCluster()) || coverage.hasSeriousGap()) {
            against.add("What is known may be old: ask `scontrol show node` first.");
        }
        boolean advised = lead.getActions().stream().anyMatch(action -> action.getKind() == ActionKind.resume);
        return new ResumeAdvice(
                advised ? "Resume it only after the check below." : "No resume is advised.",
                advised,
                inFavour,
                against);
    }

    private static void addFault(Incident lead, ReasonClass reasonClass, List<Incident> past, List<String> against) {
        past.stream()
                .filter(each -> FaultRules.holdsItsNode(each) && each.getJob() != null)
                .limit(3)
                .forEach(hang -> against.add("Job " + hang.getJob().getDisplayId() + " is still COMPLETING on it."));
        if (FaultRules.isHang(lead)) {
            against.add("No log line can prove that the stuck process is gone.");
        } else if (reasonClass != ReasonClass.other) {
            against.add("Nothing shows that the cause is fixed: " + Terms.of(reasonClass) + ".");
        }
        lead.getHints().stream()
                .filter(hint -> !Causes.isWhatIsStuck(hint.getCause()))
                .forEach(
                        hint -> against.add("The likely cause would hit the next job too: " + Causes.name(hint) + "."));
    }
}
