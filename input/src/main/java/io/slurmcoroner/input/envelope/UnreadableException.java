package io.slurmcoroner.input.envelope;

/** Ends the reading of a record or a line. It has no stack trace, so a topic full of garbage stays cheap. */
public final class UnreadableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;

    UnreadableException(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }
}
