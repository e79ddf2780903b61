package io.slurmcoroner.engine.rules.advice;

import io.slurmcoroner.engine.rules.resume.BrokenParts;
import io.slurmcoroner.engine.text.PartNames;
import io.slurmcoroner.schemas.Action;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Remedy;
import io.slurmcoroner.schemas.Resume;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.schemas.Scope;
import io.slurmcoroner.schemas.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What to do about an open incident, from what the record itself says. */
public final class Advice {
    private static final int LONGEST_HOSTLIST = 4000;

    private final Incident incident;
    private final String node;
    private final List<Action> actions = new ArrayList<>();

    private Advice(Incident incident) {
        this.incident = incident;
        node = incident.getNodes().isEmpty() ? "" : incident.getNodes().get(0);
    }

    public static List<Action> on(Incident incident) {
        Advice advice = new Advice(incident);
        if (incident.getStatus() == Status.open) {
            switch (incident.getKind()) {
                case unkillable_step, stuck_completing -> advice.hang();
                case node_outage -> advice.outage();
                case storm -> advice.storm();
                case repeated_kills -> advice.repeatedKills();
                case node_fault -> advice.actions.addAll(PartAdvice.inService(incident, advice.node));
                case other -> {}
            }
        }
        return advice.actions;
    }

    private void hang() {
        Job job = incident.getJob();
        if (node.isEmpty()) {
            add(
                    ActionKind.investigate,
                    "No line names the node; ask the accounting database.",
                    "sacct",
                    "-j",
                    Long.toString(job.getId()),
                    "-o",
                    "JobID,State,NodeList");
            return;
        }
        if (has(Cause.node_unresponsive) && incident.getKind() == IncidentKind.stuck_completing) {
            add(
                    ActionKind.set_down,
                    "If the node is still lost, only DOWN releases the job from COMPLETING. It also kills the node's other jobs.",
                    "scontrol",
                    "update",
                    "NodeName=" + node,
                    "State=DOWN",
                    "Reason=lost while job " + job.getId() + " was completing");
            resumeIfAllowed();
            return;
        }
        if (has(Cause.epilog)) {
            add(
                    ActionKind.investigate,
                    "See what the epilog is waiting for.",
                    "ssh",
                    node,
                    "ps",
                    "-eH",
                    "-o",
                    "pid,stat,etime,wchan:32,comm");
            resumeIfAllowed();
            return;
        }
        add(
                ActionKind.investigate,
                "See what is left, and where it waits: look for state D.",
                "ssh",
                node,
                "ps",
                "-e",
                "-o",
                "pid,user:16,stat,wchan:32,comm");
        if (has(Cause.filesystem)) {
            add(
                    ActionKind.investigate,
                    "Check the file system first: such processes usually end once it answers.",
                    "ssh",
                    node,
                    "dmesg",
                    "-T",
                    "--level=err,warn,notice");
        }
        if (has(Cause.gpu)) {
            add(ActionKind.investigate, "Check the GPUs.", "ssh", node, "timeout", "30", "nvidia-smi");
        }
        boolean alone = incident.getStormId() == null && incident.getConfidence() != Confidence.suspected;
        // The hints have their own advice above, and a reboot has its own below.
        boolean told = incident.getRemedy() == Remedy.reboot
                || incident.getPart() == Part.filesystem
                || (incident.getRemedy() == null && (has(Cause.gpu) || has(Cause.filesystem)));
        if (alone && incident.getPart() != null && !told) {
            mendPart();
        }
        resumeOrHold();
        if (alone) {
            reboot();
        }
        if (has(Cause.leftover_process)
                && job != null
                && job.getUid() != null
                && incident.getStormId() == null
                && !has(Cause.filesystem)) {
            add(
                    ActionKind.contact_user,
                    "Ask the owner what the job leaves running in the background.",
                    "getent",
                    "passwd",
                    job.getUid().toString());
        }
    }

