package io.slurmcoroner.engine.support;

import io.slurmcoroner.input.facts.HostList;
import io.slurmcoroner.input.facts.RunState;
import io.slurmcoroner.input.snapshot.EndedRun;
import io.slurmcoroner.input.snapshot.NodeEvent;
import org.jspecify.annotations.Nullable;

/** Rows of accounting in a story, written the short way. Times are seconds into it. */
public final class Accounted {
    private Accounted() {}

    public static NodeEvent event(String node, String state, String reason, double start, double end) {
        return event(node, state, reason, start, second(end), null);
    }

    public static NodeEvent openEvent(String node, String state, String reason, double start, double readAt) {
        return event(node, state, reason, start, null, Polled.millis(readAt));
    }

    private static NodeEvent event(
            String node, String state, String reason, double start, @Nullable Long end, @Nullable Long readAt) {
        return new NodeEvent(
                node,
                second(start),
                end,
                readAt,
                state.equals("DOWN"),
                state.equals("DRAIN"),
                state.equals("FAIL"),
                false,
                reason.replace("+", ""),
                "root",
                reason.endsWith("+"),
                false,
                reason.equals("Powered down"));
    }

    public static EndedRun run(long job, RunState state, String nodes, long uid, double start, double end) {
        return new EndedRun(
                job,
                Long.toString(job),
                state,
                second(start),
                second(end),
                state == RunState.FAILED ? 1 : 0,
                0,
                null,
                nodes,
                null,
                (int) HostList.size(nodes),
                null,
                uid,
                "user" + uid,
                "chem",
                "batch");
    }

    private static long second(double seconds) {
        return Polled.millis(Math.floor(seconds));
    }
}
