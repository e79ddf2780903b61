package io.slurmcoroner.respond.state;

/** The last unreadable record of the incident topic that went to the dead letters, so that none goes twice. */
public record SkippedOffset(int partition, long offset) implements StateEntry {
    @Override
    public String key() {
        return "skipped/" + partition;
    }
}
