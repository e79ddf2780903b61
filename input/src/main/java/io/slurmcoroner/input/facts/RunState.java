package io.slurmcoroner.input.facts;

import org.jspecify.annotations.Nullable;

/** The state of a job or of one of its steps, with the code that {@code squeue} has for it. */
public enum RunState {
    PENDING("PD"),
    CONFIGURING("CF"),
    RUNNING("R"),
    SUSPENDED("S"),
    STOPPED("ST"),
    RESIZING("RS"),
    COMPLETING("CG"),
    STAGE_OUT("SO"),
    SIGNALING("SI"),
    COMPLETED("CD"),
    FAILED("F"),
    CANCELLED("CA"),
    TIMEOUT("TO"),
    OUT_OF_MEMORY("OOM"),
    NODE_FAIL("NF"),
    BOOT_FAIL("BF"),
    PREEMPTED("PR"),
    DEADLINE("DL"),
    REQUEUED("RQ"),
    REQUEUE_HOLD("RH"),
    REQUEUE_FED("RF"),
    RESV_DEL_HOLD("RD"),
    SPECIAL_EXIT("SE"),
    REVOKED("RV");

    private static final int LEAST_CUT = 4;

    private final String code;

    RunState(String code) {
        this.code = code;
    }

    /** From a name, a code, or a name that a column has cut short. Null if that is not exactly one state. */
    public static @Nullable RunState of(String text) {
        String word = text.split("[ +]", 2)[0];
        RunState begun = null;
        int fitting = 0;
        for (RunState state : values()) {
            if (state.name().equals(word) || state.code.equals(word)) {
                return state;
            }
            if (word.length() >= LEAST_CUT && state.name().startsWith(word)) {
                begun = state;
                fitting++;
            }
        }
        return fitting == 1 ? begun : null;
    }
}
