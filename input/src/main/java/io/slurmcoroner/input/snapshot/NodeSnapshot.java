package io.slurmcoroner.input.snapshot;

import io.slurmcoroner.input.facts.StoredAs;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of nodes that are alike. With none of down, drain and fail they are in service, and have no reason.
 *
 * @param nodes a name or a host list
 * @param rebooting whether a reboot is requested or issued
 * @param reasonAt the reason's time in epoch milliseconds
 * @param reasonCut whether the reason may be only its beginning, as {@code sinfo -R} prints it
 * @param gpus how many each node has, where the output says
 * @param stateGuessed whether the output shows only that they are out, as {@code sinfo -R} does, so that down and drain
 *     are a guess from the reason
 * @param completing whether a job is COMPLETING on them
 * @param draining whether the state is sinfo's DRAINING or FAILING, which is shown in place of COMPLETING
 * @param unreachable whether they are out and do not respond, or their registration is refused
 */
@StoredAs("NodeWord")
public record NodeSnapshot(
        String nodes,
        boolean down,
        boolean drain,
        boolean fail,
        boolean rebooting,
        @Nullable String reason,
        @Nullable String reasonBy,
        @Nullable Long reasonAt,
        boolean reasonCut,
        @Nullable Integer gpus,
        boolean stateGuessed,
        boolean completing,
        boolean draining,
        boolean unreachable) {
    /** With nothing else wrong. */
    public NodeSnapshot(
            String nodes,
            boolean down,
            boolean drain,
            boolean fail,
            boolean rebooting,
            @Nullable String reason,
            @Nullable String reasonBy,
            @Nullable Long reasonAt,
            boolean reasonCut,
            @Nullable Integer gpus,
            boolean stateGuessed) {
        this(
                nodes,
                down,
                drain,
                fail,
                rebooting,
                reason,
                reasonBy,
                reasonAt,
                reasonCut,
                gpus,
                stateGuessed,
                false,
                false,
                false);
    }

    /** With a state that the output shows. */
    public NodeSnapshot(
            String nodes,
            boolean down,
            boolean drain,
            boolean fail,
            boolean rebooting,
            @Nullable String reason,
            @Nullable String reasonBy,
            @Nullable Long reasonAt,
            boolean reasonCut,
            @Nullable Integer gpus) {
        this(nodes, down, drain, fail, rebooting, reason, reasonBy, reasonAt, reasonCut, gpus, false);
    }

    public static NodeSnapshot inService(String nodes, boolean rebooting, @Nullable Integer gpus) {
        return new NodeSnapshot(nodes, false, false, false, rebooting, null, null, null, false, gpus);
    }

    public boolean isOut() {
        return down || drain || fail;
    }

    /** The same snapshot on other nodes. */
    public NodeSnapshot about(String others) {
        return new NodeSnapshot(
                others,
                down,
                drain,
                fail,
                rebooting,
                reason,
                reasonBy,
                reasonAt,
                reasonCut,
                gpus,
                stateGuessed,
                completing,
                draining,
                unreachable);
    }

    /** The same with other flags. A node in service keeps only the first. */
    public NodeSnapshot flagged(boolean isCompleting, boolean isDraining, boolean isUnreachable) {
        return new NodeSnapshot(
                nodes,
                down,
                drain,
                fail,
                rebooting,
                reason,
                reasonBy,
                reasonAt,
                reasonCut,
                gpus,
                stateGuessed,
                isCompleting,
                isDraining && isOut(),
                isUnreachable && isOut());
    }

    /** Whether it shows that no job is COMPLETING on them. */
    public boolean rulesOutCompleting() {
        return !completing && !draining && !stateGuessed;
    }
}
