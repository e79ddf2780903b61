package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.PageState;
import org.jspecify.annotations.Nullable;

/**
 * What became of a try to bring a page to an output.
 *
 * @param problem why it has not arrived; null if it has
 * @param told whether the webhook needs no further post of this phase
 */
public record Receipt(
        PageState page, String output, @Nullable String problem, boolean told) {}
