package io.slurmcoroner.input.snapshot;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Message;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code sacctmgr show event}: a time in which a node was out, with one state and one reason.
 *
 * @param start epoch milliseconds, like the other times. For a drain it is when the node emptied
 * @param end null while the row is open
 * @param openAt when an open row was read, if that is known
 * @param reasonCut whether the reason is only its beginning
 * @param stateGuessed whether the output has no state, so that down and drain are a guess from the reason
 * @param powerSaving whether only power saving wrote the row
 */
public record NodeEvent(
        String node,
        long start,
        @Nullable Long end,
        @Nullable Long openAt,
        boolean down,
        boolean drain,
        boolean fail,
        boolean rebooting,
        @Nullable String reason,
        @Nullable String reasonBy,
        boolean reasonCut,
        boolean stateGuessed,
        boolean powerSaving)
        implements AccountingRow {

    @Override
    public long latest() {
        return end != null ? end : Math.max(start, requireNonNullElse(openAt, start));
    }

    @Override
    public Fact fact(boolean backfill, long arrivedAt) {
        String state = stateGuessed ? "out" : down ? "DOWN" : fail ? "FAIL" : "DRAIN";
        String text = "Slurm's accounting has " + node + " as " + state + (reason == null ? "" : ", reason: " + reason);
        Details details = new Details.Event(
                new Details.NodeState(down, drain, fail, rebooting, reasonBy, reasonCut, stateGuessed, latest(), false),
                end != null,
                powerSaving);
        return new Fact(
                AccountingLines.of(this, start, 0, text, backfill, arrivedAt),
                new Message(Kind.NODE_EVENT, null, null, node, null, null, null, reason, null, details));
    }
}
