package io.slurmcoroner.input.parse;

/** What a template's {@code {placeholder}} reads. The name in a template is this one in lower case. */
enum Placeholder {
    /** A job in any wording: {@code job 4101}, {@code JobId=4100_3(4101)}, with a SLUID or a state behind it. */
    JOB,
    /** A job and its step: {@code 4101.0}, {@code StepId=4101.batch}, {@code JOB 4101}, {@code EXTERN STEP FOR 4101}. */
    STEP,
    /** A step without its job. */
    STEP_NAME,
    /** {@code 4100+1.0 (StepId=4101.0)}. */
    HET_STEP,
    /** A job as a client wrote it. */
    TARGET,
    NODE,
    NODES,
    UID,
    NUMBER,
    /** The time in a {@code ***} line. */
    AT,
    /** One word as the text. */
    WORD,
    /** A node state as the text. */
    STATE,
    /** One of the two drain reasons that slurmstepd sets, as the text. */
    KILL_FAILURE,
    /** The rest of the line as the text. */
    TEXT,
    /** The text up to the closing {@code ***}. */
    STARRED_TEXT,
    /** A number that is not kept. */
    N,
    /** A word that is not kept. */
    ANY,
    /** The rest of the line, not kept. */
    REST
}