    private void reboot() {
        boolean completing = incident.getKind() == IncidentKind.stuck_completing || isAgainst(ResumeCode.completing);
        // A boot ends a COMPLETING, so that alone does not keep the node out afterwards.
        boolean mayReturn = incident.getResume() != null
                && incident.getResume().getAgainst().stream().allMatch(each -> each.getCode() == ResumeCode.completing);
        if (completing) {
            add(
                    ActionKind.set_down,
                    "If the process stays, set the node DOWN before you reboot it: Slurm holds a reboot back while a job is COMPLETING. That also kills the node's other jobs.",
                    "scontrol",
                    "update",
                    "NodeName=" + node,
                    "State=DOWN",
                    "Reason=to be rebooted for a job that will not end");
        }
        // Without nextstate a drain stays through the reboot, also one that this record knows nothing of.
        add(
                ActionKind.reboot,
                (incident.getRemedy() == Remedy.reboot && !isMended()
                                ? "The fault of " + PartNames.inSentence(incident.getPart(), incident.getDevice())
                                        + " calls for a reboot."
                                : "If the process stays, only a reboot removes it.")
                        + " scontrol refuses one unless RebootProgram is set, and the node stays DOWN unless it boots within ResumeTimeout (60 s by default)."
                        + (completing
                                ? ""
                                : " From Slurm 25.11.6 the job can stay COMPLETING, which holds a reboot back: then set the node DOWN first."),
                mayReturn
                        ? List.of("scontrol", "reboot", "ASAP", "nextstate=RESUME", node)
                        : List.of("scontrol", "reboot", node),
                List.of());
    }

    private void resumeAfterHang(@Nullable Job job) {
        if (job == null) {
            resume(
                    "Resume only if the check lists no process in state D.",
                    "ssh",
                    node,
                    "ps",
                    "-e",
                    "-o",
                    "pid,user:16,stat,comm");
        } else {
            resume(
                    "Resume only if the check shows that nothing of the job is left: logs cannot prove that.",
                    "ssh",
                    node,
                    "coroner-job-gone",
                    Long.toString(job.getId()));
        }
    }

    private void outage() {
        ReasonClass opened = incident.getOutage().getReasonClass();
        ReasonClass reason = opened == ReasonClass.other && incident.getCurrent() != null
                ? incident.getCurrent().getReasonClass()
                : opened;
        boolean timedOut = String.valueOf(incident.getOutage().getReason())
                .toLowerCase(Locale.ROOT)
                .contains("time");
        boolean gres = String.valueOf(incident.getOutage().getReason()).contains("gres");
        String look = switch (reason) {
            case prolog, epilog -> "Find out why the " + reason + " failed.";
            case not_responding -> "Check the node's power, its network and slurmd.";
            case resume_timeout ->
                timedOut
                        ? "Check the node's power, its network and slurmd."
                        : "The node was never started: look at the quota, capacity or error that its reason names, and at ResumeProgram's log.";
            case unexpected_reboot -> "Find out why the node rebooted.";
            case registration ->
                (gres
                                ? "Compare the GPUs that slurmd finds with gres.conf and slurm.conf."
                                : "Compare what slurmd reports with slurm.conf.")
                        + " Once they agree, restart slurmd: a resume is refused until it has registered again.";
            case launch_failure, kill_failed -> "Read slurmd's log around that time.";
            case health_check -> "Fix what the check found; most health checks then resume the node.";
            case other -> "Ask whoever set the reason.";
        };
        switch (reason) {
            case prolog, epilog, launch_failure ->
                add(
                        ActionKind.investigate,
                        look,
                        "ssh",
                        node,
                        "journalctl",
                        "-n",
                        "50",
                        "-t",
                        "slurmd",
                        "-t",
                        "slurmstepd");
            case unexpected_reboot ->
                add(ActionKind.investigate, look, "ssh", node, "journalctl", "-b", "-1", "-n", "50");
            case registration -> add(ActionKind.investigate, look, "ssh", node, "slurmd", gres ? "-G" : "-C");
            default -> add(ActionKind.investigate, look, "scontrol", "show", "node", node);
        }
        if (incident.getPart() != null && incident.getStormId() == null && incident.getPlanned() == null) {
            mendPart();
        }
        resumeOrHold();
    }

    /** Once the node has booted or the device is back, a reset or a reboot has nothing left to do. */
    private void mendPart() {
        actions.add(isMended() ? PartAdvice.inspect(incident, node) : PartAdvice.remedy(incident, node));
    }

    private boolean isMended() {
        return (incident.getOutage() != null && incident.getOutage().getReasonClass() == ReasonClass.unexpected_reboot)
                || (incident.getResume() != null && !BrokenParts.isUnmended(incident));
    }

