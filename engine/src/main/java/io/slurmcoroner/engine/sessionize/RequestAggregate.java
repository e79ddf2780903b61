package io.slurmcoroner.engine.sessionize;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.hop.JobProgress;
import io.slurmcoroner.engine.hop.ToSessionize;
import io.slurmcoroner.engine.publish.KillRecords;
import io.slurmcoroner.engine.publish.Published;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.engine.rules.kill.Kill;
import io.slurmcoroner.engine.rules.kill.Requests;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.KillRecord;
import io.slurmcoroner.schemas.RefusedCancel;
import java.util.ArrayList;
import java.util.List;

/**
 * The cancel requests for one name: a job id, an array, one of its tasks, or a SLUID. It passes them on to the jobs
 * that answer to the name, and publishes those that were refused.
 */
final class RequestAggregate {
    private static final int JOBS_IN_ROW = 256;
    /** An empty row here says that a name has jobs at all, which spares the cancel of an ordinary job a scan. */
    private static final long ANY_JOBS = Long.MIN_VALUE;

    /**
     * A name's row.
     *
     * @param kills the record of an array task that was cancelled before it had an id of its own
     */
    record RequestRow(List<Fact> lines, List<Published> refusals, List<Published> kills) {
        static final RequestRow EMPTY = new RequestRow(List.of(), List.of(), List.of());
    }

    record NamedJobs(List<Named> jobs) {}

    record Named(JobId job, JobProgress progress) {}

    private final SessionizeTables tables;
    private final String name;

    RequestAggregate(SessionizeTables tables, String name) {
        this.tables = tables;
        this.name = name;
    }

    void add(Fact line) {
        RequestRow row = rowOf(name);
        List<Fact> lines = Requests.bounded(Evidence.sorted(row.lines(), List.of(line)));
        if (!lines.equals(row.lines())) {
            tables.requests.put(
                    Key.of(name), new RequestRow(lines, row.refusals(), row.kills()), tables.expiry.ofLine());
            tables.mark(tables.requestsOf(name));
            Requests.plainId(name)
                    .ifPresent(job -> new JobAggregate(tables, job).add(ToSessionize.JobLines.of(job, List.of(line))));
        }
    }

    void add(ToSessionize.NamedJob named) {
        JobId job = named.job();
        boolean sluid = name.equals(job.sluid());
        Key key = Key.of(name)
                .and(sluid ? ANY_JOBS : job.index() >= 0 ? job.index() / JOBS_IN_ROW : -1 - job.id() / JOBS_IN_ROW);
        List<Named> jobs = new ArrayList<>(jobsAt(key));
        int place = 0;
        while (place < jobs.size() && jobs.get(place).job().id() != job.id()) {
            place++;
        }
        if (place < jobs.size()) {
            jobs.set(
                    place,
                    new Named(jobs.get(place).job(), jobs.get(place).progress().and(named.progress())));
        } else {
            jobs.add(new Named(job, named.progress()));
            catchUp(job, sluid);
        }
        boolean running = jobs.stream().anyMatch(each -> each.progress().isRunning());
        tables.namedJobs.update(
                key, new NamedJobs(jobs), running ? tables.expiry.ofRunningJob() : tables.expiry.ofLine());
        if (!sluid) {
            tables.namedJobs.update(Key.of(name).and(ANY_JOBS), new NamedJobs(List.of()), tables.expiry.ofRunningJob());
        }
    }

    /** Gives a job the requests that came before it was known. */
    private void catchUp(JobId job, boolean sluid) {
        pass(rowOf(name).lines(), job);
        List<Fact> byIndex =
                sluid || job.index() < 0 ? List.of() : rowOf(job.display()).lines();
        if (!byIndex.isEmpty()) {
            tables.mark(tables.requestsOf(job.display()));
        }
    }

    /** Returns the number of jobs that answer to the name. */
    int evaluate() {
        RequestRow row = rowOf(name);
        List<JobId> jobs = jobs();
        Ids ids = new Ids(tables.cluster);
        // The name is the client's own text, and an id must be safe in a URL.
        List<RefusedCancel> refusals = Requests.refusals(row.lines(), tables.rules).stream()
                .map(refusal -> KillRecords.of(
                        tables.cluster,
                        ids.refusal(
                                Text.shorten(name, 40).replaceAll("[^A-Za-z0-9_+.]", "-"),
                                refusal.line().at()),
                        refusal))
                .toList();
        List<KillRecord> kills = jobs.isEmpty() ? killOfWaitingTask(row.lines(), ids) : List.of();

        jobs.forEach(job -> pass(row.lines(), job));
        RequestRow published = new RequestRow(
                row.lines(),
                tables.publisher.replaceRefusals(row.refusals(), refusals),
                tables.publisher.replaceKills(row.kills(), kills));
        if (!published.equals(row)) {
            tables.requests.put(Key.of(name), published, tables.expiry.ofLine());
        }
        return jobs.size();
    }

    private List<KillRecord> killOfWaitingTask(List<Fact> lines, Ids ids) {
        JobId task = Requests.memberIn(name);
        List<Fact> granted =
                task == null || task.family() != JobId.Family.ARRAY ? List.of() : Requests.granted(lines, tables.rules);
        if (task == null || granted.isEmpty()) {
            return List.of();
        }
        Fact request = granted.get(0);
        return List.of(KillRecords.of(
                tables.cluster,
                Kill.ofRequest(ids.kill(name, request.at()), JobRun.unknown(task), request),
                tables.firstHeard.at(),
                tables.rules));
    }

    private List<JobId> jobs() {
        JobId member = Requests.memberIn(name);
        List<Named> found = new ArrayList<>();
        if (member != null) {
            found.addAll(jobsAt(Key.of(Long.toString(member.parent())).and(member.index() / JOBS_IN_ROW)));
            found.removeIf(each -> !each.job().display().equals(name));
        } else if (tables.namedJobs.get(Key.of(name).and(ANY_JOBS)) != null) {
            tables.namedJobs
                    .under(Key.of(name))
                    .forEach(row -> found.addAll(row.value().jobs()));
        }
        return found.stream().map(Named::job).toList();
    }

    /** The job itself sets the answers against the requests, so a refusal that comes later need take nothing back. */
    private void pass(List<Fact> lines, JobId job) {
        if (!name.equals(Long.toString(job.id()))
                && Evidence.first(lines, line -> Requests.covers(line, job)) != null) {
            tables.send(ToSessionize.JobLines.of(job.id(), lines));
        }
    }

    private RequestRow rowOf(String requested) {
        return requireNonNullElse(tables.requests.get(Key.of(requested)), RequestRow.EMPTY);
    }

    private List<Named> jobsAt(Key key) {
        NamedJobs row = tables.namedJobs.get(key);
        return row == null ? List.of() : row.jobs();
    }
}
