package io.slurmcoroner.input.facts;

/** What the rules take in: a line, a snapshot or a note. It would be sealed, if Java allowed that across packages. */
public interface ClusterInput {
    String cluster();
}
