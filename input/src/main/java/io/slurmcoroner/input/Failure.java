package io.slurmcoroner.input;

import org.jspecify.annotations.Nullable;

/** Something that the operator can put right. The message names the cause and the way out, in one line. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int exitCode;

    private Failure(int exitCode, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.exitCode = exitCode;
    }

    /** A wrong call or unreadable input. */
    public static Failure usage(String message) {
        return new Failure(2, message, null);
    }

    public static Failure of(String message) {
        return new Failure(1, message, null);
    }

    public static Failure of(String message, Throwable cause) {
        return new Failure(1, message, cause);
    }

    /** The message of the first cause, which is the one that says what went wrong. */
    public static String rootMessage(Throwable error) {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return String.valueOf(root.getMessage());
    }

    public int exitCode() {
        return exitCode;
    }
}
