package io.slurmcoroner.engine.rules.outage;

import static java.util.Objects.requireNonNull;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A resume needs proof that nobody else wanted the node out: Slurm keeps one reason, and a kill failure overwrites it. */
public final class ResumeProof {
    // With no log between two snapshots, another reason may have come and gone.
    private static final long LONGEST_GAP_OF_SNAPSHOTS = Duration.ofMinutes(15).toMillis();

    /** A line can be forged, so a snapshot that is this near to the fault must show the node in service. */
    private static final long NEAR_SNAPSHOT = Duration.ofMinutes(5).toMillis();

    /** A node's past, however far back it is known. What these find is kept as evidence. */
    public interface Past {
        Starts.@Nullable Start lastStartBy(long time);

        /** The last line before another, and no earlier than a time, that passes the test. */
        @Nullable
        Fact lastLineBefore(Fact line, long notBefore, Predicate<Fact> test);
    }

    private ResumeProof() {}

    /** The outage, held if it is open and the node is not known to have been in service right before it. */
    public static NodeOutage applyTo(NodeOutage outage, NodeSnapshots snapshots, Past past) {
        if (!outage.isOpen() || outage.holder() == Holder.ADMINISTRATOR) {
            return outage;
        }
        Fact first = outage.lines().get(0);
        Holder holder = holderBefore(first, snapshots, past);
        holder = holder == null && wasOutJustBefore(first, snapshots) ? Holder.UNKNOWN : holder;
        return holder == null ? outage : outage.heldBy(Holder.stronger(outage.holder(), holder));
    }

    /** A poll is dated by its start, so the one that shows this very drain can be a moment older than its line. */
    private static @Nullable Fact snapshotBefore(Fact first, NodeSnapshots snapshots) {
        Fact said = snapshots.before(first.at());
        return said != null && said.isKillFailure() && first.at() - said.at() <= NodeSnapshots.SAME_EVENT
                ? snapshots.before(said.at())
                : said;
    }

    private static boolean wasOutJustBefore(Fact first, NodeSnapshots snapshots) {
        Fact said = snapshotBefore(first, snapshots);
        return said != null && first.at() - said.at() <= NEAR_SNAPSHOT && NodeStates.takenOut(said) != null;
    }

    private static @Nullable Holder holderBefore(Fact first, NodeSnapshots snapshots, Past past) {
        boolean logged = !first.is(Kind.NODE_SNAPSHOT);
        Starts.Start start = logged ? past.lastStartBy(first.at()) : null;
        Fact said = snapshotBefore(first, snapshots);
        long known = Math.max(start == null ? -1 : start.at(), said == null ? -1 : said.at());
        Fact line = past.lastLineBefore(
                first, Math.max(known, 0), fact -> NodeStates.changesState(fact) || fact.is(Kind.NODES_REBOOT_QUEUED));
        if (line != null) {
            // The line of a resume is also that of cancel_reboot, which leaves a drain.
            boolean resumed = logged
                    && NodeStates.isResume(line)
                    && past.lastLineBefore(
                                    line, line.at() - Outages.REBOOT_PENDING, fact -> fact.is(Kind.NODES_REBOOT_QUEUED))
                            == null;
            return resumed ? null : line.is(Kind.NODES_REBOOT_QUEUED) ? Holder.REBOOT : Holder.UNKNOWN;
        }
        if (said != null && requireNonNull(SnapshotFacts.stateOf(said)).rebooting() && said.at() == known) {
            return Holder.REBOOT;
        }
        boolean bySnapshot = said != null
                && NodeStates.takenOut(said) == null
                && (logged || first.at() - said.at() <= LONGEST_GAP_OF_SNAPSHOTS);
        return bySnapshot || (start != null && start.at() == known) ? null : Holder.UNKNOWN;
    }
}
