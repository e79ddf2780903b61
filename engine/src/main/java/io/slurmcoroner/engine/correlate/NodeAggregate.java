package io.slurmcoroner.engine.correlate;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.hop.ToCorrelate;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.diagnosis.HostLines;
import io.slurmcoroner.engine.rules.hang.Hang;
import io.slurmcoroner.engine.rules.outage.Outages;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.engine.rules.victim.RunEnd;
import io.slurmcoroner.engine.rules.victim.Victims;
import io.slurmcoroner.engine.state.DirtyKeys;
import io.slurmcoroner.engine.state.Key;
import io.slurmcoroner.engine.state.Table;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Timing;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node. Its years are split by time: lines, starts and hangs are filed under their times, and an evaluation reads
 * them only from the first outage or hang that a change can touch.
 */
final class NodeAggregate {
    /**
     * What is remembered of a node between evaluations.
     *
     * @param busyUntil the end of its last outage or hang
     * @param alarmAt the controller's time at which it has asked to be woken
     * @param checkpoint for an outage with many lines, where its reading can go on
     */
    record NodeRow(long busyUntil, long alarmAt, Outages.@Nullable Checkpoint checkpoint) {
        static final NodeRow QUIET = new NodeRow(Long.MIN_VALUE, 0, null);
    }

    private final CorrelateTables tables;
    private final Rules rules;
    private final String node;
    private final Key key;

    NodeAggregate(CorrelateTables tables, String node) {
        this.tables = tables;
        this.node = node;
        rules = tables.rules;
        key = Key.of(node);
    }

    void add(Fact line) {
        if (line.is(Kind.NODE_EVENT)) {
            if (new NodeEvents(tables, node).add(line)) {
                changedAt(line.at() - rules.neighbour(), NodeSpan.margin(rules));
            }
        } else if (new NodeLines(tables, node).add(line.about(node))) {
            if (line.is(Kind.NODE_RESPONDING) && line.at() > row().busyUntil()) {
                // Every boot of a cloud node logs it.
                return;
            }
            boolean unsure = line.line().timing() == Timing.REPEATED_HOUR;
            changedAt(line.at(), unsure ? NodeSpan.widestMargin(rules) : NodeSpan.margin(rules));
        }
    }

    void add(Starts.Start start) {
        if (new NodeStarts(tables, node).add(start)) {
            NodeRow row = row();
            if (start.at() <= row.busyUntil()) {
                changedAt(start.at(), 0);
            }
        }
    }

    void add(ToCorrelate.HangFound found) {
        Hang.Place place = found.place();
        // Its evaluation knows whether it is open, and so sets the expiry.
        tables.hangs.grow(keyOf(place), found, tables.expiry.ofIncident(false));
        NodeHosts.link(tables, found.hang());
        Fact start = found.hang().job().start();
        if (start != null
                && start.is(Kind.JOB_STARTED)
                && (start.message().nodes() == null
                        || HostList.contains(start.message().nodes(), node))) {
            // It proves that the node was in service, and after a long run it has expired here.
            add(Starts.Start.of(start));
        }
        tables.markNode(node, place.from() - NodeSpan.widestMargin(rules));
    }

    void remove(Hang.Place place) {
        tables.hangs.delete(keyOf(place));
        tables.markNode(node, place.from() - NodeSpan.widestMargin(rules));
    }

    void add(ToCorrelate.EndedWell ended) {
        if (new NodeGoodEnds(tables, node, null).file(ended) && (ended.gone() || ended.at() <= row().busyUntil())) {
            tables.markNode(node, ended.at());
        }
    }

    void add(ToCorrelate.RunEnded ended) {
        RunEnd end = ended.end();
        Key own = key.and(end.at()).and(end.jobId());
        RunEnd known = tables.runEnds.get(own);
        // Once its job's lines have expired, one file that is shipped again tells less than all of them did.
        if (!end.equals(known) && (known == null || ended.revises() || !end.tellsLessThan(known))) {
            tables.runEnds.grow(own, end, tables.expiry.ofLine());
            runEndChanged(end.at(), end.isQuickFailure());
        }
    }

