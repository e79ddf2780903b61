package io.slurmcoroner.input.facts;

import org.jspecify.annotations.Nullable;

/**
 * A job as one line names it.
 *
 * @param id the plain id that nodes log
 * @param parent the array's or heterogeneous job's id, or 0
 * @param index the array task or the component, or -1 where the line does not tell
 * @param sluid the id of this run from Slurm 25.11 on, where the line has it
 */
public record JobId(
        long id,
        Family family,
        long parent,
        long index,
        @Nullable String sluid) {
    /** What a job is a member of. */
    public enum Family {
        NONE,
        ARRAY,
        HETEROGENEOUS
    }

    public static JobId plain(long id) {
        return new JobId(id, Family.NONE, 0, -1, null);
    }

    /** The id as squeue shows it. */
    public String display() {
        if (family == Family.NONE || index < 0) {
            return Long.toString(id);
        }
        return parent + (family == Family.ARRAY ? "_" : "+") + index;
    }
}
