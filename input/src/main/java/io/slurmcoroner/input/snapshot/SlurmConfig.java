package io.slurmcoroner.input.snapshot;

import org.jspecify.annotations.Nullable;

/** The timeouts that the output states, in seconds. */
public record SlurmConfig(
        @Nullable Integer killWait,
        @Nullable Integer unkillableStepTimeout,
        @Nullable Integer resumeTimeout) {
    public static final SlurmConfig UNKNOWN = new SlurmConfig(null, null, null);
}
