package io.slurmcoroner.views.incident;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.text.Terms;
import io.slurmcoroner.engine.text.Triggers;
import io.slurmcoroner.engine.text.Users;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.History;
import io.slurmcoroner.schemas.HistoryWindow;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.LostCause;
import io.slurmcoroner.schemas.LostTime;
import io.slurmcoroner.schemas.Members;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.PlannedTime;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.Timeouts;
import io.slurmcoroner.schemas.Trigger;
import io.slurmcoroner.schemas.TriggerKind;
import io.slurmcoroner.views.model.KnownHangs;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The labelled facts of a record. The terminal and the web views show the same ones, so a new field is added here. */
public final class FactSheet {
    private static final int MOST_SEQUENCES = 5;
    private static final int LONGEST_HOSTLIST = 2000;

    private final List<LabelledText> facts = new ArrayList<>();
    private final Times times;

    /** Times on this day go without their date. */
    private final @Nullable Instant day;

    private FactSheet(Times times, @Nullable Instant day) {
        this.times = times;
        this.day = day;
    }

    static List<LabelledText> of(Incident incident, Times times) {
        FactSheet sheet = new FactSheet(times, incident.getStartedAt());
        sheet.add("When", sheet.when(incident));
        sheet.add("Where", where(incident.getHostlist(), incident.getCluster()));
        if (incident.getMembers() != null) {
            sheet.add("Size", size(incident));
        }
        if (incident.getPart() != null) {
            sheet.add("Part", Damage.partAndRemedy(incident));
        }
        if (incident.getJob() != null) {
            sheet.add("Job", sheet.job(incident.getJob()));
        }
        if (incident.getTrigger() != null) {
            sheet.add("Trigger", sheet.trigger(incident.getTrigger(), incident.getRequestedBy()));
        }
        sheet.addSequences(incident.getSteps(), incident.getSteps().size(), false);
        if (Incidents.isHang(incident)) {
            sheet.add("Timeouts", timeouts(incident, incident.getTimeouts()));
        }
        if (incident.getOutage() != null) {
            sheet.addOutage(incident);
        }
        incident.getLost().forEach(lost -> sheet.add("Lost", sheet.lost(lost, incident.getStatus() == Status.open)));
        if (NodeId.of(incident) != null) {
            sheet.add(
                    "Counts",
                    incident.getCountsAgainstNode()
                            ? "as a fault of the node"
                            : incident.getContinues() != null
                                    ? "with the fault that it follows"
                                    : "not as a fault of the node");
        }
        if (incident.getContinues() != null) {
            sheet.add("Follows", "the fault " + incident.getContinues() + ", and is one with it");
        }
        if (incident.getRelapseOf() != null) {
            sheet.add("Relapse", "of " + incident.getRelapseOf());
        }
        if (incident.getConfirmedBySlurm()) {
            sheet.add("Checked", "Slurm's own commands show it");
        } else if (incident.getSoleWitness() != null) {
            sheet.add("Checked", "no: only " + incident.getSoleWitness() + " tells of it");
        }
        History history = incident.getHistory();
        if (history != null && history.getLast28Days().getIncidents() > 0) {
            sheet.add("History", history(history));
        }
        if (KnownHangs.includes(incident)) {
            Prevention.of(incident, incident.getTimeouts()).forEach(step -> sheet.add("Prevent", step));
        }
        if (incident.getVictimCount() > 0) {
            sheet.add("Ended", Damage.total(incident));
        }
        return sheet.facts;
    }

    public static List<LabelledText> of(KillRecord kill, Times times) {
        FactSheet sheet = new FactSheet(times, kill.getTrigger().getAt());
        sheet.add("Where", where(requireNonNullElse(kill.getHostlist(), ""), kill.getCluster()));
        sheet.add("Trigger", new FactSheet(times, null).trigger(kill.getTrigger(), kill.getRequestedBy()));
        sheet.add("Job", sheet.job(kill.getJob()));
        sheet.addSequences(kill.getSequences(), kill.getSequenceCount(), true);
        if (kill.getCompletingSeconds() != null) {
            sheet.add("Cleanup", "COMPLETING for " + Text.duration(kill.getCompletingSeconds() * 1000));
        }
        kill.getExplanations().forEach(explanation -> sheet.add("Why", explanation.getText()));
        return sheet.facts;
    }

    private void add(String label, String text) {
        facts.add(new LabelledText(label, text));
    }

    private String when(Incident incident) {
        Instant start = incident.getStartedAt();
        Instant end = incident.getOverAt();
        if (start == null) {
            return "unknown: its lines have no times";
        }
        String text = times.full(start);
        if (end != null) {
            text += (end.equals(incident.getEndedAt()) ? ", until " : ", over by ") + times.near(end, start) + " ("
                    + Times.between(start, end) + ")";
        }
        return incident.getApproximateTimes() ? "about " + text + "; some lines have no time of their own" : text;
    }

    private static String where(String hostlist, String cluster) {
        return (hostlist.isEmpty() ? "" : Text.shorten(hostlist, LONGEST_HOSTLIST) + " in ") + "cluster " + cluster;
    }

    private static String size(Incident incident) {
        Members members = incident.getMembers();
        if (incident.getKind() != IncidentKind.storm) {
            return Text.count(members.getCount(), "kill");
        }
        String text = Text.count(members.getCount(), "incident") + " on " + Text.count(incident.getNodeCount(), "node")
                + ", " + Text.number(members.getOpen()) + " open";
        if (members.getJobs() > 0) {
            text += "; " + Text.count(members.getJobs(), "job");
        }
        if (members.getUsers() > 0) {
            text += " of " + Text.count(members.getUsers(), "user");
        }
        return incident.getScope() == null ? text : text + "; " + Terms.of(incident.getScope());
    }

