/** Reads what {@code scontrol}, {@code sinfo} and {@code squeue} print, fresh or as people save and paste it. */
@NullMarked
package io.slurmcoroner.input.snapshot.read;

import org.jspecify.annotations.NullMarked;
