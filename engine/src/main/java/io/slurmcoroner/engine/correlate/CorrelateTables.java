package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.publish.Publisher;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.pattern.Member;
import io.slurmcoroner.engine.rules.pattern.Series;
import io.slurmcoroner.engine.rules.pattern.Slot;
import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.engine.rules.victim.RunEnd;
import io.slurmcoroner.engine.state.Alarms;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.Expiry;
import io.slurmcoroner.engine.state.FirstHeard;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.engine.state.TableName;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.notes.OperatorNote;

/** Everything that Correlate keeps for one cluster. Each comment gives a table's key. */
final class CorrelateTables {
    final String cluster;
    final Rules rules;
    final UnfiledRuns unfiled;
    final StormPast.Recent stormPasts;
    final Expiry expiry;

    final FirstHeard firstHeard;
    /** By the controller's lines. */
    final ClusterClock clock;

    /** By polls and notes. */
    final ClusterClock snapshotClock;

    final Polls polls = new Polls(this);

    /** Node. */
    final Table<NodeAggregate.NodeRow> nodes;
    /** Node, ten minutes. */
    final Table<PackedFacts.Facts> nodeLines;
    /** Node, quarter of an hour. */
    final Table<NodeStarts.Quarter> starts;
    /** Node, last sign, id. */
    final Table<ToCorrelate.HangFound> hangs;
    /** Origin, minute. */
    final Table<PackedFacts.Facts> hostMinutes;
    /** Origin. */
    final Table<NodeHosts.NamedNodes> hostNodes;
    /** Node, end, id. */
    final Table<NodeSpan> spans;
    /** Node, day. */
    final Table<NodeHistory.Day> offences;

    /** Family, time, id. */
    final Table<Member> members;
    /** Family, slot. */
    final Table<Slot> slots;

    /** Uid, time, job. */
    final Table<Series.Cancel> cancels;
    /** Uid, time. */
    final Table<CancelAggregate.SeriesRow> series;

    /** Node, time. */
    final Table<Said> nodeSnapshots;

    /** Node, time: when whole polls began and ceased to list it. */
    final Table<Said> listings;
    /** Node, start: the rows of accounting's events. */
    final Table<Fact> events;

    /** Series. */
    final Table<NodePolls.LastPoll> lastPolls;

    /** No key. */
    final Table<NodePolls.Heard> heard;

    /** Series, hour. */
    final Table<Polls.Hour> pollHours;

    /** Series, node or reservation. */
    final Table<DirtyKeys.Dirty> awaitingPoll;

    /** Name, time. */
    final Table<Said> reservationSnapshots;

    /** Name, time, hash. */
    final Table<Fact> reservationLines;

    /** Name. */
    final Table<ReservationAggregate.Filed> reservations;

    /** Node, reservation. */
    final Table<ReservationAggregate.Windows> maintenance;

    /** Subject, time, hash. */
    final Table<OperatorNote> notes;

    /** Family, slot. */
    final Table<StormAggregate.Candidate> candidates;

    /** Node, end, job. */
    final Table<RunEnd> runEnds;
    /** Node, five minutes. */
    final Table<NodeGoodEnds.Ends> goodEnds;
    /** Minute. */
    final Table<NodeGoodEnds.Minute> goodMinutes;
    /** No key. */
    final Table<NodeGoodEnds.Waiting> awaitingGoodEnd;
    /** Origin, minute: those of its lines that tell of a part's fault or of its end. */
    final Table<PackedFacts.Facts> faultLines;

    final VictimClaims victims;
    final Inheritance inheritance;
    final PublishedIncidents published;

    private final State state;
    private final DirtyKeys dirty;

