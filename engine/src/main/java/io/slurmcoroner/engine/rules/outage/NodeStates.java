package io.slurmcoroner.engine.rules.outage;

import io.slurmcoroner.input.facts.Details;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.input.facts.Kind;
import io.slurmcoroner.schemas.OutageState;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one line does to a node's state. */
public final class NodeStates {
    private static final String SUFFIXES = "*$@#~%^!+-";
    private static final String POWER_SUFFIXES = "#~%!";

    private NodeStates() {}

    /** Whether the line sets the node DOWN, which releases its jobs from COMPLETING. */
    public static boolean goesDown(Fact fact) {
        return takenOut(fact) == OutageState.down;
    }

    /** Whether the line shows that the controller had lost touch with the node. */
    public static boolean isLost(Fact fact) {
        return fact.is(Kind.NODES_NOT_RESPONDING)
                || fact.is(Kind.NODES_DOWN_NOT_RESPONDING)
                || fact.is(Kind.NODE_UNEXPECTED_REBOOT);
    }

    public static @Nullable OutageState takenOut(Fact fact) {
        return switch (fact.kind()) {
            case NODE_REASON_SET, BATCH_NODE_ERROR -> fact.isKillFailure() ? OutageState.drain : null;
            // A second wording of this line only reports the error, and is logged beside the one that drains.
            case NODE_EPILOG_ERROR -> fact.line().text().contains("draining") ? OutageState.drain : null;
            case NODE_DRAINED_INTERNAL,
                    NODE_PROLOG_ERROR,
                    NODE_PROLOG_EPILOG_ERROR,
                    NODE_DUPLICATE_JOBID,
                    NODE_REGISTRATION_INVALID -> OutageState.drain;
            case NODES_DOWN_NOT_RESPONDING, NODE_UNEXPECTED_REBOOT, NODE_RESUME_TIMEOUT, NODES_DOWN_AT_START ->
                OutageState.down;
            case NODE_SNAPSHOT -> {
                Details.NodeState snapshot = SnapshotFacts.stateOf(fact);
                yield snapshot == null
                        ? null
                        : snapshot.down()
                                ? OutageState.down
                                : snapshot.fail() ? OutageState.fail : snapshot.drain() ? OutageState.drain : null;
            }
            case NODE_STATE_SET ->
                switch (baseState(fact)) {
                    case "DRAIN", "DRAINING", "DRAINED", "INVAL", "REBOOT" -> OutageState.drain;
                    case "DOWN" -> OutageState.down;
                    case "FAIL", "FAILING" -> OutageState.fail;
                    default -> null;
                };
            default -> null;
        };
    }

    /** Whether the line takes the node out, gives it a reason or puts it back. */
    public static boolean changesState(Fact fact) {
        return isRemoval(fact)
                || (takenOut(fact) != null && !needsReason(fact))
                || isResume(fact)
                || fact.is(Kind.NODE_RETURNED)
                || fact.is(Kind.NODE_REASON_SET);
    }

    /** Power saving and reboots print these states too, but without a reason. */
    static boolean needsReason(Fact fact) {
        return fact.is(Kind.NODE_STATE_SET)
                && (baseState(fact).equals("REBOOT")
                        || state(fact).chars().anyMatch(c -> POWER_SUFFIXES.indexOf(c) >= 0));
    }

    /** Whether the node is no part of the cluster from then on. */
    public static boolean isRemoval(Fact fact) {
        return SnapshotFacts.isUnlisted(fact)
                || (fact.is(Kind.NODE_STATE_SET) && baseState(fact).equals("FUTURE"));
    }

    static boolean isResume(Fact fact) {
        return fact.is(Kind.NODE_EVENT_ENDED)
                || (fact.is(Kind.NODE_STATE_SET)
                        && Set.of("IDLE", "ALLOCATED", "MIXED").contains(baseState(fact)));
    }

    private static String state(Fact fact) {
        return Objects.requireNonNullElse(fact.message().text(), "");
    }

    private static String baseState(Fact fact) {
        String state = state(fact);
        int end = state.length();
        while (end > 0 && SUFFIXES.indexOf(state.charAt(end - 1)) >= 0) {
            end--;
        }
        return state.substring(0, end);
    }
}
