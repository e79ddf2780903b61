package io.slurmcoroner.input.snapshot;

/**
 * A reservation as {@code scontrol} shows it, with times in epoch milliseconds.
 *
 * @param nodes a host list
 * @param maintenance whether it has the flag {@code MAINT}
 */
public record Reservation(String name, String nodes, long start, long end, boolean maintenance) {}
