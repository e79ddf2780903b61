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
        if (names(tag, "slurmctld")) {
            return SLURMCTLD;
        }
        // From 25.11 slurmstepd overwrites its identifier with the end of its step: "800.batch]".
        if (names(tag, "slurmstepd") || tag.endsWith("]") || tag.endsWith(" stepmgr")) {
            return SLURMSTEPD;
        }
        if (names(tag, "slurmd")) {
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

    /** Sites add a path, a node or a suffix to a daemon's name, but {@code slurmdev} is somebody's login. */
    private static boolean names(String tag, String daemon) {
        int start = tag.lastIndexOf(daemon);
        int end = start + daemon.length();
        return start >= 0
                && (start == 0 || !Cursor.isLetter(tag.charAt(start - 1)))
                && (end == tag.length() || !Cursor.isLetter(tag.charAt(end)));
    }

    /** Whether users can put lines of their own among this writer's. */
    public boolean carriesUserText() {
        return this == SLURMD || this == SLURMSTEPD || this == JOB;
    }

    public boolean isKnown() {
        return this != OTHER && this != UNKNOWN;
    }
}