    /** Advises the resume where it is allowed, and else what to do about the weightiest thing against it. */
    private void resumeOrHold() {
        Resume resume = incident.getResume();
        if (resumeIfAllowed()) {
            return;
        }
        if (incident.getStormId() != null || isAgainst(ResumeCode.storm)) {
            add(
                    ActionKind.hold,
                    "Do not resume during the storm: until its cause is fixed, the next job fails the same way.");
        } else if (incident.getPlanned() != null || isAgainst(ResumeCode.planned)) {
            add(ActionKind.hold, "Leave it to whoever planned the work.");
        } else if (isAgainst(ResumeCode.held)) {
            if (incident.getKind() != IncidentKind.node_outage) {
                add(ActionKind.hold, "Do not resume: an administrator or a health check also took this node out.");
            }
        } else if (isAgainst(ResumeCode.cause) && incident.getKind() != IncidentKind.node_outage) {
            add(
                    ActionKind.hold,
                    "Do not resume for this alone: the node is out for another fault, "
                            + incident.getOutage().getId() + ".");
        } else if (isAgainst(ResumeCode.reboot)) {
            add(
                    ActionKind.hold,
                    "Do not resume yet: a reboot was requested. Find out who asked for it, and whether it has happened.",
                    "scontrol",
                    "show",
                    "node",
                    node);
        } else if (isRepeatOffender() || isAgainst(ResumeCode.repeat)) {
            add(
                    ActionKind.hold,
                    "Keep it out for a hardware check: this is at least its third fault in 28 days, and no single user explains them.",
                    "scontrol",
                    "update",
                    "NodeName=" + node,
                    "State=DRAIN",
                    "Reason=repeat offender");
        } else if (isAgainst(ResumeCode.cause)) {
            add(ActionKind.hold, "Mend the cause first. Put the node back only if its reason is then still this one.");
        } else if (resume != null) {
            hold(resume.getAgainst());
        }
    }

    private boolean resumeIfAllowed() {
        boolean allowed = incident.getResume() != null && incident.getResume().getAllowed();
        if (allowed) {
            resumeAfterHang(incident.getJob());
        }
        return allowed;
    }

    private void hold(List<Objection> against) {
        Objection first = against.stream()
                .min(Comparator.comparing(each -> each.getCode() == ResumeCode.no_proof))
                .orElseThrow();
        if (first.getCode() != ResumeCode.no_proof) {
            add(ActionKind.hold, "Do not resume yet. " + first.getText());
            return;
        }
        // Accounting gets no event for a drain that was set while a job still ran, so only the log can show one.
        add(
                ActionKind.hold,
                "Do not resume yet: nothing shows that the node was in service right before this, and had no other reason since."
                        + " Slurm keeps only one reason, so look for an earlier one in the controller's logs; SlurmctldLogFile gives their place.",
                "grep",
                "-r",
                "-F",
                "update_node: node " + node + " ",
                "/var/log/slurm");
    }

    private void storm() {
        String nodes = incident.getHostlist();
        add(
                ActionKind.investigate,
                incident.getScope() == Scope.shared
                        ? "Look for what these nodes share: a file system, a switch, a change of configuration."
                        : "See which of the nodes are still out.",
                nodes.length() > LONGEST_HOSTLIST ? List.of("sinfo", "-R") : List.of("sinfo", "-R", "-n", nodes),
                List.of());
        add(ActionKind.hold, "Do not resume these nodes until the cause is fixed.");
        Job job = incident.getJob();
        if (job != null && job.getUid() != null) {
            add(
                    ActionKind.contact_user,
                    "One job is behind all of it; ask its owner before it runs again.",
                    "getent",
                    "passwd",
                    job.getUid().toString());
        }
    }

    private void repeatedKills() {
        add(
                ActionKind.contact_user,
                "Ask this user to look for a script, cron job or workflow manager that calls scancel.",
                "getent",
                "passwd",
                incident.getTrigger().getRequestedByUid().toString());
    }

    private boolean isAgainst(ResumeCode code) {
        return incident.getResume() != null
                && incident.getResume().getAgainst().stream().anyMatch(each -> each.getCode() == code);
    }

    private boolean isRepeatOffender() {
        return incident.getHistory() != null && incident.getHistory().getRepeatOffender();
    }

    private boolean has(Cause cause) {
        return incident.getHints().stream().anyMatch(hint -> hint.getCause() == cause);
    }

    private void resume(String reason, String... check) {
        add(
                ActionKind.resume,
                reason,
                List.of("scontrol", "update", "NodeName=" + node, "State=RESUME"),
                List.of(check));
    }

    private void add(ActionKind kind, String reason, String... command) {
        add(kind, reason, List.of(command), List.of());
    }

    private void add(ActionKind kind, String reason, List<String> command, List<String> check) {
        actions.add(new Action(kind, reason, command, check));
    }
}
