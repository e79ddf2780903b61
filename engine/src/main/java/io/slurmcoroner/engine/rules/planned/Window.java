package io.slurmcoroner.engine.rules.planned;

import io.slurmcoroner.schemas.Planned;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A time in which a node's outage is expected. Whole seconds, like the clock that passes them.
 *
 * @param until the first moment that it no longer covers; the greatest time there is if nothing says yet
 * @param name the reservation's, or who set the silence
 */
public record Window(
        Why why, long from, long until, @Nullable String name) {
    /** Where several cover a node, the first is shown. */
    public enum Why {
        MAINTENANCE,
        REBOOT,
        SILENCED;

        public Planned inRecord() {
            return Planned.valueOf(name().toLowerCase(Locale.ROOT));
        }
    }

    public Window {
        from = second(from);
        until = until == Long.MAX_VALUE ? until : second(until);
    }

    static long second(long time) {
        return time - Math.floorMod(time, 1000);
    }

    public boolean covers(long time) {
        return from <= time && time < until;
    }
}