    void remove(ToCorrelate.RunEndGone gone) {
        tables.runEnds.delete(key.and(gone.at()).and(gone.job()));
        runEndChanged(gone.at(), false);
    }

    /** Nothing is joined unless the node has had a fault, or may be a black hole. */
    private void runEndChanged(long at, boolean quickFailure) {
        long from = at - Victims.OUT_WITHIN - Victims.KERNEL_WITHIN;
        boolean nearFault = from <= row().busyUntil();
        if (quickFailure) {
            // A broken script or a black hole fails thousands of jobs in a few seconds.
            tables.dirty()
                    .markForLater(
                            tables.id(DirtyKeys.Subject.NODE, node, 0),
                            nearFault ? from : at,
                            tables.time() + Math.min(rules.pacing().stormInterval(), 2000));
        } else if (nearFault) {
            tables.markNode(node, from);
        }
    }

    void hostChanged(ToCorrelate.HostMinute minute) {
        long from = HostLines.minuteOf(minute.lines().get(0).at()) - rules.kernelAfter();
        if (from <= row().busyUntil()) {
            tables.markNode(node, from);
        }
    }

    /** A snapshot or a note has changed. Unless it can open an incident, it matters only to those that there are. */
    void snapshotChanged(long from, boolean always) {
        if (always || from - NodeSpan.margin(rules) <= row().busyUntil()) {
            changedAt(from - rules.neighbour(), NodeSpan.margin(rules));
        }
    }

    void windowChanged(long from) {
        if (from <= row().busyUntil()) {
            tables.markNode(node, from);
        }
    }

    boolean hasHadIncident() {
        return row().busyUntil() > Long.MIN_VALUE;
    }

    boolean hasOpenIncident() {
        return row().busyUntil() == NodeSpan.OPEN;
    }

    private void changedAt(long time, long reach) {
        NodeRow row = row();
        if (row.checkpoint() != null
                && time - rules.neighbour() <= row.checkpoint().at()) {
            tables.nodes.put(key, new NodeRow(row.busyUntil(), row.alarmAt(), null), Table.FOR_EVER);
        }
        tables.markNode(node, time - reach);
    }

    /** Works out what has changed from this time on, and lists it for the storms. */
    NodeIncidents evaluate(long changedFrom) {
        NodeRow row = row();
        long from = NodeTrouble.firstTouchedBy(tables, node, Math.max(changedFrom, 0));
        NodeStretch read = new NodeStretch(tables, node, from, row.checkpoint());
        NodeRetention retention = new NodeRetention(tables);
        NodeTrouble trouble = new NodeTrouble(tables, node, read, retention);
        NodeEvaluation result = NodeEvaluation.of(tables, node, read, trouble, retention);

        long alarmAt = row.alarmAt() > tables.clock.time() ? row.alarmAt() : Long.MAX_VALUE;
        if (result.wakeAt() < alarmAt) {
            alarmAt = result.wakeAt();
            tables.clock.wakeAt(alarmAt, tables.id(DirtyKeys.Subject.NODE, node, 0));
        }
        if (result.planChangesAt() < Long.MAX_VALUE) {
            Stream.of(tables.clock, tables.snapshotClock)
                    .forEach(clock -> clock.wakeAt(result.planChangesAt(), tables.id(DirtyKeys.Subject.NODE, node, 0)));
        }
        read.context.awaitPolls();
        trouble.goodEnds.await();
        retention.apply(read, trouble, result.openFrom());
        NodeIncidents incidents = NodeIncidents.list(tables, node, result);
        long busyUntil = result.busyUntil(row.busyUntil());
        if (busyUntil > Long.MIN_VALUE || !row.equals(NodeRow.QUIET)) {
            tables.nodes.update(
                    key,
                    new NodeRow(busyUntil, alarmAt, read.outages.checkpoint()),
                    tables.expiry.ofIncident(busyUntil == NodeSpan.OPEN));
        }
        return incidents;
    }

    private NodeRow row() {
        return requireNonNullElse(tables.nodes.get(key), NodeRow.QUIET);
    }

    private Key keyOf(Hang.Place place) {
        return key.and(place.lastSign()).and(place.id());
    }
}
