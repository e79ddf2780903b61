package io.slurmcoroner.respond.decide;

import java.time.Duration;

/**
 * One cluster's patience with its nodes.
 *
 * @param waitFor how long a node must be out before it pages, and back before the page clears
 * @param flappingOutages the number of outages in a row that is flapping
 * @param flappingGap the time in service that ends such a row; zero where no node counts as flapping
 */
public record PageTiming(Duration waitFor, int flappingOutages, Duration flappingGap) {}
