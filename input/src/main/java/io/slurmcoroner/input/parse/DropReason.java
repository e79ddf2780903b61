package io.slurmcoroner.input.parse;

/** Why a line gave no fact. */
public enum DropReason {
    /** It has no known shape. */
    NOISE,
    /** It is known, but adds nothing to the lines beside it. */
    NOT_NEEDED,
    /** A node logged it, and nothing says which. */
    NO_HOST,
    /** slurmstepd logged it, and neither a step prefix, its text nor a syslog pid says for which job. */
    NO_JOB,
    /** Its file or tag belongs to a program that never logs this shape, so a user probably wrote it. */
    WRONG_DAEMON,
    /** It names another step than its prefix does, so a user probably wrote it. */
    INCONSISTENT,
    /** It is longer than {@link LineParser#MAX_LINE_LENGTH}. */
    TOO_LONG,
    /** Its node name or host list is malformed, cut off or too large. */
    BAD_HOST_LIST
}
