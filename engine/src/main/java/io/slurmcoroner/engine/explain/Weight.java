package io.slurmcoroner.engine.explain;

/** What a kernel line says of a device. */
public enum Weight {
    /** It can explain a dead job or node. */
    FAULT,
    /** A fault whose remedy the driver itself has chosen. */
    VERDICT,
    /** A fault, unless the device has only just started: ports that are not in use log it too. */
    FAULT_IF_UP,
    /** The device works again. */
    MENDED,
    /** Its driver has started it. */
    STARTED,
    /** It only names a device, or its serial number. */
    LABEL,
    /** It matters when it repeats, and blames no node. */
    WARNING,
    /** It explains nothing alone. */
    CONTEXT;

    public boolean isFault() {
        return this == FAULT || this == VERDICT || this == FAULT_IF_UP;
    }

    public boolean isMend() {
        return this == MENDED || this == STARTED;
    }

    /** Whether the rules need it to tell what is broken. */
    public boolean bearsOnFaults() {
        return this != WARNING && this != CONTEXT;
    }
}
