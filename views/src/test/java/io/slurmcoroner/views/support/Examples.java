package io.slurmcoroner.views.support;

import io.slurmcoroner.input.summary.InputSummary;
import io.slurmcoroner.input.summary.LoggedPeriod;
import io.slurmcoroner.schemas.Action;
import io.slurmcoroner.schemas.ActionKind;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Harm;
import io.slurmcoroner.schemas.HeldBy;
import io.slurmcoroner.schemas.Hint;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Incidents;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.LostTimeBooking;
import io.slurmcoroner.schemas.Members;
import io.slurmcoroner.schemas.Objection;
import io.slurmcoroner.schemas.Outage;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.Part;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Resume;
import io.slurmcoroner.schemas.ResumeCode;
import io.slurmcoroner.schemas.Scope;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.TimelineEntry;
import io.slurmcoroner.schemas.Timeouts;
import io.slurmcoroner.schemas.Trigger;
import io.slurmcoroner.schemas.TriggerKind;
import io.slurmcoroner.schemas.Victim;
import io.slurmcoroner.views.live.LiveOptions;
import io.slurmcoroner.views.live.LiveServer;
import io.slurmcoroner.views.model.FileSource;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.terminal.TerminalLayout;
import io.slurmcoroner.views.text.Times;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Records made by hand, for tests of how records are shown. */
public final class Examples {
    public static final Instant KILLED = Instant.parse("2026-03-05T10:15:02.159Z");

    public static final Timeouts DEFAULT_TIMEOUTS = new Timeouts(30L, true, 60L, true);

    /** What a user could make a reason or a log line say. */
    public static final String HOSTILE =
            "</script></pre></noscript><!--<script>document.title='ran'</script><img src=x.png>&amp; {{script}}";

    static {
        // Avro builds no record before the codec has told it to trust their classes.
        var unused = Codec.INCIDENTS;
    }

    private Examples() {}

    /** A batch step that outlived its cancel by 90 s and drained its node, which is still out. */
    public static Incident hang(String node, long job, Instant killed) {
        Instant gaveUp = killed.plusSeconds(90);
        List<TimelineEntry> timeline = new ArrayList<>();
        timeline.add(line(killed, node, "*** JOB " + job + " ON " + node + " CANCELLED ***"));
        for (int i = 0; i < 15; i++) {
            timeline.add(line(killed.plusSeconds(30 + i), node, "Sent SIGKILL signal to StepId=" + job + ".batch"));
        }
        timeline.add(line(gaveUp, node, "*** JOB " + job + " STEPD TERMINATED ON " + node + " ***"));
        return concluded(base("hang-" + node + "-" + job, IncidentKind.unkillable_step, node, killed)
                .setSummary(node + " drained: the batch step of job " + job + " outlived its cancel by 90 s")
                .setConfidence(Confidence.confirmed)
                .setLastEvidenceAt(gaveUp)
                .setJob(job(job))
                .setTrigger(new Trigger(TriggerKind.cancel, killed, 1001L, null))
                .setSteps(List.of(new KillSequence("batch", node, killed, killed.plusSeconds(30), 15, gaveUp, gaveUp)))
                .setOutage(outage(node, "Kill task failed", ReasonClass.kill_failed, gaveUp, null))
                .setHints(
                        List.of(new Hint(Cause.task_survived_sigkill, "the verdict came 90 s after the cancel", null)))
                .setActions(List.of(new Action(
                        ActionKind.resume,
                        "Resume it once the process is gone",
                        List.of("scontrol", "update", "NodeName=" + node, "State=RESUME"),
                        List.of("ssh", node, "ps -eo stat,pid | grep ^D"))))
                .setTimeline(timeline)
                .setTimeouts(DEFAULT_TIMEOUTS)
                .setResume(new Resume(true, List.of(), List.of("It was in service before.")))
                .build());
    }

