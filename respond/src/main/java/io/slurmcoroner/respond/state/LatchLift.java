package io.slurmcoroner.respond.state;

/** A person's word that a storm is dealt with. It names the storm, so it cannot lift a latch that they never saw. */
public record LatchLift(String cluster, String storm) implements StateEntry {
    @Override
    public String key() {
        return "lift/" + cluster;
    }
}
