package io.slurmcoroner.views.web;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.why.AskedJob;
import io.slurmcoroner.engine.why.JobAnswer;
import io.slurmcoroner.engine.why.JobHistory;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.views.incident.LogRow;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.NodeId;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.StoredIncident;
import io.slurmcoroner.views.model.TimeRange;
import io.slurmcoroner.views.text.Times;
import io.slurmcoroner.views.why.WhyText;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One job: the answer of {@code why} on the topics, and its runs beside the faults of its nodes.
 *
 * @param faults of its nodes, around its runs
 * @param allNodes whether a record tells on which nodes it ran; else only those of its incidents are known
 */
public record JobView(
        String job,
        List<String> before,
        List<Paragraph> paragraphs,
        List<String> after,
        @Nullable String command,
        List<Run> runs,
        List<ChartItem> faults,
        boolean allNodes,
        List<IncidentRow> incidents) {
    private static final int MOST_SHOWN = 50;
    private static final Duration AROUND = Duration.ofMinutes(15);

    record Paragraph(String heading, List<String> sentences, List<LogRow> lines) {}

    /** Times are milliseconds since 1970. */
    record Run(String cluster, String job, long from, long to) {}

    /** @param among the incidents in which to look for it */
    static JobView of(String id, List<StoredIncident> among, ReadModel model, Coverage coverage) {
        AskedJob asked = AskedJob.parse(id);
        Times times = model.times();
        JobHistory history = JobHistory.gather(
                asked,
                model.jobs().killsOf().apply(asked),
                wanted -> among.stream()
                        .filter(each -> wanted.test(each.outline()))
                        .map(StoredIncident::whole)
                        .toList(),
                model.jobs().refusals());
        JobAnswer answer = JobAnswer.of(history, JobAnswer.Basis.TOPICS, times::full);
        List<Incident> own = among.stream()
                .map(StoredIncident::outline)
                .filter(each ->
                        NodeId.of(each) != null && RecordFilter.jobsOf(each).anyMatch(asked::is))
                .limit(MOST_SHOWN)
                .toList();
        List<KillRecord> kills = history.kills().stream()
                .filter(kill -> !kill.getPending())
                .limit(MOST_SHOWN)
                .toList();
        List<Run> runs = runs(asked, own, kills);
        Function<Incident, IncidentRow> row = each -> IncidentRow.of(each, coverage, times);
        return new JobView(
                asked.text(),
                answer.before(),
                answer.paragraphs().stream()
                        .map(each -> new Paragraph(
                                WhyText.heading(each, answer), each.sentences(), LogRow.fold(each.evidence(), times)))
                        .toList(),
                answer.after(),
                answer.command(),
                runs,
                nodes(own, kills)
                        .flatMap(node -> model.incidents().of(node).stream())
                        .filter(each ->
                                runs.stream().anyMatch(run -> around(run).overlaps(each)))
                        .limit(MOST_SHOWN)
                        .map(row)
                        .map(ChartItem::of)
                        .toList(),
                !kills.isEmpty() && kills.stream().allMatch(kill -> kill.getHostlist() != null),
                own.stream().map(row).toList());
    }

    private static TimeRange around(Run run) {
        return new TimeRange(
                Instant.ofEpochMilli(run.from).minus(AROUND),
                Instant.ofEpochMilli(run.to).plus(AROUND));
    }

    /** Those that its incidents name come first. */
    private static Stream<NodeId> nodes(List<Incident> own, List<KillRecord> kills) {
        return Stream.concat(
                        own.stream().map(NodeId::of).filter(Objects::nonNull),
                        kills.stream()
                                .flatMap(kill ->
                                        RecordFilter.nodesOf(kill).map(name -> new NodeId(kill.getCluster(), name))))
                .distinct();
    }

    private static List<Run> runs(AskedJob asked, List<Incident> own, List<KillRecord> kills) {
        Set<Run> runs = new LinkedHashSet<>();
        kills.forEach(kill ->
                add(runs, kill.getCluster(), kill.getJob(), kill.getTrigger().getAt()));
        for (Incident incident : own) {
            if (kills.isEmpty() && incident.getJob() != null && asked.is(incident.getJob())) {
                add(runs, incident.getCluster(), incident.getJob(), incident.getStartedAt());
            }
            incident.getVictims().stream()
                    .filter(victim -> asked.is(victim.getJob()))
                    .forEach(victim -> add(runs, incident.getCluster(), victim.getJob(), victim.getEndedAt()));
        }
        return runs.stream().limit(MOST_SHOWN).toList();
    }

    private static void add(Set<Run> runs, String cluster, Job job, @Nullable Instant end) {
        if (end != null) {
            Instant start = Times.earlier(requireNonNullElse(job.getStartedAt(), end), end);
            runs.add(new Run(cluster, job.getDisplayId(), start.toEpochMilli(), end.toEpochMilli()));
        }
    }
}
