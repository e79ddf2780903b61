package io.slurmcoroner.input.snapshot;

/** A uid and its name on the controller. */
public record UserName(long uid, String name) {}
