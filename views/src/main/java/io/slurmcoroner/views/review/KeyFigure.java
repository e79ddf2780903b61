package io.slurmcoroner.views.review;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A figure that heads the review.
 *
 * @param before the same figure for the period before, or empty
 * @param behind the filters under which the list shows the incidents behind it; null if there are none
 */
public record KeyFigure(
        String label, String value, String before, @Nullable Map<String, String> behind) {}
