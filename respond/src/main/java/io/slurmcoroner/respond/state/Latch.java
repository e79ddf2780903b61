package io.slurmcoroner.respond.state;

import java.time.Instant;
import java.util.List;

/** The storms that have latched a cluster, oldest first. It is shut until a {@link LatchLift} names the last one. */
public record Latch(String cluster, List<String> storms, Instant at) implements StateEntry {
    @Override
    public String key() {
        return "latch/" + cluster;
    }

    public String lastStorm() {
        return storms.get(storms.size() - 1);
    }
}
