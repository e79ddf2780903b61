package io.slurmcoroner.engine.rules.hang;

import io.slurmcoroner.engine.rules.Evidence;
import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.outage.Reason;
import io.slurmcoroner.engine.rules.outage.SnapshotFacts;
import io.slurmcoroner.engine.rules.sequence.Sequence;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.Confidence;
import io.slurmcoroner.schemas.ReasonClass;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hang joined with what the controller says about its node.
 *
 * @param hang null if the controller reports a kill failure and nothing names the job
 * @param failures the controller's lines about this kill failure
 * @param signs the lines that make it a hang, sorted
 * @param from the earliest time that bears on it, or on the hang that it is a part of
 * @param ending null while it is open
 */
public record NodeHang(
        String id,
        @Nullable Hang hang,
        List<Sequence> stuck,
        List<Fact> failures,
        List<Fact> signs,
        long from,
        @Nullable NodeOutage outage,
        @Nullable Ending ending) {
    /** With no outage and no ending yet. */
    static NodeHang of(String id, Hang hang, List<Sequence> stuck, List<Fact> failures, long from) {
        List<Fact> kills = stuck.stream().map(Sequence::firstKill).toList();
        return new NodeHang(
                id,
                hang,
                stuck,
                failures,
                Evidence.sorted(kills, Hang.verdictsIn(stuck), failures, hang.resends()),
                from,
                null,
                null);
    }

    /** Whether only a cluster's first poll shows it. */
    public boolean isOldNews() {
        return signs.stream().allMatch(SnapshotFacts::isOldNews);
    }

    public List<Fact> verdicts() {
        return Hang.verdictsIn(stuck);
    }

    public List<Fact> resends() {
        return hang == null ? List.of() : hang.resends();
    }

    /** Whether Slurm gave up on the kill. */
    public boolean isUnkillable() {
        return !failures.isEmpty() || !verdicts().isEmpty();
    }

    public boolean hasControllerEvidence() {
        return !failures.isEmpty() || !resends().isEmpty();
    }

    public Confidence confidence() {
        if (!failures.isEmpty() && !verdicts().isEmpty()) {
            return Confidence.confirmed;
        }
        return isUnkillable() || hasControllerEvidence() ? Confidence.reported : Confidence.suspected;
    }

    /** The first kill line of its stuck steps, else its earliest evidence. */
    public Fact first() {
        List<Fact> kills =
                Evidence.sorted(stuck.stream().map(Sequence::firstKill).toList());
        return Evidence.earliest(kills.isEmpty() || !kills.get(kills.size() - 1).timed() ? signs : kills);
    }

    /** Whether the kill failure that opened its outage is its own. That is so for one hang of each such outage. */
    public boolean openedItsOutage() {
        Reason reason = outage == null ? null : outage.reason();
        return reason != null
                && reason.reasonClass() == ReasonClass.kill_failed
                && failures.stream().anyMatch(failure -> failure.compareTo(reason.line()) == 0);
    }

    /** The line that shows its job out of COMPLETING, with no resend after it. */
    public @Nullable Fact cleanup() {
        if (hang == null) {
            return null;
        }
        long since = resends().isEmpty()
                ? Long.MIN_VALUE
                : resends().get(resends().size() - 1).at();
        Fact line = Evidence.first(
                hang.lines(),
                fact -> (fact.is(Kind.COMPLETING_SLOW) || fact.is(Kind.JOB_REQUEUED)) && fact.at() >= since);
        return line != null ? line : hang.nextStart();
    }

    /** The line at which it ended, if one is known. A snapshot or a start shows only by when it was over. */
    public @Nullable Fact endedBy() {
        if (ending instanceof Ending.ByLine by && !by.line().is(Kind.NODE_SNAPSHOT)) {
            return by.line();
        }
        return ending != null && isUnkillable() && outage != null ? outage.endedBy() : null;
    }

    public Fact lastSign() {
        return signs.get(signs.size() - 1);
    }

    public NodeHang with(@Nullable NodeOutage newOutage, @Nullable Ending newEnding) {
        return new NodeHang(id, hang, stuck, failures, signs, from, newOutage, newEnding);
    }
}
