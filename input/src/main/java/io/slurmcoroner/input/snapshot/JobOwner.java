package io.slurmcoroner.input.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * A row of saved {@code squeue} output.
 *
 * @param job as {@code squeue} shows it: {@code 4711}, {@code 4711_3} or {@code 4711+1}
 * @param completingOn the host list of a job in COMPLETING; else null
 */
public record JobOwner(String job, String user, @Nullable String completingOn) {
    public JobOwner(String job, String user) {
        this(job, user, null);
    }
}
