package io.slurmcoroner.respond.decide;

import io.slurmcoroner.respond.state.Attempt;
import io.slurmcoroner.schemas.Incident;

/** A command to start, once the attempt has been stored. */
public record DueCommand(Attempt attempt, Incident incident) {}
