package io.slurmcoroner.engine.why;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one file holds of one job's output.
 *
 * @param job as the file's name or Slurm's lines in it show it; null if neither does
 * @param plainIds the ids in Slurm's lines, which differ from that of an array task
 */
record JobOutput(String file, @Nullable String job, Set<Long> plainIds, LastWords words) {}
