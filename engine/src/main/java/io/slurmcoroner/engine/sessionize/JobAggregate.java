package io.slurmcoroner.engine.sessionize;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.hop.JobProgress;
import io.slurmcoroner.engine.hop.RunMarks;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.hop.ToSessionize;
import io.slurmcoroner.engine.publish.KillRecords;
import io.slurmcoroner.engine.publish.Published;
import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.hang.Hangs;
import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.engine.rules.kill.Kill;
import io.slurmcoroner.engine.rules.kill.KillCause;
import io.slurmcoroner.engine.rules.kill.Remarks;
import io.slurmcoroner.engine.rules.kill.Requests;
import io.slurmcoroner.engine.rules.kill.Run;
import io.slurmcoroner.engine.rules.kill.Runs;
import io.slurmcoroner.engine.rules.pattern.Series;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.engine.rules.sequence.Sequences;
import io.slurmcoroner.engine.rules.victim.RunEnds;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.JobId;
import io.slurmcoroner.input.text.Text;
import io.slurmcoroner.schemas.KillRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One job id. Its lines are appended to its row as they came off the hop. Nearly every job is healthy, and is never
 * looked at again; only a hint at a kill has it evaluated, which publishes its kill records and hands its hangs on. A failed end is handed on too, as it may be a node's doing.
 */
final class JobAggregate {
    private static final int MOST_BYTES_IN_ROW = 16 << 10;
    /** Killed steps, each counted once for every node that it ran on. */
    private static final int MOST_PARTS = 200_000;

    /**
     * A job's row.
     *
     * @param split whether it has outgrown the row, and its lines stand in rows of their own
     * @param judged null while nothing hints at a kill
     * @param marks null in a row of 0.2.0
     * @param sentEnds whether Correlate has been told of a failed end
     */
    record JobRow(
            List<PackedFacts> lines,
            boolean split,
            JobProgress progress,
            @Nullable Judged judged,
            @Nullable RunMarks marks,
            boolean sentEnds) {
        static final JobRow EMPTY = new JobRow(List.of(), false, JobProgress.UNKNOWN, null, null, false);

        RunMarks knownMarks() {
            return requireNonNullElse(marks, RunMarks.NONE);
        }
    }

    /**
     * What its last evaluation has sent out.
     *
     * @param pastKills what was published for this job id before this row existed
     */
    record Judged(
            List<Published> kills,
            List<PastKills.PastKill> pastKills,
            List<Series.Cancel> cancels,
            boolean hung,
            boolean awaitsHosts) {}

    /** The time that a host's log is known to have reached, and the time that the job has asked to be told of. */
    record HostWait(long reached, long awaited) {}

    private final SessionizeTables tables;
    private final long job;
    private final Key key;
    private final JobRow row;
    private final long keptUntil;

    JobAggregate(SessionizeTables tables, long job) {
        this.tables = tables;
        this.job = job;
        key = Key.of(job);
        Table.Row<JobRow> stored = tables.jobs.row(key);
        row = stored == null ? JobRow.EMPTY : stored.value();
        keptUntil = stored == null ? 0 : stored.until();
    }

    /** Reads every row, so it is only for a change of Slurm's timeouts, and for its first names of users. */
    static void judgeAllAgain(SessionizeTables tables) {
        tables.jobs.scan(Key.NONE, Key.NONE, false, job -> {
            if (job.value().judged() != null || job.value().sentEnds()) {
                tables.mark(tables.job(job.key().lastNumber()));
            }
            return true;
        });
    }

    void add(ToSessionize.JobLines more) {
        JobProgress progress = row.progress().and(more.progress());
        Judged judged = row.judged() == null && more.hintAtKill()
                ? new Judged(List.of(), new PastKills(tables, job).all(), List.of(), false, false)
                : row.judged();
        long until = progress.isRunning() ? tables.expiry.ofRunningJob() : tables.expiry.ofLine();
        // Once it is judged, its evaluation sets the expiry.
        until = row.judged() == null ? until : Math.max(until, keptUntil);

        List<PackedFacts> lines = new ArrayList<>(row.lines().size() + 1);
        lines.addAll(row.lines());
        lines.add(more.lines());
        int bytes = 0;
        for (PackedFacts each : lines) {
            bytes += each.size();
        }
        boolean split = row.split() || bytes > MOST_BYTES_IN_ROW;
        boolean matters = !split || addToParts(unpack(lines), until) || !row.split();
        RunMarks marks = row.knownMarks().and(requireNonNullElse(more.marks(), RunMarks.NONE));
        new JobEnds(tables, job).sendGoodEnds(row.knownMarks(), marks);
        tables.jobs.put(
                key, new JobRow(split ? List.of() : lines, split, progress, judged, marks, row.sentEnds()), until);
        if ((judged != null || marks.failed()) && matters) {
            tables.mark(tables.job(job));
        }
    }

