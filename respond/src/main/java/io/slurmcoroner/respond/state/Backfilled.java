package io.slurmcoroner.respond.state;

import java.time.Instant;

/** Stored only by release 0.2.0: an open incident that came as history, and the time of its newest evidence then. */
public record Backfilled(String incident, Instant until) implements StateEntry {
    @Override
    public String key() {
        return "backfilled/" + incident;
    }
}
