package io.slurmcoroner.respond.decide;

import java.time.Instant;
import java.util.Optional;

/** What the incidents cannot tell: whether Slurm is being asked, and whether the service has read all that there is. */
public interface Feed {
    /** When the cluster's latest snapshot came. A time that is not before now says that they keep coming. */
    Optional<Instant> lastSnapshot(String cluster, Instant now);

    /** How many nodes the cluster's polls list; 0 if that is not known. */
    default int nodes(String cluster) {
        return 0;
    }

    default boolean isBehind() {
        return false;
    }
}
