package io.slurmcoroner.engine.rules.part;

import io.slurmcoroner.schemas.Part;
import org.jspecify.annotations.Nullable;

/**
 * The part that an incident names, and on what grounds.
 *
 * @param fault the kernel's line about it, if there is one
 * @param byReason whether a reason of the node names it
 */
public record Blame(
        Part part, @Nullable String device, @Nullable PartFault fault, boolean byReason) {
    public static Blame of(PartFault fault) {
        return new Blame(fault.part(), fault.device(), fault, false);
    }

    /** Whether the kernel and the reason agree. Anything less is a guess. */
    public boolean isBorneOut() {
        return byReason && fault != null;
    }
}