    CorrelateTables(
            String cluster,
            Rules rules,
            State state,
            DirtyKeys dirty,
            Publisher publisher,
            UnfiledRuns unfiled,
            StormPast.Recent stormPasts) {
        this.stormPasts = stormPasts;
        this.unfiled = unfiled;
        this.cluster = cluster;
        this.rules = rules;
        this.state = state;
        this.dirty = dirty;

        expiry = new Expiry(state, rules.retention());
        firstHeard = new FirstHeard(state, cluster, expiry);
        inheritance = new Inheritance(state, cluster, rules);
        Table<Alarms.LogClock> clocks = state.table(TableName.CLUSTER_CLOCKS, cluster, Alarms.LogClock.class);
        Alarms alarms = new Alarms(state.table(TableName.ALARMS, cluster, Alarms.Alarm.class));
        clock = new ClusterClock("", clocks, alarms, expiry);
        snapshotClock = new ClusterClock("words", clocks, alarms, expiry);
        nodes = state.table(TableName.NODES, cluster, NodeAggregate.NodeRow.class);
        nodeLines = state.table(TableName.NODE_LINES, cluster, PackedFacts.Facts.class);
        starts = state.table(TableName.STARTS, cluster, NodeStarts.Quarter.class);
        hangs = state.table(TableName.HANGS, cluster, ToCorrelate.HangFound.class);
        hostMinutes = state.table(TableName.HOST_MINUTES, cluster, PackedFacts.Facts.class);
        hostNodes = state.table(TableName.HOST_NODES, cluster, NodeHosts.NamedNodes.class);
        spans = state.table(TableName.SPANS, cluster, NodeSpan.class);
        offences = state.table(TableName.OFFENCES, cluster, NodeHistory.Day.class);
        members = state.table(TableName.MEMBERS, cluster, Member.class);
        slots = state.table(TableName.SLOTS, cluster, Slot.class);
        cancels = state.table(TableName.CANCELS, cluster, Series.Cancel.class);
        series = state.table(TableName.SERIES, cluster, CancelAggregate.SeriesRow.class);
        published = new PublishedIncidents(state, cluster, expiry, publisher);
        nodeSnapshots = state.table(TableName.NODE_SNAPSHOTS, cluster, Said.class);
        listings = state.table(TableName.LISTINGS, cluster, Said.class);
        events = state.table(TableName.EVENTS, cluster, Fact.class);
        runEnds = state.table(TableName.RUN_ENDS, cluster, RunEnd.class);
        goodEnds = state.table(TableName.GOOD_ENDS, cluster, NodeGoodEnds.Ends.class);
        goodMinutes = state.table(TableName.GOOD_MINUTES, cluster, NodeGoodEnds.Minute.class);
        awaitingGoodEnd = state.table(TableName.AWAITING_GOOD_END, cluster, NodeGoodEnds.Waiting.class);
        faultLines = state.table(TableName.FAULT_LINES, cluster, PackedFacts.Facts.class);
        victims = new VictimClaims(state, cluster, expiry, this::markNode);
        lastPolls = state.table(TableName.LAST_POLLS, cluster, NodePolls.LastPoll.class);
        heard = state.table(TableName.HEARD, cluster, NodePolls.Heard.class);
        pollHours = state.table(TableName.POLL_HOURS, cluster, Polls.Hour.class);
        awaitingPoll = state.table(TableName.AWAITING_POLL, cluster, DirtyKeys.Dirty.class);
        reservationSnapshots = state.table(TableName.RESERVATION_SNAPSHOTS, cluster, Said.class);
        reservationLines = state.table(TableName.RESERVATION_LINES, cluster, Fact.class);
        reservations = state.table(TableName.RESERVATIONS, cluster, ReservationAggregate.Filed.class);
        maintenance = state.table(TableName.MAINTENANCE, cluster, ReservationAggregate.Windows.class);
        notes = state.table(TableName.NOTES, cluster, OperatorNote.class);
        candidates = state.table(TableName.CANDIDATES, cluster, StormAggregate.Candidate.class);
    }

    /** The wall clock. */
    long time() {
        return state.time();
    }

    /** The time of the cluster's latest evidence of any kind, by which planned work begins and ends. */
    long evidenceTime() {
        return Math.max(clock.time(), snapshotClock.time());
    }

    DirtyKeys.Id id(DirtyKeys.Subject subject, String name, long number) {
        return new DirtyKeys.Id(subject, cluster, name, number);
    }

    DirtyKeys dirty() {
        return dirty;
    }

    void markNode(String node, long from) {
        dirty.mark(id(DirtyKeys.Subject.NODE, node, 0), from);
    }
}
