package io.slurmcoroner.engine.rules.outage;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Ids;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks a node's lines and Slurm's snapshots in time order, and keeps the outage that is open. */
final class OutageReader {
    private static final int MANY_LINES = 30;

    private final String node;
    private final List<Fact> lines;
    private final NodeSnapshots snapshots;
    private final Starts starts;
    private final Ids ids;
    private final Rules rules;
    private final List<NodeOutage> outages = new ArrayList<>();
    private final List<Fact> returns = new ArrayList<>();
    private final List<Fact> saidFailures = new ArrayList<>();
    private @Nullable OpenOutage open;
    private @Nullable Fact rebootRequest;

    OutageReader(String node, List<Fact> logged, NodeSnapshots snapshots, Starts starts, Ids ids, Rules rules) {
        this.node = node;
        lines = snapshots.among(logged);
        this.snapshots = snapshots;
        this.starts = starts;
        this.ids = ids;
        this.rules = rules;
    }

    Outages read(Outages.Stretch stretch) {
        long from = stretch.from();
        Outages.Checkpoint resume = stretch.resume();
        Outages.Checkpoint checkpoint = null;
        int linesWhileOut = 0;
        for (int i = 0; i < lines.size(); i++) {
            Fact fact = lines.get(i);
            if (open != null
                    && resume != null
                    && open.opener.equals(resume.outage().opener())) {
                open = new OpenOutage(resume.outage(), rules);
                rebootRequest = resume.outage().course().rebootRequest();
                from = resume.at();
                linesWhileOut = MANY_LINES;
                checkpoint = resume;
                resume = null;
            }
            if (fact.at() < from) {
                continue;
            }
            linesWhileOut = open == null ? 0 : linesWhileOut + 1;
            if (open != null
                    && linesWhileOut > MANY_LINES
                    && fact.at() >= stretch.pauseAt()
                    && stretch.pauseAt() > from
                    && lines.get(i - 1).at() < stretch.pauseAt()) {
                checkpoint = new Outages.Checkpoint(stretch.pauseAt(), open.toOutage("", null, null, rebootRequest));
            }
            closeIfOverBefore(fact.at());
            Details.NodeState snapshot = SnapshotFacts.stateOf(fact);
            if (snapshot != null) {
                readSnapshot(fact, snapshot);
            } else if (!fact.is(Kind.INCIDENT_CLOSED)) {
                readLine(i);
            } else if (open != null && snapshots.closes().ends(fact, open.opener, open.reasonClass())) {
                close(fact, null);
            }
        }
        closeIfOverBefore(Long.MAX_VALUE);
        boolean goesOn = open != null
                && checkpoint != null
                && open.opener.equals(checkpoint.outage().opener());
        close(null, null);
        return new Outages(outages, returns, saidFailures, goesOn ? checkpoint : null);
    }

    private void readSnapshot(Fact fact, Details.NodeState snapshot) {
        OutageState state = NodeStates.takenOut(fact);
        if (state == null) {
            if (open != null) {
                returns.add(fact);
                close(fact, null);
            }
            if (!snapshot.rebooting() && rebootRequest != null && fact.at() > rebootRequest.at() + rules.neighbour()) {
                rebootRequest = null;
            }
            return;
        }
        if (open == null) {
            open = open(state, fact, Reason.of(fact, rules));
        }
        boolean news =
                EventRows.isBeginning(fact) ? open.accounted(fact, snapshot) : open.said(open.asSeen(fact), snapshot);
        if (news && fact.isKillFailure()) {
            saidFailures.add(open.asSeen(fact));
        }
    }

    private void readLine(int index) {
        Fact fact = lines.get(index);
        OutageState state = NodeStates.takenOut(fact);
        if (state != null) {
            takeOut(index, state);
        }
        if (open != null) {
            open.noteContact(fact);
            // The reminders that a lost node is still lost are no evidence.
            if (!fact.is(Kind.NODES_NOT_RESPONDING)
                    && !fact.is(Kind.NODE_RESPONDING)
                    && !fact.is(Kind.NODES_DOWN_AT_START)) {
                open.add(fact);
            }
            Reason reason = state != null || fact.is(Kind.NODE_REASON_SET) ? Reason.of(fact, rules) : null;
            if (reason != null) {
                open.reasonGiven(reason);
            }
            // Either line of an update can come alone, and only a kill failure's are known to be slurmstepd's.
            if (fact.is(Kind.NODE_STATE_SET)
                    && state != null
                    && Evidence.first(neighbours(index), Fact::isKillFailure) == null) {
                open.hold(Holder.ADMINISTRATOR);
            }
        }
        if (fact.is(Kind.NODES_REBOOT_QUEUED)) {
            rebootRequest = fact;
            if (open != null) {
                open.rebootRequested(fact.at());
            }
        } else if (isReturn(fact)) {
            returns.add(fact);
            close(fact, null);
            rebootRequest = null;
        } else if (fact.is(Kind.NODE_RETURNED) && open != null && fact.canEnd(open.lastOut())) {
            rebootRequest = null;
        }
    }