    /** A drain for this reason; with no end it is open. */
    public static Incident drain(String node, String reason, Instant start, Instant end) {
        return concluded(base("drain-" + node + "-" + start, IncidentKind.node_outage, node, start)
                .setSummary(node + " drained: " + reason)
                .setStatus(end == null ? Status.open : Status.resolved)
                .setEndedAt(end)
                .setLastEvidenceAt(end == null ? start : end)
                .setOutage(outage(node, reason, ReasonClass.other, start, end))
                .setTimeline(List.of(new TimelineEntry(start, "slurmctld", null, "reason set to: " + reason)))
                .setResume(refusal(ResumeCode.cause))
                .build());
    }

    /** So many hangs within a minute, and last of all their storm. */
    public static List<Incident> storm(int nodes) {
        List<Incident> all = new ArrayList<>();
        for (int i = 1; i <= nodes; i++) {
            Incident member = hang("n" + i, 7000 + i, KILLED.plusMillis(60_000L * i / nodes));
            member.setStormId("storm-1");
            member.setResume(refusal(ResumeCode.storm));
            all.add(member);
        }
        all.add(base("storm-1", IncidentKind.storm, "n1", KILLED)
                .setSummary("Steps would not die on " + nodes + " nodes")
                .setSeverity(Severity.critical)
                .setNodeCount(nodes)
                .setHostlist("n[1-" + nodes + "]")
                .setScope(Scope.one_user)
                .setMembers(new Members(nodes, nodes, nodes, 1, null, List.of()))
                .build());
        return all;
    }

    /** A cancelled job whose batch step took so long to end. */
    public static KillRecord cleanKill(long job, Duration took) {
        return KillRecord.newBuilder()
                .setId("kill-" + job)
                .setStatus(Status.resolved)
                .setCluster("lab")
                .setJob(job(job))
                .setTrigger(new Trigger(TriggerKind.cancel, KILLED, 1001L, null))
                .setSummary("Job " + job + " was cancelled")
                .setSequences(List.of(new KillSequence("batch", "cn01", KILLED, null, null, null, KILLED.plus(took))))
                .setSequenceCount(1)
                .setTimeouts(DEFAULT_TIMEOUTS)
                .build();
    }

    /** A node that a fault of this class took out; with no end it is open. */
    public static Incident fault(String node, ReasonClass reasonClass, Instant start, Instant end) {
        Incident fault = drain(node, "it broke", start, end);
        fault.getOutage().setReasonClass(reasonClass);
        fault.setCurrent(null);
        return concluded(fault);
    }

    /** The incident after somebody, as in {@code held_by}, has come to hold its node. */
    public static Incident held(Incident incident, String by) {
        incident.getOutage().setHeldByAdmin(true);
        incident.setHeldBy(HeldBy.valueOf(by));
        incident.setResume(refusal(by.equals("unknown") ? ResumeCode.no_proof : ResumeCode.held));
        return incident;
    }

    /** The hang after its node has come back. */
    public static Incident returned(Incident hang, Instant back) {
        hang.setStatus(Status.resolved);
        hang.setEndedAt(back);
        hang.getOutage().setOpen(false);
        hang.getOutage().setEndedAt(back);
        return concluded(hang);
    }

    /** A drain for a GPU that ended these jobs of alice's, each after two hours on four nodes. */
    public static Incident gpuFault(String node, Instant start, Instant end, long... jobs) {
        Incident fault = fault(node, ReasonClass.health_check, start, end);
        fault.setPart(Part.gpu);
        fault.setDevice("0000:9a:00");
        fault.setSerial("1324");
        fault.setVictims(LongStream.of(jobs)
                .mapToObj(id -> new Victim(
                        new Job(
                                id,
                                Long.toString(id),
                                1001L,
                                null,
                                start.minus(Duration.ofHours(2)),
                                "alice",
                                null,
                                "llama-7b"),
                        start,
                        Harm.failed,
                        false,
                        4,
                        null,
                        false))
                .toList());
        fault.setVictimCount(jobs.length);
        fault.setVictimNodeHours(8.0 * jobs.length);
        return fault;
    }

