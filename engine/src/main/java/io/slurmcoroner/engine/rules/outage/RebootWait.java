package io.slurmcoroner.engine.rules.outage;

import static java.util.Objects.requireNonNullElse;

import io.slurmcoroner.engine.rules.Rules;
import org.jspecify.annotations.Nullable;

/**
 * The time in which a node that is out waits for a requested reboot.
 *
 * @param downAt when it went down or showed a fault
 * @param stated whether Slurm itself has said that it waits
 * @param endedAt when a line or a word ended the wait
 */
public record RebootWait(
        long from,
        @Nullable Long downAt,
        boolean stated,
        @Nullable Long endedAt) {
    /** The logs do not say when a reboot has timed out, so without a snapshot the wait has a limit. */
    public long until(Rules rules) {
        long limit = stated || downAt == null
                ? Long.MAX_VALUE
                : downAt + rules.planned().rebootWait();
        return Math.min(limit, requireNonNullElse(endedAt, Long.MAX_VALUE));
    }

    RebootWait down(long at) {
        return downAt != null ? this : new RebootWait(from, at, stated, endedAt);
    }

    RebootWait asStated() {
        return new RebootWait(from, downAt, true, endedAt);
    }

    RebootWait ended(long at) {
        return new RebootWait(from, downAt, stated, at);
    }
}
