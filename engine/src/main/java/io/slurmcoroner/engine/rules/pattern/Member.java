package io.slurmcoroner.engine.rules.pattern;

import io.slurmcoroner.engine.rules.kill.JobRun;
import io.slurmcoroner.input.facts.Fact;
import io.slurmcoroner.schemas.Cause;
import io.slurmcoroner.schemas.Part;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a storm needs to know of one incident on a node.
 *
 * @param first the line that shows best what happened
 * @param planned why it is expected by now, though it began as a fault
 * @param endedAt the time of its resolving line, if it has one
 */
public record Member(
        String id,
        String node,
        long startedAt,
        boolean open,
        @Nullable Long endedAt,
        long lastEvidenceAt,
        boolean historical,
        boolean controllerEvidence,
        @Nullable JobRun job,
        List<Shared> hints,
        Fact first,
        @Nullable String planned,
        boolean confirmed,
        @Nullable String soleWitness,
        @Nullable Part part) {

    /** A hint that other members may share. */
    public record Shared(
            Cause cause, String because, @Nullable String subject) {}
}
