package io.slurmcoroner.input.snapshot.read;

import org.jspecify.annotations.Nullable;

/** As much of a node's reason as the output shows. */
record ShownReason(
        @Nullable String text,
        @Nullable String by,
        @Nullable Long at,
        boolean cut) {
    static final ShownReason NONE = new ShownReason(null, null, null, false);
}
