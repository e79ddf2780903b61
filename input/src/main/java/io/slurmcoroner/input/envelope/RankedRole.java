package io.slurmcoroner.input.envelope;

/** What a field tells, and how far it is trusted: of two fields with one role, the lower rank counts. */
public record RankedRole(FieldRole role, int rank) {}
