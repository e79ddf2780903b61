package io.slurmcoroner.engine.rules.diagnosis;

import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Cause;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A likely cause with its evidence.
 *
 * @param subject the file system, server or device that the evidence names
 * @param lines evidence from outside the job's own lines, for the timeline
 */
public record Clue(Cause cause, String because, @Nullable String subject, List<Fact> lines) {
    /** The subject of a process that waits in a file system of the node's own disks. */
    public static final String LOCAL_DISK = "a local disk";

    static Clue of(Cause cause, String because) {
        return new Clue(cause, because, null, List.of());
    }
}
