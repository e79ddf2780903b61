package io.slurmcoroner.respond.state;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** Something that the responder must still know after a crash. The names in JSON carry the format's version. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "format")
@JsonSubTypes({
    @JsonSubTypes.Type(value = PageState.class, name = "page/1"),
    @JsonSubTypes.Type(value = Attempt.class, name = "attempt/1"),
    @JsonSubTypes.Type(value = Latch.class, name = "latch/1"),
    @JsonSubTypes.Type(value = LatchLift.class, name = "lift/1"),
    @JsonSubTypes.Type(value = SkippedOffset.class, name = "skipped/1"),
    @JsonSubTypes.Type(value = FleetState.class, name = "fleet/1"),
    @JsonSubTypes.Type(value = Backfilled.class, name = "backfilled/1")
})
public sealed interface StateEntry permits PageState, Attempt, Latch, LatchLift, SkippedOffset, FleetState, Backfilled {
    /** A later entry with the same key replaces this one. */
    String key();
}
