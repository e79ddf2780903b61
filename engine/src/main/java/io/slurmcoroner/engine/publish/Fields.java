package io.slurmcoroner.engine.publish;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.engine.rules.kill.KillCause;
import io.slurmcoroner.engine.rules.outage.EventRows;
import io.slurmcoroner.engine.rules.outage.NodeSnapshots;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Line;
import io.slurmcoroner.input.facts.Timing;
import io.slurmcoroner.schemas.Codec;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.Current;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillSequence;
import io.slurmcoroner.schemas.ReasonClass;
import io.slurmcoroner.schemas.Severity;
import io.slurmcoroner.schemas.Status;
import io.slurmcoroner.schemas.TimelineEntry;
import io.slurmcoroner.schemas.Timeouts;
import io.slurmcoroner.schemas.Trigger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The fields that several public records share, and the bounds on their lists. */
final class Fields {
    // With these a record stays under 256 KiB even if JSON has to escape every character.
    private static final int MAX_TIMELINE_LINES = 80;
    private static final int MAX_TIMELINE_CHARS = 16_000;
    private static final int MAX_NODE_CHARS = 70_000;
    private static final int MAX_HOSTLIST_CHARS = 20_000;

    /** Asking the codec also has it vouch for the generated classes, without which Avro refuses to build one. */
    private static final String INCIDENT_FORMAT = formatOf(Codec.INCIDENTS);

    private Fields() {}

    static Incident incident(String id, IncidentKind kind, String cluster, boolean open, List<String> nodes) {
        Incident incident = Incident.newBuilder()
                .setFormat(INCIDENT_FORMAT)
                .setId(id)
                .setKind(kind)
                .setCluster(cluster)
                .setStatus(open ? Status.open : Status.resolved)
                .setSeverity(Severity.warning)
                .setConfidence(Confidence.reported)
                .setSummary("")
                .setTruncated(new ArrayList<>())
                .setSteps(List.of())
                .setHints(List.of())
                .setActions(List.of())
                .setProcesses(List.of())
                .setNotes(List.of())
                .setExplanations(List.of())
                .setNearby(List.of())
                .setPlannedTimes(List.of())
                .setLost(List.of())
                .setVictims(List.of())
                .build();
        incident.setNodeCount(nodes.size());
        incident.setNodes(fitting(nodes, MAX_NODE_CHARS, "nodes", incident.getTruncated()));
        String hostlist = HostList.fold(nodes);
        incident.setHostlist(
                hostlist.length() <= MAX_HOSTLIST_CHARS
                        ? hostlist
                        : HostList.fold(fitting(nodes, MAX_HOSTLIST_CHARS, "hostlist", incident.getTruncated())));
        return incident;
    }

    static String formatOf(Codec<?> codec) {
        return codec.schema().getField("format").defaultVal().toString();
    }

    private static List<String> fitting(List<String> nodes, int chars, String name, List<String> truncated) {
        int count = 0;
        for (int used = 0; count < nodes.size() && used < chars; count++) {
            used += nodes.get(count).length() + "\"\",".length();
        }
        return capped(nodes, count, name, truncated);
    }

    static <T> List<T> capped(List<T> items, int most, String name, List<String> truncated) {
        if (items.size() <= most) {
            return items;
        }
        truncated.add(name);
        return items.subList(0, most);
    }

    /** Sets the timeline and all that follows from the lines; the start is a return's proof, if there is one. */
    static void evidence(Incident incident, List<Fact> lines, Starts.@Nullable Start start, long firstHeard) {
        Fact newest = newest(lines);
        boolean byStart = start != null && newest.timed() && start.at() > newest.at();
        incident.setLastEvidenceAt(
                byStart ? Instant.ofEpochMilli(requireNonNull(start).at()) : time(Evidence.last(lines, Fact::timed)));
        incident.setHistorical(
                byStart
                        ? requireNonNull(start).isHistorical(firstHeard)
                        : newestNews(incident, lines).line().isHistorical(firstHeard));
        incident.setApproximateTimes(
                lines.stream().anyMatch(fact -> !fact.timed() || fact.line().timing() == Timing.APPROXIMATE));
        incident.setTimeline(timeline(lines, incident.getTruncated()));
    }

