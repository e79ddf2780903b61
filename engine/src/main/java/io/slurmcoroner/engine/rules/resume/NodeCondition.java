package io.slurmcoroner.engine.rules.resume;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.hang.NodeHang;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.outage.NodeSnapshots;
import io.slurmcoroner.engine.rules.planned.Window;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.snapshot.NodeSnapshot;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.ResumeCode;
import java.util.Comparator;
import java.util.List;

/** Whether a node that is out is under planned work, still holds a job, or cannot be reached. */
public final class NodeCondition {
    public static final ResumeEvidence BLACK_HOLE =
            ResumeEvidence.against(ResumeCode.fault, "It was failing every job when it went out.");

    private NodeCondition() {}

    /** A hang is never planned, but a window that covers its node now stands against a resume. */
    public static ResumeEvidence planned(List<Window> windows, long now) {
        return windows.stream()
                .filter(window -> window.covers(now))
                .min(Comparator.comparing(Window::why).thenComparing(window -> String.valueOf(window.name())))
                .map(window -> ResumeEvidence.against(
                        ResumeCode.planned,
                        (window.why() == Window.Why.SILENCED
                                        ? "It is silenced by "
                                        : "It is in maintenance, under the reservation ")
                                + Text.shorten(String.valueOf(window.name()), 60) + "."))
                .orElse(ResumeEvidence.NONE);
    }

    /** The hangs are those in the outage, and all others that are open. */
    public static ResumeEvidence completing(NodeOutage outage, List<NodeHang> hangs, NodeSnapshots snapshots) {
        ResumeEvidence found = ResumeEvidence.NONE;
        long cleanedUpAt = Long.MIN_VALUE;
        for (NodeHang hang : hangs) {
            Fact cleanup = hang.cleanup();
            Fact sign = hang.isUnkillable()
                    ? Evidence.last(
                            hang.resends(),
                            resend -> resend.at() >= outage.opener().at())
                    : hang.ending() == null ? hang.lastSign() : null;
            if (cleanup != null) {
                cleanedUpAt = Math.max(cleanedUpAt, cleanup.at());
            } else if (sign != null) {
                if (!snapshots.ruleOutCompletingAfter(sign.at())) {
                    String job = "Job " + requireNonNull(hang.hang()).job().id().display();
                    found = found.and(ResumeEvidence.against(
                            ResumeCode.completing,
                            job
                                    + (hang.hasControllerEvidence()
                                            ? " is still COMPLETING on it."
                                            : " has a killed step that has not logged its end.")));
                }
            }
        }
        if (!found.against().isEmpty()) {
            return found;
        }
        long since = Math.max(cleanedUpAt, outage.opener().at() - NodeSnapshots.SAME_EVENT);
        NodeSnapshot latest = snapshots.latestAfter(since);
        if (latest != null && latest.completing()) {
            return ResumeEvidence.against(ResumeCode.completing, "Slurm shows a job still COMPLETING on it.");
        }
        if (snapshots.ruleOutCompletingAfter(since)) {
            return ResumeEvidence.inFavour("Slurm shows no job COMPLETING on it.");
        }
        return cleanedUpAt == Long.MIN_VALUE
                ? found
                : ResumeEvidence.inFavour("The controller has cleaned the job up.");
    }

    /** Says nothing of a node that is DOWN, which its record shows. */
    public static ResumeEvidence unreachable(NodeOutage outage, NodeSnapshots snapshots) {
        if (outage.course().latest().down()) {
            return ResumeEvidence.NONE;
        }
        Fact last = outage.course().lastContact();
        NodeSnapshot later =
                snapshots.latestAfter(last == null ? outage.opener().at() - NodeSnapshots.SAME_EVENT : last.at());
        if (later != null && !later.stateGuessed()) {
            return later.unreachable()
                    ? ResumeEvidence.against(
                            ResumeCode.down, "Slurm shows that it does not respond, or refuses its registration.")
                    : ResumeEvidence.NONE;
        }
        if (last != null && last.is(Kind.NODES_NOT_RESPONDING)) {
            return ResumeEvidence.against(ResumeCode.down, "It does not respond.");
        }
        return last != null && last.is(Kind.NODE_REGISTRATION_INVALID)
                ? ResumeEvidence.against(ResumeCode.down, "The controller refuses its registration.")
                : ResumeEvidence.NONE;
    }
}