    /** Returns whether anything has changed that an evaluation reads. */
    private boolean addToParts(List<Fact> facts, long until) {
        boolean matters = false;
        for (Map.Entry<JobPart, List<Fact>> more :
                JobPart.sort(job, facts, tables.rules).entrySet()) {
            JobPart part = more.getKey();
            Key partKey = part.keyIn(job);
            PackedFacts read = tables.jobParts.get(partKey);
            boolean mayBeQuiet = read == null && part.type() == JobPart.Type.STEP;
            PackedFacts known = mayBeQuiet ? tables.quietSteps.get(partKey) : read;
            List<Fact> lines = known == null ? new ArrayList<>() : known.unpack();
            lines.addAll(more.getValue());
            PackedFacts packed = PackedFacts.of(part.bounded(lines));
            if (mayBeQuiet
                    && Evidence.first(
                                    lines,
                                    fact -> Kill.isHintedAtBy(fact)
                                            || fact.line().pid() != 0)
                            == null) {
                tables.quietSteps.put(partKey, packed, tables.expiry.ofLine());
            } else if (!packed.equals(read)) {
                tables.jobParts.grow(partKey, packed, until);
                matters = true;
            }
        }
        return matters;
    }

    void add(ToSessionize.HostReached reached) {
        Key ofHost = key.and(reached.origin());
        HostWait wait = tables.hostWaits.get(ofHost);
        if (wait != null && reached.at() > wait.reached()) {
            tables.hostWaits.grow(ofHost, new HostWait(reached.at(), wait.awaited()), keptUntil);
            if (row.judged() != null && row.judged().awaitsHosts()) {
                tables.mark(tables.job(job));
            }
        }
    }

    /** Returns the number of lines that it read. */
    int evaluate() {
        Judged before = row.judged();
        if (before == null && !row.knownMarks().failed()) {
            return 0;
        }
        List<Table.Row<PackedFacts>> parts = row.split() ? parts() : List.of();
        List<Fact> facts = unpack(row.split() ? Table.values(parts) : row.lines());
        Rules rules = new SlurmTimeouts(tables).rulesFor(facts);
        UserNames users = new UserNames(tables);
        JobEvidence evidence = new JobEvidence(job, facts, rules);
        JobId id = JobRun.idOf(job, evidence.lines());
        List<Sequence> sequences = before == null
                ? List.of()
                : evidence.sequences(origin -> waitFor(origin).reached());
        List<RunEnds.Logged> ends = new ArrayList<>();

        Ids ids = new Ids(tables.cluster);
        List<Kill> kills = new ArrayList<>();
        List<Hang> hangs = new ArrayList<>();
        boolean running = false;
        for (Run run : Runs.of(id, Evidence.sorted(evidence.lines(), evidence.grantedRequests(id)), sequences, rules)) {
            KillCause cause = KillCause.of(run, rules);
            Run named = users.named(run, cause);
            Remarks remarks = evidence.remarks().of(run);
            List<Hang> own = before == null ? List.of() : Hangs.in(named, cause, ids, rules);
            kills.addAll(before == null ? List.of() : Kill.in(named, cause, remarks, ids, rules));
            hangs.addAll(own);
            ends.add(JobEnds.logged(named, cause, !own.isEmpty(), remarks, row.knownMarks()));
            running = run.mayGoOn();
            users.await(run, cause, hangs.isEmpty() ? tables.expiry.ofLine() : tables.expiry.ofIncident(false));
        }

        long until = before == null ? keptUntil : expiry(!hangs.isEmpty(), running);
        boolean sentEnds = new JobEnds(tables, job).sendFailures(ends, evidence.lines(), row.sentEnds(), until);
        Judged judged = before == null ? null : sendOut(before, kills, hangs, sequences, until, rules);
        JobProgress progress = running || before == null ? row.progress() : ended(evidence.lines());
        tables.jobs.update(key, new JobRow(row.lines(), row.split(), progress, judged, row.marks(), sentEnds), until);
        parts.forEach(part -> tables.jobParts.keep(part, until));
        return facts.size();
    }

    /** A hang's lines stay for as long as its incident, and a running job's until it can have ended. */
    private long expiry(boolean hung, boolean running) {
        return hung ? tables.expiry.ofIncident(false) : running ? tables.expiry.ofRunningJob() : tables.expiry.ofLine();
    }

