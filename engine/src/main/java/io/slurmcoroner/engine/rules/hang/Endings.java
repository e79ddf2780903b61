package io.slurmcoroner.engine.rules.hang;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.Rules;
import io.slurmcoroner.engine.rules.outage.Closes;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.outage.NodeSnapshots;
import io.slurmcoroner.engine.rules.outage.NodeStates;
import io.slurmcoroner.engine.rules.outage.Outages;
import io.slurmcoroner.engine.rules.outage.Starts;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.input.facts.Timing;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Gives each hang of one node its outage and its ending.
 *
 * @param controllerClock the time of the controller's latest recognised line
 */
public record Endings(
        List<Fact> nodeLines,
        Outages outages,
        NodeSnapshots snapshots,
        Closes closes,
        Starts starts,
        long controllerClock,
        Rules rules) {

    public NodeHang settle(NodeHang hang) {
        Fact anchor = anchor(hang);
        NodeOutage outage = outages.at(anchor, rules);
        Ending ending = hang.isUnkillable() ? nodeBack(anchor, outage) : jobGone(hang);
        Fact close = closes.of(hang.id());
        return hang.with(
                outage,
                close != null && (ending == null || close.at() < ending.at()) ? new Ending.ByLine(close) : ending);
    }

    /** The controller's log time at which silence would resolve an open hang, if it can. */
    public OptionalLong silentAt(NodeHang hang) {
        return hang.isUnkillable() || !hang.lastSign().timed()
                ? OptionalLong.empty()
                : OptionalLong.of(hang.lastSign().at() + rules.silence());
    }

    /** The controller's own line where there is one, since outages are on its clock. */
    private static Fact anchor(NodeHang hang) {
        List<Fact> lines = hang.failures().isEmpty() ? hang.verdicts() : hang.failures();
        if (!lines.isEmpty()) {
            return lines.get(lines.size() - 1);
        }
        return hang.resends().isEmpty() ? hang.lastSign() : hang.resends().get(0);
    }

    @Nullable
    Ending nodeBack(Fact anchor, @Nullable NodeOutage outage) {
        Fact line = outage != null
                ? outage.returnLine()
                : Evidence.first(outages.returns(), fact -> fact.compareTo(anchor) > 0 && fact.canEnd(anchor));
        Fact snapshot = outage != null ? null : snapshots.inServiceAfter(anchor.at() + rules.returnProof());
        line = snapshot != null && (line == null || snapshot.at() < line.at()) ? snapshot : line;
        Starts.Start start =
                outage != null ? outage.provenBack() : starts.firstBetween(anchor, rules.returnProof(), Long.MAX_VALUE);
        if (line != null && (start == null || line.at() <= start.at())) {
            return new Ending.ByLine(line);
        }
        return start == null ? null : new Ending.ByStart(start);
    }

    private @Nullable Ending jobGone(NodeHang hang) {
        Fact since = hang.resends().isEmpty() ? hang.first() : lastResend(hang);
        Fact down = Evidence.first(
                withSnapshots(), fact -> fact.at() >= since.at() && NodeStates.goesDown(fact) && fact.canEnd(since));
        Fact denial = hang.resends().isEmpty() ? null : snapshots.notCompletingAfter(since);
        Fact released = Evidence.first(
                Evidence.of(down, denial, hang.resends().isEmpty() ? null : snapshots.unlistedAfter(since)),
                any -> true);
        Ending own = completed(hang);
        return released != null && (own == null || released.at() < own.at()) ? new Ending.ByLine(released) : own;
    }

    private List<Fact> withSnapshots() {
        List<Fact> said = outages.all().stream()
                .flatMap(outage -> outage.lines().stream())
                .filter(fact -> fact.is(Kind.NODE_SNAPSHOT))
                .toList();
        return said.isEmpty() ? nodeLines : Evidence.sorted(nodeLines, said);
    }

    private @Nullable Ending completed(NodeHang joined) {
        Hang hang = requireNonNull(joined.hang());
        // Where a start was not logged two runs look like one, and the first one's end must not close the second.
        long since =
                joined.resends().isEmpty() ? Long.MIN_VALUE : lastResend(joined).at();
        List<Fact> ends = Evidence.of(
                Evidence.first(
                        hang.lines(),
                        fact -> (fact.is(Kind.COMPLETING_SLOW) || fact.is(Kind.JOB_REQUEUED)) && fact.at() >= since),
                lastDone(joined));
        if (!ends.isEmpty()) {
            return new Ending.ByLine(Objects.requireNonNullElse(
                    Evidence.first(ends, fact -> fact.line().timing() != Timing.APPROXIMATE), ends.get(0)));
        }
        // A COMPLETING of under 60 s gets no line from the controller, but the epilog is its last part.
        Fact epilog = Evidence.first(hang.lines(), Kind.EPILOG_SLOW);
        if (epilog != null) {
            return new Ending.ByLine(epilog);
        }
        if (hang.nextStart() != null) {
            return new Ending.ByNextRun(hang.nextStart());
        }
        OptionalLong silent = silentAt(joined);
        return silent.isPresent() && controllerClock >= silent.getAsLong()
                ? new Ending.BySilence(silent.getAsLong())
                : null;
    }

    private static @Nullable Fact lastDone(NodeHang hang) {
        List<Sequence> stuck = hang.stuck();
        List<Fact> done =
                stuck.stream().map(Sequence::done).filter(Objects::nonNull).toList();
        if (stuck.isEmpty() || done.size() < stuck.size()) {
            return null;
        }
        // Resends that outlast the steps wait for something else. Two durations compare whatever the clocks say.
        Fact last = Collections.max(done);
        boolean outlasted = !hang.resends().isEmpty()
                && last.line().timing() == Timing.EXACT
                && lastResend(hang).at() - hang.resends().get(0).at()
                        > last.at() - hang.first().at();
        return outlasted ? null : last;
    }

    private static Fact lastResend(NodeHang hang) {
        List<Fact> resends = hang.resends();
        return resends.get(resends.size() - 1);
    }
}
