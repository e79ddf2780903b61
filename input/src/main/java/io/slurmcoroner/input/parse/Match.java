package io.slurmcoroner.input.parse;

/**
 * A message's shape and values.
 *
 * @param whole false if the line is cut off or ends otherwise than its template
 * @param known how many of its characters the template spells out
 */
record Match(Shape shape, ShapeValues values, boolean whole, int known) {}