    /** A node that is broken and still in service. */
    public static Incident broken(String node, Instant start) {
        return concluded(base("fault-" + node, IncidentKind.node_fault, node, start)
                .setSummary(node + " has a failed GPU and still takes jobs")
                .setPart(Part.gpu)
                .setActions(List.of(new Action(
                        ActionKind.drain,
                        "Drain it",
                        List.of("scontrol", "update", "NodeName=" + node, "State=DRAIN", "Reason=GPU failed"),
                        List.of())))
                .build());
    }

    public static Resume refusal(ResumeCode code) {
        return new Resume(false, List.of(new Objection(code, "The rules object: " + code + ".")), List.of());
    }

    /** Fills in, after a test has changed the incident, what the engine would conclude from it alone. */
    public static Incident concluded(Incident incident) {
        Outage outage = incident.getOutage();
        if (outage == null || !outage.getOpen() || incident.getStatus() != Status.open) {
            incident.setResume(null);
            incident.setCurrent(null);
        } else if (incident.getCurrent() == null) {
            incident.setCurrent(new Current(
                    outage.getState(), outage.getReason(), null, outage.getStartedAt(), null, outage.getReasonClass()));
        }
        incident.setCountsAgainstNode(Incidents.isFault(incident) && incident.getStormId() == null);
        incident.setOverAt(Incidents.overAt(incident));
        incident.setLost(new LostTimeBooking().add(incident, true, null, null));
        return incident;
    }

    /** So many hours after {@link #KILLED}. */
    public static Instant hours(int hours) {
        return KILLED.plus(Duration.ofHours(hours));
    }

    /** The records as if from the logs of controller and nodes between these times. */
    public static ReadModel fromLogs(Instant first, Instant last, List<Incident> incidents, List<KillRecord> kills) {
        LoggedPeriod logged = new LoggedPeriod(50, first.toEpochMilli(), last.toEpochMilli());
        return from(new InputSummary(2, 100, logged, logged, List.of()))
                .with(incidents.stream().map(Examples::concluded).toList(), kills);
    }

    /** The same for logs that run for 10 hours from {@link #KILLED}. */
    public static ReadModel fromLogs(List<Incident> incidents) {
        return fromLogs(KILLED, hours(10), incidents, List.of());
    }

    /** An empty model. */
    public static ReadModel from(InputSummary input) {
        return new ReadModel(new FileSource(input), Times.UTC);
    }

    /** What the terminal is given, without colour. */
    public static String printed(Consumer<TerminalLayout> view) {
        StringWriter text = new StringWriter();
        view.accept(new TerminalLayout(new PrintWriter(text), false));
        return text.toString();
    }

    /** Serves the model on a free port of loopback. Times in parameters are in ISO 8601. */
    public static LiveServer serve(ReadModel model, Duration patience) {
        return serve(model, null, patience);
    }

    public static LiveServer serve(ReadModel model, String token, Duration patience) {
        return new LiveServer(
                model,
                new LiveOptions(
                        InetSocketAddress.createUnresolved("127.0.0.1", 0),
                        Set.of("coroner.example.org"),
                        token,
                        (parameter, text) -> Instant.parse(text),
                        patience));
    }

    public static TimelineEntry line(Instant at, String host, String text) {
        return new TimelineEntry(at, "slurmd", host, text);
    }

    private static Job job(long id) {
        return Job.newBuilder()
                .setId(id)
                .setDisplayId(Long.toString(id))
                .setUid(1001L)
                .build();
    }

    private static Outage outage(String node, String reason, ReasonClass reasonClass, Instant start, Instant end) {
        return new Outage(
                node + "@" + start, OutageState.drain, reason, reasonClass, start, end, null, end == null, false);
    }

    private static Incident.Builder base(String id, IncidentKind kind, String node, Instant start) {
        return Incident.newBuilder()
                .setId(id)
                .setKind(kind)
                .setStatus(Status.open)
                .setSeverity(Severity.warning)
                .setConfidence(Confidence.reported)
                .setCluster("lab")
                .setNodes(List.of(node))
                .setNodeCount(1)
                .setHostlist(node)
                .setStartedAt(start);
    }
}
