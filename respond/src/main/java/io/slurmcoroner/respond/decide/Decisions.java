package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.respond.state.Backfilled;
import io.slurmcoroner.respond.state.FleetState;
import io.slurmcoroner.respond.state.Latch;
import io.slurmcoroner.respond.state.LatchLift;
import io.slurmcoroner.respond.state.PageState;
import io.slurmcoroner.respond.state.StateChanges;
import io.slurmcoroner.respond.state.StateEntry;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.IncidentKind;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Says whom to page and what to run. It knows no Kafka, no clock and no network, so a replay is this very code.
 *
 * <p>The caller hands over every revision that it has, asks for a decision, stores the changes, and only then acts.
 */
public final class Decisions {
    private final ResponsePolicy policy;
    private final boolean latching;
    private final StateChanges changes = new StateChanges();
    private final PlannedWork planned = new PlannedWork();
    private final StoredBackfills backfills;
    private final LateFaults late;
    private final SnapshotWait confirmation;
    private final RoutineFaults routine;
    private final CapacityPages capacity;
    private final Pages pages;
    private final Latches latches;
    private final StormWatch storms;
    private final Commands commands;
    private Tick last = new Tick(Instant.MIN);

    /** With no command there is nothing to latch. */
    public Decisions(ResponsePolicy policy, Collection<StateEntry> stored, Feed feed) {
        this(policy, stored, feed, !policy.actions().isEmpty());
    }

    private Decisions(ResponsePolicy policy, Collection<StateEntry> stored, Feed feed, boolean latching) {
        this.policy = policy;
        this.latching = latching;
        backfills = new StoredBackfills(only(Backfilled.class, stored));
        late = new LateFaults(feed, policy.hold());
        confirmation = new SnapshotWait(feed);
        PageTable table = new PageTable(policy, only(PageState.class, stored), changes);
        routine = new RoutineFaults(policy.routine(), only(FleetState.class, stored), table, changes);
        capacity = new CapacityPages(feed, policy.hold(), table, changes);
        pages = new Pages(policy, table, routine, confirmation, late, changes);
        latches = new Latches(stored);
        storms = new StormWatch(latches, policy.hold(), confirmation, late);
        commands = new Commands(policy, only(Attempt.class, stored), storms, late, pages::acknowledged, changes);
    }

    /** From no state. Storms latch also with no command, since people ask that before they set one. */
    public static Decisions forReplay(ResponsePolicy policy, Feed feed) {
        return new Decisions(policy, List.of(), feed, true);
    }

    private static <T> List<T> only(Class<T> type, Collection<StateEntry> entries) {
        return entries.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public void accept(Incident revision, Instant now) {
        if (policy.filter().watches(revision.getCluster())) {
            Incident incident = backfills.accept(revision);
            planned.accept(incident);
            late.accept(incident, now);
            confirmation.accept(incident, now);
            route(incident, now);
        }
    }

    private void route(Incident incident, Instant now) {
        pages.accept(incident, now);
        capacity.accept(incident);
        commands.accept(incident);
        // The filters on kind, class and severity must not hide a storm from the latch.
        if (incident.getKind() == IncidentKind.storm && latching) {
            storms.accept(incident);
        }
    }

    /** Returns the command to start, if any. There is no further one before {@link #finished}. */
    public Optional<DueCommand> decide(Instant now) {
        Tick tick = new Tick(now);
        backfills.forgetEnded(changes);
        planned.overrun(tick).forEach(fault -> route(fault, now));
        pages.takeUpNews(now);
        storms.decide(tick, changes);
        Optional<DueCommand> command = commands.decide(tick);
        routine.decide(tick);
        pages.decide(tick, commands::isResuming);
        capacity.decide(tick);
        last = tick;
        return command;
    }

    /** If the last decision changed nothing, the next one that can without news. {@link Instant#MAX} for none. */
    public Instant nextDeadline() {
        return last.nextDeadline();
    }

    /** When a digest with no news is next due. */
    public Instant nextRecurring() {
        return last.nextRecurring();
    }

    /** Why this open incident has no page of its own, given that it has none. */
    public QuietReason whyQuiet(Incident open) {
        return pages.whyQuiet(open);
    }

    public void finished(DueCommand command, Attempt.Outcome outcome, String detail, Instant now) {
        commands.finished(command, outcome, detail, now);
    }

    public void lift(LatchLift lift) {
        latches.lift(lift);
    }

    public void received(Receipt receipt, Instant now) {
        pages.received(receipt, now);
    }

    public List<FiredPage> firedPages() {
        return pages.fired();
    }

    public List<Latch> shutLatches() {
        return latches.shut();
    }

    /** What is still to be stored. The caller clears it. */
    public StateChanges changes() {
        return changes;
    }
}
