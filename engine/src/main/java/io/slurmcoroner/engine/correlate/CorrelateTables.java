package io.slurmcoroner.engine.correlate;

import io.slurmcoroner.engine.format.PackedFacts;
import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.publish.Published;
import io.slurmcoroner.engine.publish.Publisher;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.pattern.Member;
import io.slurmcoroner.engine.rules.pattern.Series;
import io.slurmcoroner.engine.rules.pattern.Slot;
import io.slurmcoroner.engine.rules.snapshot.Said;
import io.slurmcoroner.engine.state.Alarms;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.Expiry;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.State;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.notes.OperatorNote;
import io.slurmcoroner.schemas.History;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.Status;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Everything that Correlate keeps for one cluster. Each comment gives a table's key. */
final class CorrelateTables {
    final String cluster;
    final Rules rules;
    final Expiry expiry;
    final Publisher publisher;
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

    /** Id. */
    final Table<IncidentRow> incidents;

    /** Node, time. */
    final Table<Said> nodeSnapshots;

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

    final Inheritance inheritance;

    private final State state;
    private final DirtyKeys dirty;

    /** An incident as it was last published. */
    record IncidentRow(Published published, boolean inStorm) {}

    CorrelateTables(String cluster, Rules rules, State state, DirtyKeys dirty, Publisher publisher) {
        this.cluster = cluster;
        this.rules = rules;
        this.state = state;
        this.dirty = dirty;
        this.publisher = publisher;
        expiry = new Expiry(state, rules.retention());
        inheritance = new Inheritance(state, cluster, rules);
        Table<Alarms.LogClock> clocks = state.table('c', cluster, Alarms.LogClock.class);
        Alarms alarms = new Alarms(state.table('A', cluster, Alarms.Alarm.class));
        clock = new ClusterClock("", clocks, alarms, expiry);
        snapshotClock = new ClusterClock("words", clocks, alarms, expiry);
        nodes = state.table('N', cluster, NodeAggregate.NodeRow.class);
        nodeLines = state.table('l', cluster, PackedFacts.Facts.class);
        starts = state.table('s', cluster, NodeStarts.Quarter.class);
        hangs = state.table('h', cluster, ToCorrelate.HangFound.class);
        hostMinutes = state.table('m', cluster, PackedFacts.Facts.class);
        hostNodes = state.table('o', cluster, NodeHosts.NamedNodes.class);
        spans = state.table('S', cluster, NodeSpan.class);
        offences = state.table('O', cluster, NodeHistory.Day.class);
        members = state.table('M', cluster, Member.class);
        slots = state.table('T', cluster, Slot.class);
        cancels = state.table('u', cluster, Series.Cancel.class);
        series = state.table('U', cluster, CancelAggregate.SeriesRow.class);
        incidents = state.table('I', cluster, IncidentRow.class);
        nodeSnapshots = state.table('W', cluster, Said.class);
        lastPolls = state.table('L', cluster, NodePolls.LastPoll.class);
        heard = state.table('F', cluster, NodePolls.Heard.class);
        pollHours = state.table('P', cluster, Polls.Hour.class);
        awaitingPoll = state.table('2', cluster, DirtyKeys.Dirty.class);
        reservationSnapshots = state.table('3', cluster, Said.class);
        reservationLines = state.table('4', cluster, Fact.class);
        reservations = state.table('5', cluster, ReservationAggregate.Filed.class);
        maintenance = state.table('6', cluster, ReservationAggregate.Windows.class);
        notes = state.table('7', cluster, OperatorNote.class);
        candidates = state.table('8', cluster, StormAggregate.Candidate.class);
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

    @Nullable
    Published lastPublished(String id) {
        IncidentRow row = incidents.get(Key.of(id));
        return row == null ? null : row.published();
    }

    void publish(Incident incident, Supplier<@Nullable History> history) {
        if (inheritance.isHistorical(incident)) {
            incident.setHistorical(true);
        }
        Published published = publisher.publish(lastPublished(incident.getId()), incident, history);
        incidents.update(
                Key.of(incident.getId()),
                new IncidentRow(published, incident.getStormId() != null),
                expiry.ofIncident(incident.getStatus() == Status.open));
    }

    void withdraw(String id, @Nullable String successor) {
        Published last = lastPublished(id);
        if (last != null && last.isStanding()) {
            incidents.put(Key.of(id), new IncidentRow(publisher.withdraw(last, successor), false), expiry.ofLine());
        }
    }
}
