package io.slurmcoroner.input.facts;

/** Who wrote a line. */
public enum Source {
    SLURMCTLD,
    /** slurmd's own log or syslog, which slurmstepd writes to as well. */
    SLURMD,
    /** A job's standard error: it has slurmstepd's errors, but never {@code done}. Also the output of srun and its kin. */
    JOB_OUTPUT,
    KERNEL,
    PROBE,
    JOBCOMP,
    /** One of Slurm's daemons, where nothing says which. */
    SLURM,
    /** A snapshot, from a poll or saved output. */
    SCONTROL,
    /** A note. */
    OPERATOR,
    /** A row of sacct or sacctmgr, or a job's record from scontrol. No line of a log has this source. */
    ACCOUNTING
}