    private Judged sendOut(
            Judged before, List<Kill> kills, List<Hang> hangs, List<Sequence> sequences, long until, Rules rules) {
        List<Published> published = publish(kills, before, rules);
        if (before.hung() || !hangs.isEmpty()) {
            sendHangs(hangs, until);
        }
        return new Judged(
                published,
                before.pastKills(),
                sendCancels(kills, before),
                !hangs.isEmpty(),
                awaitHosts(sequences, until, rules));
    }

    private List<Table.Row<PackedFacts>> parts() {
        List<Table.Row<PackedFacts>> parts = new ArrayList<>();
        tables.jobParts.scan(key, key, false, part -> parts.add(part) && parts.size() <= MOST_PARTS);
        if (parts.size() > MOST_PARTS) {
            throw new IllegalStateException("it has over " + Text.count(MOST_PARTS, "killed step"));
        }
        return parts;
    }

    private static List<Fact> unpack(List<PackedFacts> packed) {
        List<Fact> facts = new ArrayList<>();
        packed.forEach(each -> facts.addAll(each.unpack()));
        return facts;
    }

    private List<Published> publish(List<Kill> kills, Judged before, Rules rules) {
        if (!tables.publisher.wantsKills()) {
            return List.of();
        }
        List<KillRecord> records = new ArrayList<>();
        for (Kill kill : new PastKills(tables, job).admit(kills, before.pastKills())) {
            records.add(KillRecords.of(tables.cluster, kill, tables.firstHeard.at(), rules));
        }
        return tables.publisher.replaceKills(before.kills(), records);
    }

    private void sendHangs(List<Hang> hangs, long until) {
        Map<String, ToCorrelate.HangFound> found = new LinkedHashMap<>();
        hangs.forEach(hang -> found.put(hang.id(), new ToCorrelate.HangFound(hang.place(tables.rules), hang)));
        for (Table.Row<ToCorrelate.HangFound> sent : tables.sentHangs.under(key)) {
            ToCorrelate.HangFound now = found.get(sent.value().hang().id());
            if (now == null || !now.place().equals(sent.value().place())) {
                tables.sentHangs.delete(sent.key());
                tables.send(new ToCorrelate.HangGone(sent.value().place()));
            }
        }
        found.forEach((id, hang) -> {
            if (tables.sentHangs.update(key.and(id), hang, until)) {
                tables.send(hang);
            }
        });
    }

    private List<Series.Cancel> sendCancels(List<Kill> kills, Judged before) {
        List<Series.Cancel> cancels = new ArrayList<>();
        kills.forEach(kill -> Series.Cancel.in(kill).ifPresent(cancels::add));
        for (Series.Cancel sent : before.cancels()) {
            if (!cancels.contains(sent)) {
                tables.send(new ToCorrelate.CancelGone(sent));
            }
        }
        for (Series.Cancel cancel : cancels) {
            if (!before.cancels().contains(cancel)) {
                tables.send(new ToCorrelate.CancelFound(cancel));
            }
        }
        return cancels;
    }

    /** Asks each host with a step that is not done to say when its log has passed that step's next deadline. */
    private boolean awaitHosts(List<Sequence> sequences, long until, Rules rules) {
        Map<String, Long> deadlines = new TreeMap<>();
        for (Sequence sequence : sequences) {
            Sequences.nextCheckpoint(sequence, rules)
                    .ifPresent(at -> deadlines.merge(sequence.origin(), at, Math::min));
            if (sequence.seenUntil() != 0) {
                tables.hostWaits.keep(tables.hostWaits.row(key.and(sequence.origin())), until);
            }
        }
        deadlines.forEach((origin, at) -> {
            HostWait wait = waitFor(origin);
            if (tables.hostWaits.update(key.and(origin), new HostWait(wait.reached(), at), until)) {
                tables.send(new ToSessionize.AwaitHost(origin, job, at));
            }
        });
        return !deadlines.isEmpty();
    }

    private HostWait waitFor(String origin) {
        return requireNonNullElse(tables.hostWaits.get(key.and(origin)), new HostWait(0, 0));
    }

    /** A killed job logs no exit, so its other names would otherwise be kept as if it ran. */
    private JobProgress ended(List<Fact> lines) {
        JobProgress ended = row.progress().ended();
        if (row.progress().isRunning()) {
            for (Fact fact : Evidence.all(lines, Requests::tellsNames)) {
                JobId named = requireNonNull(fact.message().job());
                Requests.sharedNames(named).forEach(name -> tables.send(new ToSessionize.NamedJob(name, named, ended)));
            }
        }
        return ended;
    }
}