    /** A snapshot that only bears out a backfilled outage, as a cluster's first poll does, must not make it page. */
    private static Fact newestNews(Incident incident, List<Fact> lines) {
        Fact logged = Evidence.last(lines, fact -> !fact.is(Kind.NODE_SNAPSHOT) || EventRows.isBeginning(fact));
        Current now = incident.getCurrent();
        if (logged == null || now == null) {
            return newest(lines);
        }
        boolean failedSince = now.getReasonClass() != ReasonClass.other
                && now.getSince() != null
                && now.getSince().toEpochMilli() > logged.at() + NodeSnapshots.SAME_EVENT;
        return failedSince || !logged.line().historical() ? newest(lines) : logged;
    }

    /** Old news that is still open is historical too, so that one field says that nobody is to be paged. */
    static void oldNews(Incident incident, boolean old) {
        incident.setOldNews(old);
        incident.setHistorical(incident.getHistorical() || (old && incident.getStatus() == Status.open));
    }

    static Fact newest(List<Fact> sorted) {
        return sorted.get(sorted.size() - 1);
    }

    /** Where lines must go, those in the middle do: the first tell the cause and the last the outcome. */
    static List<TimelineEntry> timeline(List<Fact> sorted, List<String> truncated) {
        List<TimelineEntry> entries =
                sorted.stream().map(Fields::entry).distinct().toList();
        int taken = 0;
        for (int chars = 0;
                taken < Math.min(entries.size(), MAX_TIMELINE_LINES) && chars < MAX_TIMELINE_CHARS;
                taken++) {
            chars += entries.get(taken % 2 == 0 ? taken / 2 : entries.size() - 1 - taken / 2)
                    .getLine()
                    .length();
        }
        if (taken == entries.size()) {
            return entries;
        }
        truncated.add("timeline");
        List<TimelineEntry> ends = new ArrayList<>(entries.subList(0, (taken + 1) / 2));
        ends.addAll(entries.subList(entries.size() - taken / 2, entries.size()));
        return ends;
    }

    private static TimelineEntry entry(Fact fact) {
        Line line = fact.line();
        String source = line.source().name().toLowerCase(Locale.ROOT);
        return new TimelineEntry(time(fact), source, line.host().isEmpty() ? null : line.host(), line.text());
    }

    static @Nullable Instant time(@Nullable Fact fact) {
        return fact == null || !fact.timed() ? null : Instant.ofEpochMilli(fact.at());
    }

    static Job job(JobRun run) {
        Details.Account account = Objects.requireNonNullElse(run.account(), new Details.Account(null, null, null));
        return new Job(
                run.id().id(),
                run.id().display(),
                run.uid(),
                run.partition(),
                time(run.start()),
                account.userName(),
                account.account(),
                account.jobName());
    }

    static Timeouts timeouts(Rules rules) {
        Rules.Timeouts taken = rules.timeouts();
        return new Timeouts(
                taken.killWait() / 1000, taken.killWaitAssumed(), taken.unkillable() / 1000, taken.unkillableAssumed());
    }

    static Trigger trigger(KillCause cause) {
        return new Trigger(cause.kind(), time(cause.line()), cause.requestedBy(), cause.detail());
    }

    static KillSequence sequence(Sequence sequence) {
        return new KillSequence(
                sequence.step(),
                sequence.node().isEmpty() ? null : sequence.node(),
                time(sequence.firstKill()),
                time(Evidence.first(sequence.lines(), Kind.SIGKILL_SENT)),
                sequence.hasSignalLines() ? sequence.sigkills() : null,
                time(sequence.verdict()),
                time(sequence.done()));
    }
}
