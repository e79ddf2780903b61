package io.slurmcoroner.search.index;

/** One revision of a record, as the index holds it. */
public record Document(Dataset dataset, String id, long revision, String json) {}