    private void takeOut(int index, OutageState state) {
        Fact fact = lines.get(index);
        if (open == null) {
            List<Fact> neighbours = neighbours(index);
            Reason reason = fact.is(Kind.NODES_DOWN_AT_START) ? null : reasonFor(fact, neighbours);
            if (isRoutine(fact, reason, neighbours)) {
                return;
            }
            open = open(state, fact, reason);
        }
        open.forgetReturn();
        open.takenOut(state, fact);
    }

    private OpenOutage open(OutageState state, Fact opener, @Nullable Reason reason) {
        Fact last = snapshots.before(opener.at());
        Details.NodeState snapshot = last == null ? null : SnapshotFacts.stateOf(last);
        boolean pending = (rebootRequest != null && rebootRequest.at() >= opener.at() - Outages.REBOOT_PENDING)
                || (snapshot != null
                        && snapshot.rebooting()
                        && (returns.isEmpty()
                                || returns.get(returns.size() - 1).at()
                                        <= requireNonNull(last).at()));
        return new OpenOutage(state, opener, reason, pending, rules);
    }

    private static boolean isRoutine(Fact fact, @Nullable Reason reason, List<Fact> neighbours) {
        boolean poweringDown = fact.is(Kind.NODE_DRAINED_INTERNAL)
                && Evidence.first(neighbours, Kind.NODE_POWER_DOWN_REQUESTED) != null;
        return reason == null
                ? poweringDown || NodeStates.needsReason(fact)
                : poweringDown && reason.reasonClass() == ReasonClass.other;
    }

    private boolean isReturn(Fact fact) {
        if (NodeStates.isRemoval(fact)) {
            return open == null || (fact.canEnd(open.lastOut()) && snapshots.outThrough(fact.at()) == null);
        }
        boolean returned = fact.is(Kind.NODE_RETURNED);
        if (open == null || !(returned || NodeStates.isResume(fact))) {
            return returned || NodeStates.isResume(fact);
        }
        return fact.canEnd(open.lastOut())
                && (!returned || open.returned(fact, rebootRequest))
                && snapshots.outThrough(fact.at()) == null;
    }

    private @Nullable Reason reasonFor(Fact opener, List<Fact> neighbours) {
        Reason own = Reason.of(opener, rules);
        if (own != null && !own.text().isEmpty()) {
            return own;
        }
        List<Fact> giving = Evidence.all(neighbours, fact -> switch (opener.kind()) {
            case NODE_STATE_SET -> fact.is(Kind.NODE_REASON_SET);
            case NODE_REGISTRATION_INVALID -> fact.is(Kind.NODE_LOW_RESOURCE);
            default -> Reason.of(fact, rules) != null;
        });
        // Without times the line after can be nearer than the line before, but a reason precedes its state.
        Fact before = opener.timed() ? null : Evidence.last(giving, fact -> fact.at() < opener.at());
        Fact nearest = before != null ? before : Evidence.nearest(giving, opener, rules.neighbour());
        return nearest == null ? own : Reason.of(nearest, rules);
    }

    private List<Fact> neighbours(int index) {
        long at = lines.get(index).at();
        int from = index;
        int to = index + 1;
        while (from > 0 && at - lines.get(from - 1).at() <= rules.neighbour()) {
            from--;
        }
        while (to < lines.size() && lines.get(to).at() - at <= rules.neighbour()) {
            to++;
        }
        return Evidence.all(lines.subList(from, to), fact -> !fact.is(Kind.NODE_SNAPSHOT));
    }

    private void closeIfOverBefore(long time) {
        // Slurm can hide a node that is powered down.
        Fact gone = open == null || open.isResumeTimeout() ? null : snapshots.unlistedAfter(open.lastOut());
        closeIfJobStartedBefore(gone == null ? time : Math.min(time, gone.at()));
        if (gone != null && gone.at() < time) {
            close(gone, null);
        }
    }

    private void closeIfJobStartedBefore(long time) {
        long delay = rules.returnProof();
        while (open != null && time > open.lastOut().at() + delay) {
            Starts.Start start = starts.firstBetween(open.lastOut(), delay, time);
            if (start == null) {
                return;
            }
            Long outUntil = snapshots.outThrough(start.at());
            if (outUntil == null) {
                close(null, start);
            } else {
                delay = outUntil - open.lastOut().at();
            }
        }
    }

    private void close(@Nullable Fact returnLine, Starts.@Nullable Start start) {
        if (open != null) {
            if (returnLine != null) {
                open.add(returnLine);
            }
            // The place of an undated snapshot may be the time of this run, and an id must not change with that.
            long at = open.opener.is(Kind.NODE_SNAPSHOT) && !open.opener.timed() ? 0 : open.opener.at();
            outages.add(open.toOutage(ids.outage(node, at), returnLine, start, rebootRequest));
            open = null;
        }
    }
}
