package io.slurmcoroner.respond.state;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What became of one action for one incident.
 *
 * @param guard the guard that refused it last, if its outcome is a refusal
 * @param tries how often its command has been started
 */
public record Attempt(
        String incident,
        String action,
        String cluster,
        @Nullable String node,
        Outcome outcome,
        @Nullable Guard guard,
        int tries,
        Instant at)
        implements StateEntry {

    /** Started is written before the command runs, and stays if the responder dies meanwhile. */
    public enum Outcome {
        REFUSED,
        DRY_RUN,
        STARTED,
        NOT_YET,
        DECLINED,
        DONE,
        FAILED,
        TIMED_OUT,
        UNKNOWN;

        /** Whether the command may have changed something. Then it never runs again, and counts towards the caps. */
        public boolean spent() {
            return this != REFUSED && this != DRY_RUN && this != NOT_YET && this != DECLINED;
        }
    }

    public static String key(String action, String incident) {
        return "attempt/" + action + "/" + incident;
    }

    @Override
    public String key() {
        return key(action, incident);
    }

    public Attempt ended(Outcome how, Instant now) {
        return new Attempt(incident, action, cluster, node, how, null, tries, now);
    }
}
