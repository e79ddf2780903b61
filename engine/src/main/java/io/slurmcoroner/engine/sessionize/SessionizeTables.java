package io.slurmcoroner.engine.sessionize;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.hop.HopBatches;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.hop.ToSessionize;
import io.slurmcoroner.engine.publish.Publisher;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.state.Alarms;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.Expiry;
import io.slurmcoroner.engine.state.FirstHeard;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.engine.state.TableName;

/** Everything that one partition of Sessionize keeps for one cluster. Each comment gives a table's key. */
final class SessionizeTables {
    final String cluster;
    final Rules rules;
    final Expiry expiry;
    final Publisher publisher;
    final FirstHeard firstHeard;

    /** Job. */
    final Table<JobAggregate.JobRow> jobs;
    /** Job, part: the lines of a job that has outgrown its row. */
    final Table<PackedFacts> jobParts;
    /** Job, part: those of its steps in which nothing hints at a kill, which no evaluation reads. */
    final Table<PackedFacts> quietSteps;
    /** Job, origin. */
    final Table<JobAggregate.HostWait> hostWaits;
    /** Job, id. */
    final Table<ToCorrelate.HangFound> sentHangs;
    /** Job, end. */
    final Table<ToCorrelate.RunEnded> sentEnds;
    /** A stretch of job ids. */
    final Table<PastKills.Stretch> pastKills;

    /** Name. */
    final Table<RequestAggregate.RequestRow> requests;
    /** Name, a stretch of its members. */
    final Table<RequestAggregate.NamedJobs> namedJobs;

    /** Group of hosts. */
    final Table<HostAggregate.Clocks> hostClocks;
    /** Origin, pid. */
    final Table<PackedFacts.Facts> pidLines;
    /** Origin, minute. */
    final Table<PackedFacts.Facts> hostMinutes;

    /** No key. */
    final Table<SlurmTimeouts.AllStated> timeouts;

    /** "uid" or "job", and its number. */
    final Table<UserNames.Named> names;

    /** No key. */
    final Table<UserNames.LastList> lastUsers;

    /** Uid with no name, job. */
    final Table<UserNames.Mention> mentions;

    final Alarms alarms;

    private final DirtyKeys dirty;
    private final HopBatches hops;

    SessionizeTables(String cluster, Rules rules, State state, DirtyKeys dirty, HopBatches hops, Publisher publisher) {
        this.cluster = cluster;
        this.rules = rules;
        this.dirty = dirty;
        this.hops = hops;
        this.publisher = publisher;
        expiry = new Expiry(state, rules.retention());
        firstHeard = new FirstHeard(state, cluster, expiry);
        jobs = state.table(TableName.JOBS, cluster, JobAggregate.JobRow.class);
        jobParts = state.table(TableName.JOB_PARTS, cluster, PackedFacts.class);
        quietSteps = state.table(TableName.QUIET_STEPS, cluster, PackedFacts.class);
        hostWaits = state.table(TableName.HOST_WAITS, cluster, JobAggregate.HostWait.class);
        sentHangs = state.table(TableName.SENT_HANGS, cluster, ToCorrelate.HangFound.class);
        sentEnds = state.table(TableName.SENT_ENDS, cluster, ToCorrelate.RunEnded.class);
        pastKills = state.table(TableName.PAST_KILLS, cluster, PastKills.Stretch.class);
        requests = state.table(TableName.REQUESTS, cluster, RequestAggregate.RequestRow.class);
        namedJobs = state.table(TableName.NAMED_JOBS, cluster, RequestAggregate.NamedJobs.class);
        hostClocks = state.table(TableName.HOST_CLOCKS, cluster, HostAggregate.Clocks.class);
        pidLines = state.table(TableName.PID_LINES, cluster, PackedFacts.Facts.class);
        hostMinutes = state.table(TableName.HOST_MINUTES, cluster, PackedFacts.Facts.class);
        timeouts = state.table(TableName.TIMEOUTS, cluster, SlurmTimeouts.AllStated.class);
        names = state.table(TableName.USER_NAMES, cluster, UserNames.Named.class);
        lastUsers = state.table(TableName.LAST_USERS, cluster, UserNames.LastList.class);
        mentions = state.table(TableName.MENTIONS, cluster, UserNames.Mention.class);
        alarms = new Alarms(state.table(TableName.ALARMS, cluster, Alarms.Alarm.class));
    }

    DirtyKeys.Id job(long job) {
        return new DirtyKeys.Id(DirtyKeys.Subject.JOB, cluster, "", job);
    }

    DirtyKeys.Id requestsOf(String name) {
        return new DirtyKeys.Id(DirtyKeys.Subject.REQUESTS, cluster, name, 0);
    }

    void mark(DirtyKeys.Id id) {
        dirty.mark(id, Long.MIN_VALUE);
    }

    void send(ToSessionize item) {
        hops.add(cluster, item);
    }

    void send(ToCorrelate item) {
        hops.add(cluster, item);
    }
}
