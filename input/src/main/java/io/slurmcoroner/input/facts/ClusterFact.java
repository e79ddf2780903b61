package io.slurmcoroner.input.facts;

/** A fact and the cluster that it is from. */
public record ClusterFact(String cluster, Fact fact) implements ClusterInput {}
