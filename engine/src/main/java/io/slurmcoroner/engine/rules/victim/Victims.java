package io.slurmcoroner.engine.rules.victim;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.outage.NodeOutage;
import io.slurmcoroner.engine.rules.part.KernelFaults;
import io.slurmcoroner.engine.rules.part.PartFault;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.Incident;
import io.slurmcoroner.schemas.OutageState;
import io.slurmcoroner.schemas.ReasonClass;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of a node's ended runs one of its faults may have ended. A run that several claim goes to the weightiest. */
public final class Victims {
    /** How near to a run's end its node must have gone out. */
    public static final long OUT_WITHIN = Duration.ofMinutes(5).toMillis();

    /** How long after a kernel's fault a run may go on. */
    public static final long KERNEL_WITHIN = KernelFaults.BEFORE_FAILURE;

    private static final long SAME_MOMENT = 5000;

    /** A run that is older than this when another's prolog fails was launched long ago. */
    private static final long LONGEST_LAUNCH = Duration.ofMinutes(30).toMillis();

    /** Why a fault claims a run, the weightiest first. */
    public enum Ground {
        /** Slurm says that this node ended it. */
        NAMED,
        /** It is one of a black hole's row. */
        BLACK_HOLE,
        /** Slurm says that a node failed under it, and this one went down with a broken part. */
        WENT_DOWN_WITH_PART,
        /** The same with no part. */
        WENT_DOWN,
        /** The times agree, and the fault has a part. */
        PART,
        /** Only the times agree. */
        TIMES
    }

    /** A run, and why an incident would have it for its victim. */
    public record Claim(RunEnd end, Ground ground) {
        public boolean isCertain(boolean otherCandidates) {
            return ground == Ground.NAMED
                    || ((ground == Ground.WENT_DOWN || ground == Ground.WENT_DOWN_WITH_PART) && !otherCandidates);
        }
    }

    private Victims() {}

    /**
     * The claims of an outage.
     *
     * @param backAt when the node's last outage before this one ended
     * @param told the incident that the outage belongs to
     * @param kernel the faults that the node's kernel logged around the outage's start
     * @param ends the node's, by their times
     */
    public static List<Claim> of(
            NodeOutage outage,
            long backAt,
            Incident told,
            boolean planned,
            List<PartFault> kernel,
            NavigableMap<Long, List<RunEnd>> ends) {
        long at = outage.opener().at();
        ReasonClass reason = outage.reasonClass();
        boolean probable = !planned
                && reason != ReasonClass.kill_failed
                && (told.getPart() != null || (reason != ReasonClass.other && reason != ReasonClass.epilog));
        List<Claim> claims = new ArrayList<>();
        long until = Math.max(outage.until(), at + OUT_WITHIN + KERNEL_WITHIN);
        for (List<RunEnd> sameTime :
                ends.subMap(at - KERNEL_WITHIN, true, until, true).values()) {
            for (RunEnd end : sameTime) {
                Ground ground = bySlurm(end, outage, backAt);
                if (ground == Ground.WENT_DOWN && told.getPart() != null) {
                    ground = Ground.WENT_DOWN_WITH_PART;
                }
                if (ground == null
                        && probable
                        && end.outcome() != RunEnd.Outcome.NOT_LAUNCHED
                        && (heldWhenOut(end, at) || followsFault(end, kernel))) {
                    ground = told.getPart() != null ? Ground.PART : Ground.TIMES;
                }
                if (ground != null) {
                    claims.add(new Claim(end, ground));
                }
            }
        }
        return claims;
    }

    private static @Nullable Ground bySlurm(RunEnd end, NodeOutage outage, long backAt) {
        long at = outage.opener().at();
        // A node can drain for days before it goes down under its last job.
        boolean during = end.at() >= at - OUT_WITHIN && end.at() - SAME_MOMENT <= outage.until();
        return switch (end.outcome()) {
            case NODE_FAILED -> {
                boolean down = outage.state() == OutageState.down
                        || outage.course().latest().down();
                // What Slurm ended before the node last came back is no work of this outage, whatever part it names.
                boolean wentDown = down && end.at() >= backAt;
                yield !during ? null : end.blamed() != null ? Ground.NAMED : wentDown ? Ground.WENT_DOWN : null;
            }
            case NOT_LAUNCHED -> {
                // The log tells of a requeue only after the epilog; accounting dates it at once.
                long slack = end.line().is(Kind.JOB_ACCOUNTED) ? SAME_MOMENT : OUT_WITHIN;
                boolean ofLaunch = outage.reasonClass() == ReasonClass.prolog
                        || outage.reasonClass() == ReasonClass.launch_failure;
                yield ofLaunch
                                && end.at() >= at - SAME_MOMENT
                                && end.at() <= at + slack
                                && startedBy(end, at)
                                && requireNonNullElse(end.startedAt(), at) >= at - LONGEST_LAUNCH
                        ? Ground.NAMED
                        : null;
            }
            case FAILED -> null;
        };
    }

    private static boolean heldWhenOut(RunEnd end, long outAt) {
        return Math.abs(end.at() - outAt) <= OUT_WITHIN && startedBy(end, outAt);
    }

    private static boolean startedBy(RunEnd end, long time) {
        // A row of accounting is cut to its second, and can so be older than the start that caused it.
        return end.startedAt() == null || end.startedAt() < time + 1000;
    }

    private static boolean followsFault(RunEnd end, List<PartFault> kernel) {
        long from = Math.max(end.at() - KERNEL_WITHIN, requireNonNullElse(end.startedAt(), Long.MIN_VALUE));
        int first = 0;
        for (int last = kernel.size(); first < last; ) {
            int middle = (first + last) >>> 1;
            if (kernel.get(middle).line().at() < from) {
                first = middle + 1;
            } else {
                last = middle;
            }
        }
        return first < kernel.size() && kernel.get(first).line().at() <= end.at() + SAME_MOMENT;
    }

    public static List<Claim> of(NodeFault fault, NavigableMap<Long, List<RunEnd>> ends) {
        List<Claim> claims = new ArrayList<>();
        Set<RunEnd> row = Set.copyOf(fault.blackHole());
        fault.blackHole().forEach(end -> claims.add(new Claim(end, Ground.BLACK_HOLE)));
        if (!fault.kernel().isEmpty()) {
            long last = fault.kernel().get(fault.kernel().size() - 1).line().at();
            ends.subMap(fault.from() - SAME_MOMENT, true, last + KERNEL_WITHIN, true).values().stream()
                    .flatMap(List::stream)
                    .filter(end -> end.outcome() != RunEnd.Outcome.NOT_LAUNCHED
                            && !row.contains(end)
                            && followsFault(end, fault.kernel()))
                    .forEach(end -> claims.add(new Claim(end, Ground.PART)));
        }
        return claims;
    }
}
