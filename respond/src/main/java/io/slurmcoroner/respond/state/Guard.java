package io.slurmcoroner.respond.state;

/** The reasons for which a command is not run. */
public enum Guard {
    WITHDRAWN("the incident was withdrawn"),
    HISTORICAL("it is backfill, or from before anything watched the cluster"),
    SUSPECTED("it is only a suspicion"),
    NO_CONTROLLER_EVIDENCE("no line of the controller backs it"),
    PLANNED("it is planned work"),
    ACKNOWLEDGED("a person has taken it"),
    NO_PROOF("nothing proves that nobody else wanted the node out"),
    HELD_BY_ADMIN("an administrator or a health check gave a reason of their own, or a reboot was requested"),
    ALREADY_DONE("the command has run for the incident that this one replaced"),
    STALE("its newest evidence is further from now than respond.stale"),
    LATCH("a storm has latched the cluster; a person lifts that with coroner respond --lift-latch"),
    STORM("it is part of a storm, or one is forming"),
    NOT_ALLOWED("something stands against a resume"),
    UNCONFIRMED("Slurm has not confirmed it; commands need polls"),
    RETRY_LIMIT("the command said not yet as often as respond.retry.limit allows"),
    NODE_CAP("the node has reached respond.cap.node"),
    CLUSTER_CAP("the cluster has reached respond.cap.cluster");

    private final String because;

    Guard(String because) {
        this.because = because;
    }

    public String because() {
        return because;
    }
}