    private String job(Job job) {
        StringJoiner text = new StringJoiner(", ");
        text.add(Terms.of(job));
        if (job.getName() != null) {
            text.add("named \"" + job.getName() + "\"");
        }
        String owner = Users.inFull(job.getUserName(), job.getUid());
        if (!owner.isEmpty()) {
            text.add(owner);
        }
        if (job.getAccount() != null) {
            text.add("account " + job.getAccount());
        }
        if (job.getPartition() != null) {
            text.add("partition " + job.getPartition());
        }
        if (job.getStartedAt() != null) {
            text.add("started " + times.near(job.getStartedAt(), day));
        }
        return text.toString();
    }

    private String trigger(Trigger trigger, @Nullable String requester) {
        String by = Users.inFull(requester, trigger.getRequestedByUid());
        return Triggers.name(trigger.getKind())
                + (trigger.getAt() == null || trigger.getKind() == TriggerKind.unknown
                        ? ""
                        : " at " + times.near(trigger.getAt(), day))
                + (by.isEmpty() ? "" : ", asked for by " + by)
                + (trigger.getDetail() == null ? "" : " (" + trigger.getDetail() + ")");
    }

    private void addSequences(List<KillSequence> sequences, int count, boolean nameNodes) {
        int shown = Math.min(sequences.size(), MOST_SEQUENCES);
        for (KillSequence sequence : sequences.subList(0, shown)) {
            String node = nameNodes && sequence.getNode() != null ? " on " + sequence.getNode() : "";
            add("Step", sequence.getStep() + node + ": " + sequence(sequence));
        }
        if (count > shown) {
            add("Step", "and " + Text.number(count - shown) + " more");
        }
    }

    private String sequence(KillSequence step) {
        StringJoiner text = new StringJoiner(", ");
        Instant first = step.getFirstKillAt();
        Instant gaveUp = step.getGaveUpAt();
        Instant done = step.getDoneAt();
        // Where the verdict is a step's first line, there is no kill to measure from.
        Instant killed = first == null || first.equals(gaveUp) ? null : first;
        if (killed != null) {
            text.add("first kill line " + times.near(killed, day));
        }
        if (step.getSigkills() != null && step.getSigkills() > 0) {
            text.add(Text.count(step.getSigkills(), "SIGKILL"));
        }
        if (gaveUp != null) {
            text.add("Slurm gave up " + after(killed, gaveUp));
        } else if (done != null) {
            text.add("done " + after(killed, done));
        } else if (first != null) {
            text.add("no end logged");
        }
        return text.length() == 0 ? "no line of its own has a time" : text.toString();
    }

    private String after(@Nullable Instant from, Instant time) {
        return from == null ? "at " + times.near(time, day) : "after " + Times.between(from, time);
    }

    private static String timeouts(Incident hang, Timeouts timeouts) {
        return TimeoutFit.describe(timeouts)
                + TimeoutFit.waits(hang, timeouts).stream()
                        .filter(waited -> !TimeoutFit.fits(waited, timeouts))
                        .findFirst()
                        .map(waited -> "; " + TimeoutFit.misfit(waited))
                        .orElse("");
    }

    private void addOutage(Incident incident) {
        Outage outage = incident.getOutage();
        Instant start = outage.getStartedAt();
        String text = NodeReason.capitals(outage.getState().name())
                + (start == null ? "" : " at " + times.near(start, day)) + ", " + NodeReason.quoted(outage.getReason());
        if (outage.getOpen()) {
            text += "; no return logged";
        } else if (outage.getEndedAt() != null) {
            text += "; back " + after(start, outage.getEndedAt());
        } else if (outage.getBackBy() != null) {
            text += "; back by " + times.near(outage.getBackBy(), day) + ", with no line for the return";
        } else {
            text += "; back since";
        }
        add("Outage", incident.getOldNews() ? text + "; it was out before anything watched it" : text);
        if (outage.getOpen() && incident.getCurrent() != null) {
            add("Now", NodeReason.of(incident).describe(times));
        }

        incident.getPlannedTimes().forEach(planned -> add("Planned", planned(planned)));
        if (incident.getPlannedTimes().isEmpty() && incident.getPlanned() != null) {
            add("Planned", incident.getPlanned().name());
        }
    }

    /** While it is open, a stretch may lie ahead, so no length is given. */
    private String lost(LostTime lost, boolean open) {
        Instant until = lost.getUntil();
        String how = switch (lost.getCause()) {
            case completing -> "in COMPLETING";
            case outage -> "out of service";
            case maintenance, reboot, silenced -> "planned (" + lost.getCause() + ")";
        };
        String text = how + " from " + times.near(lost.getFrom(), day);
        if (until == null) {
            return text + " on";
        }
        return open && lost.getCause() != LostCause.completing
                ? text + " until " + times.near(until, day)
                : Times.between(lost.getFrom(), until) + " " + text;
    }

    private String planned(PlannedTime planned) {
        return planned.getWhy() + (planned.getName() == null ? "" : " (" + planned.getName() + ")") + " from "
                + times.near(planned.getFrom(), day)
                + (planned.getUntil() == null ? "" : " until " + times.near(planned.getUntil(), day));
    }

    private static String history(History history) {
        HistoryWindow month = history.getLast28Days();
        return (history.getRepeatOffender() ? "repeat offender: " : "")
                + Text.count(month.getIncidents(), "earlier incident") + " in 28 days ("
                + (month.getJobs() == 0 ? "" : Text.count(month.getJobs(), "job") + ", ")
                + (month.getUsers() == 0 ? "" : Text.count(month.getUsers(), "user") + ", ")
                + history.getLast7Days().getIncidents() + " in the last 7)";
    }
}
