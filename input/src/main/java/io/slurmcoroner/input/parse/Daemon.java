package io.slurmcoroner.input.parse;

/** The writer of a line, as far as a file name or a tag tells. */
public enum Daemon {
    SLURMCTLD,
    SLURMD,
    SLURMSTEPD,
    /** A job's own output, which only a file name can tell. */
    JOB,
    /** srun, salloc, sbatch or scancel. */
    CLIENT,
    KERNEL,
    /** The daemon of GPFS, which logs to syslog what other file systems log through the kernel. */
    GPFS,
    PROBE,
    /** A program that is none of these. */
    OTHER,
    UNKNOWN;

    /** The writer that a syslog identifier or program name stands for. */
    public static Daemon ofTag(String tag) {
        if (tag.contains("slurmctld")) {
            return SLURMCTLD;
        }
        // From 25.11 slurmstepd overwrites its identifier with the end of its step: "800.batch]".
        if (tag.contains("slurmstepd") || tag.endsWith("]") || tag.endsWith(" stepmgr")) {
            return SLURMSTEPD;
        }
        if (tag.contains("slurmd") && !tag.contains("slurmdbd")) {
            return SLURMD;
        }
        return switch (tag) {
            case "kernel" -> KERNEL;
            case "spank-prolog", "spank-epilog" -> SLURMD;
            case "mmfs" -> GPFS;
            case "srun", "salloc", "sbatch", "scancel" -> CLIENT;
            case ProbeLine.TAG -> PROBE;
            case "", "-" -> UNKNOWN;
            default -> OTHER;
        };
    }

    /** Whether users can put lines of their own among this writer's. */
    public boolean carriesUserText() {
        return this == SLURMD || this == SLURMSTEPD || this == JOB;
    }

    public boolean isKnown() {
        return this != OTHER && this != UNKNOWN;
    }
}
