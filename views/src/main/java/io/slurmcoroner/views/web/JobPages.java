package io.slurmcoroner.views.web;

import io.slurmcoroner.engine.explain.SlowCleanUps;
import io.slurmcoroner.schemas.IncidentKind;
import io.slurmcoroner.schemas.Job;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import io.slurmcoroner.views.model.Coverage;
import io.slurmcoroner.views.model.JobLookup;
import io.slurmcoroner.views.model.ReadModel;
import io.slurmcoroner.views.model.RecordFilter;
import io.slurmcoroner.views.model.StoredIncident;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The job pages of a saved page. The records are sorted by job first, so that each page costs only its own. */
final class JobPages {
    /** Keeps the page within what a browser opens at once. */
    private static final int TOLD = 2000;

    private static final Pattern ID = Pattern.compile("\\d{1,10}([_+]\\d{1,10})?");

    private JobPages() {}

    /** Of the first jobs that these incidents name. */
    static Stream<JobView> of(List<StoredIncident> listed, ReadModel model, Coverage coverage) {
        Map<String, List<StoredIncident>> byJob = new LinkedHashMap<>();
        listed.forEach(each -> jobs(each)
                .takeWhile(id -> byJob.size() < TOLD)
                .forEach(id -> byJob.computeIfAbsent(id, any -> new ArrayList<>())));
        if (byJob.isEmpty()) {
            return Stream.of();
        }
        List<StoredIncident> series = new ArrayList<>();
        for (StoredIncident each : model.incidents().newestFirst()) {
            jobs(each).map(byJob::get).filter(Objects::nonNull).forEach(its -> its.add(each));
            if (each.outline().getKind() == IncidentKind.repeated_kills) {
                series.add(each);
            }
        }
        List<KillRecord> read = model.jobs()
                .kills()
                .matching(kill -> byJob.containsKey(kill.getJob().getDisplayId()) || isSlow(kill));
        Map<String, List<KillRecord>> kills = read.stream()
                .collect(Collectors.groupingBy(kill -> kill.getJob().getDisplayId()));
        List<RefusedCancel> refusals = model.jobs().refusals().matching(any -> true);
        return byJob.entrySet().stream().map(job -> {
            List<KillRecord> own = kills.getOrDefault(job.getKey(), List.of());
            // The answer compares a slow clean-up with those of other jobs.
            JobLookup records = JobLookup.of(own.stream().anyMatch(JobPages::isSlow) ? read : own, refusals);
            List<StoredIncident> among = Stream.concat(job.getValue().stream(), series.stream())
                    .distinct()
                    .toList();
            return JobView.of(job.getKey(), among, model.withJobs(records), coverage);
        });
    }

    private static Stream<String> jobs(StoredIncident stored) {
        return RecordFilter.jobsOf(stored.outline())
                .map(Job::getDisplayId)
                .distinct()
                .filter(ID.asMatchPredicate());
    }

    private static boolean isSlow(KillRecord kill) {
        return SlowCleanUps.CleanUp.of(kill) != null;
    }
}
