/** A snapshot of its nodes, reservations and timeouts, and the forms in which it is read and written. */
@NullMarked
package io.slurmcoroner.input.snapshot;

import org.jspecify.annotations.NullMarked;
