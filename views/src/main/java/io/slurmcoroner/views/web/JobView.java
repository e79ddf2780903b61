package io.slurmcoroner.views.web;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.text.ShellText;
import io.slurmcoroner.engine.why.AskedJob;
import io.slurmcoroner.engine.why.JobAnswer;
import io.slurmcoroner.engine.why.JobHistory;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.views.incident.LogRow;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.text.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the incidents tell of one job: the answer of {@code why}, and its runs for the time axis.
 *
 * @param command gives the same with the job's kill records, which the views do not hold
 */
public record JobView(
        String job, List<Paragraph> paragraphs, List<Run> runs, List<IncidentRow> incidents, String command) {

    record Paragraph(String heading, List<String> sentences, List<LogRow> lines) {}

    /** Times are milliseconds since 1970. */
    record Run(String cluster, String incident, long from, long to) {}

    /** @param incidents those that name the job, whole */
    static JobView of(String id, List<Incident> incidents, Coverage coverage, Times times) {
        AskedJob asked = AskedJob.parse(id);
        JobHistory history = JobHistory.gather(
                asked,
                wanted -> List.of(),
                wanted -> incidents.stream().filter(wanted).toList(),
                wanted -> List.of());
        List<Run> runs = new ArrayList<>();
        for (Incident incident : incidents) {
            if (incident.getJob() != null && asked.is(incident.getJob())) {
                add(runs, incident, incident.getJob(), incident.getStartedAt());
            }
            incident.getVictims().stream()
                    .filter(victim -> asked.is(victim.getJob()))
                    .forEach(victim -> add(runs, incident, victim.getJob(), victim.getEndedAt()));
        }
        return new JobView(
                asked.text(),
                JobAnswer.of(history, JobAnswer.Basis.TOPICS, times::full).paragraphs().stream()
                        .map(each ->
                                new Paragraph(each.heading(), each.sentences(), LogRow.fold(each.evidence(), times)))
                        .toList(),
                runs,
                incidents.stream()
                        .map(each -> IncidentRow.of(each, coverage, times))
                        .toList(),
                ShellText.join(List.of("coroner", "why", asked.text())));
    }

    private static void add(List<Run> runs, Incident incident, Job job, @Nullable Instant end) {
        if (end != null) {
            runs.add(new Run(
                    incident.getCluster(),
                    incident.getId(),
                    Times.earlier(requireNonNullElse(job.getStartedAt(), end), end)
                            .toEpochMilli(),
                    end.toEpochMilli()));
        }
    }
}
